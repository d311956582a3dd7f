import csv
import json
import shutil

import numpy as np
import pytest

from discovery import Catalog, DiscoveryError
from discovery.qos.attributes import NAMES
from discovery.qos.prediction.estimates import FILE_NAME, estimates_revision, read_estimates
from tests.support.interfaces import wsdl

MEASURED = 40


def description(number, *, encoded):
    operations = {f"Task{number}x{n}": (f"item{number}", "receipt") for n in range(1 + number % 3)}
    address, use = f"https://firm{number}.test/", "encoded" if encoded else "literal"
    return wsdl(operations, name=f"Firm{number}", address=address, use=use)


@pytest.fixture(scope="module")
def predicted(tmp_path_factory, run_cli):
    """Compliance follows the binding, and availability is noise. Two WSDLs are unmeasured."""
    folder, random = tmp_path_factory.mktemp("predicted"), np.random.default_rng(0)
    (services := folder / "services").mkdir()
    lines = ["service,compliance,availability"]
    for number in range(MEASURED + 2):
        (services / f"{number}.wsdl").write_text(description(number, encoded=number % 2))
        compliance = (60 if number % 2 else 97) + random.uniform(-2, 2)
        lines.append(f"{number}.wsdl,{compliance:.1f},{random.uniform(60, 100):.1f}")
    rest = {"openapi": "3.0.3", "info": {"title": "Rest"}, "paths": {"/a": {"get": {}}}}
    (services / "rest.json").write_text(json.dumps(rest))
    (folder / "qos.csv").write_text("\n".join(lines[: MEASURED + 1]))
    catalog = Catalog(folder / "index")
    catalog.index(services, embedding="tfidf", jobs=1)
    catalog.qos.import_file(folder / "qos.csv")
    result = run_cli("qos", "predict", "--json", "--index", catalog.folder)
    return catalog, json.loads(result.stdout)


@pytest.fixture
def catalog(predicted, tmp_path):
    return Catalog(shutil.copytree(predicted[0].folder, tmp_path / "index"))


def estimates_of(catalog):
    return read_estimates(catalog.folder, catalog.snapshot.generation.services)


def row_of(catalog, source):
    return [service.source for service in catalog.snapshot.generation.services].index(source)


def test_only_what_beats_the_baseline_is_estimated_and_only_for_known_kinds(predicted):
    _, answer = predicted
    verdicts = {each["attribute"]: each["estimated"] for each in answer["attributes"]}
    assert verdicts == {"availability": False, "compliance": True}
    found = {each["source"]: each["estimates"] for each in answer["services"]}
    assert set(found) == {"40.wsdl", "41.wsdl"}
    for source, truth in (("40.wsdl", 97), ("41.wsdl", 60)):
        (estimate,) = found[source]
        assert truth - 5 < estimate["low"] < truth < estimate["high"] < truth + 5
        assert estimate["text"].startswith("about ")


def test_an_estimate_gives_no_class_unless_asked(catalog):
    row, measured = row_of(catalog, "40.wsdl"), catalog.snapshot.ratings
    assert catalog.service("40.wsdl").qos.qos_class == "unrated"
    asked = estimates_of(catalog).ratings(measured)
    assert asked.rating(row).qos_class == "platinum"
    assert asked.rating(row).values[0].origin.startswith("estimated")
    assert np.flatnonzero(asked.estimated).tolist() == [row, row_of(catalog, "41.wsdl")]
    assert measured.rating(row).qos_class == "unrated"


def test_an_estimate_passes_a_search_filter_only_when_asked(catalog, run_cli):
    def found(*options):
        search = ("search", "firm", "--class", "platinum", "--limit", 50, "--json", *options)
        answer = json.loads(run_cli(*search, "--index", catalog.folder).stdout)
        return {hit["source"] for hit in answer["results"]}

    assert "40.wsdl" not in found()
    assert "40.wsdl" in found("--estimates")


def test_estimates_never_move_a_measured_service_even_under_wsrf(catalog, tmp_path):
    (tmp_path / "poor.csv").write_text("service,compliance\n0.wsdl,30\n1.wsdl,15")
    catalog.qos.remove("qos.csv")
    catalog.qos.import_file(tmp_path / "poor.csv")
    catalog.qos.configure(classifier="wsrf")
    measured, row = catalog.snapshot.ratings, row_of(catalog, "0.wsdl")
    asked = estimates_of(catalog).ratings(measured)
    assert asked.rating(row) == measured.rating(row)
    assert (asked.scores[row], asked.classes[row]) == (1, measured.classes[row])


def test_a_measurement_displaces_the_estimate(catalog, tmp_path):
    (tmp_path / "new.csv").write_text("service,availability\n40.wsdl,55")
    catalog.qos.import_file(tmp_path / "new.csv")
    row, measured = row_of(catalog, "40.wsdl"), catalog.snapshot.ratings
    assert estimates_of(catalog).intervals(row, measured) == []
    assert np.isnan(estimates_of(catalog).ratings(measured).values[row, NAMES.index("compliance")])


def test_an_estimate_outlives_a_build_but_not_a_change_of_interface(predicted, catalog):
    changed = predicted[0].folder.parent / "services" / "40.wsdl"
    changed.write_text(description(40, encoded=True))
    catalog.index(jobs=1)
    estimated = ~np.isnan(estimates_of(catalog).values).all(axis=1)
    assert np.flatnonzero(estimated).tolist() == [row_of(catalog, "41.wsdl")]


def test_damaged_estimates_are_reported_and_can_be_cleared(catalog, run_cli):
    (catalog.folder / FILE_NAME).write_bytes(b"\x93\x01")
    with pytest.raises(DiscoveryError, match="qos predict"):
        estimates_of(catalog)
    assert estimates_revision(catalog.folder) is not None
    assert run_cli("qos", "predict", "--clear", "--index", catalog.folder).exit_code == 0
    assert (estimates_revision(catalog.folder), len(estimates_of(catalog))) == (None, 0)


@pytest.mark.parametrize("command", [("qos", "predict"), ("evaluate", "prediction")])
def test_too_few_measurements_are_refused(catalog, run_cli, command):
    catalog.qos.remove("qos.csv")
    result = run_cli(*command, "--index", catalog.folder)
    assert result.exit_code == 1
    assert "at least 30 services" in result.output


def test_the_evaluation_reports_every_learner_beside_the_baseline(catalog, run_cli, tmp_path):
    page, table = tmp_path / "report.html", tmp_path / "report.csv"
    result = run_cli(
        "evaluate", "prediction", "--report", page, "--report", table, "--index", catalog.folder
    )
    assert "1 of 2" in result.stdout
    assert "Measured too seldom, or constant: response_time" in result.stdout
    assert "between the 37 metrics" in page.read_text()
    rows = list(csv.DictReader(table.read_text().splitlines()))
    ratios = {
        r["Learner"]: float(r["MAE / baseline's"]) for r in rows if r["Target"] == "compliance"
    }
    assert (len(ratios), ratios["median"]) == (1 + 3 * 6 + 2, 1)
    assert max(ratios["trees/traits"], ratios["linear/HMS"]) < 0.3
    circular = {row["Target"]: row["Circular"] for row in rows}
    assert (circular["conformity"], circular["compliance"]) == ("True", "False")
