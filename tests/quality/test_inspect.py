import csv
import io
import json
from pathlib import Path

import pytest

from discovery import Catalog
from discovery.quality.antipatterns import ANTIPATTERNS
from discovery.quality.metrics import METRICS, QUALITIES
from tests.support.interfaces import record, wsdl

FLIGHT_TYPES = "".join(record(name, f"code name {name}Id") for name in ("Port", "Line", "Craft"))


def build(folder, files):
    for name, text in files.items():
        (folder / "services").mkdir(exist_ok=True)
        (folder / "services" / name).write_text(text)
    catalog = Catalog(folder / "index")
    catalog.index(folder / "services", embedding="tfidf", jobs=1)
    return catalog


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    till = wsdl({"Pay": ("arg0", "receipt")}, name="Till", use="encoded")
    files = {"till.wsdl": till, "=copy.wsdl": till, "clean.wsdl": wsdl({"Order": ("item", "")})}
    for task in ("Schedule", "Track", "Reroute"):
        operations = {task: ("port:t:Port line:t:Line", "craft:t:Craft")}
        address = f"https://{task}.air.example/"
        files[f"{task}.wsdl"] = wsdl(operations, FLIGHT_TYPES, name=task, address=address)
    return build(tmp_path_factory.mktemp("estate"), files)


def test_json_holds_every_service_with_metrics_and_findings(catalog, run_cli):
    result = run_cli("inspect", "--json", "--index", catalog.folder)
    services = {each["source"]: each for each in json.loads(result.stdout)["services"]}
    assert all(len(each["metrics"]) == 37 for each in services.values())
    found = {source: [f["name"] for f in each["antipatterns"]] for source, each in services.items()}
    assert found["clean.wsdl"] == []
    assert found["till.wsdl"] == ["soap-encoding", "ambiguous-names", "near-duplicate"]
    assert found["Track.wsdl"] == ["fine-grained"]
    (copy,) = services["till.wsdl"]["duplicates"]
    assert (copy["source"], copy["relation"]) == ("=copy.wsdl", "an identical interface")


def test_health_agrees_with_each_inspection(catalog):
    health, inspections = catalog.quality.health(), list(catalog.quality.inspect_all())
    names = [finding.name for each in inspections for finding in each.antipatterns]
    assert {a.name: a.services for a in health.antipatterns} == {
        name: names.count(name) for name in ANTIPATTERNS
    }
    assert (health.services, health.clean) == (6, 1)
    assert [each.penalty for each in health.worst] == [7, 7, 1, 1, 1]
    (group,) = health.duplicates
    assert {group.first.source, group.others[0].source} == {"till.wsdl", "=copy.wsdl"}


def test_csv_has_every_metric_and_holds_no_formula(catalog, run_cli):
    result = run_cli("inspect", "--csv", "--index", catalog.folder)
    rows = {row["source"]: row for row in csv.DictReader(io.StringIO(result.stdout))}
    assert (rows["'=copy.wsdl"]["OPS"], rows["'=copy.wsdl"]["interoperability"]) == ("1", "0")
    assert len(rows["clean.wsdl"]) == 4 + 37 + 6 + 1


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["till.wsdl"], 0, "Pay takes arg0"),
        (["--summary"], 0, "6 services, 1 with no finding"),
        (["--fail-on", "major"], 1, "till.wsdl: soap-encoding"),
        (["--summary", "--fail-on", "crudy,fine-grained"], 1, "3 services failed"),
        (["--fail-on", "crudy", "--fail-on", "chatty"], 0, "clean.wsdl"),
        (["clean.wsdl", "--fail-on", "any"], 0, "None of the"),
        (["Track", "--fail-on", "medium"], 0, "Fine-grained"),
        (["--fail-on", "severe"], 1, "neither a severity"),
        (["nothing.wsdl"], 1, "No service has"),
        (["--csv", "--json"], 2, "Choose one"),
    ],
)
def test_status_and_output(catalog, run_cli, arguments, status, words):
    result = run_cli("inspect", *arguments, "--index", catalog.folder)
    assert result.exit_code == status
    assert words in result.output


def test_a_failed_check_leaves_the_json_whole(catalog, run_cli):
    result = run_cli("inspect", "--json", "--fail-on", "major", "--index", catalog.folder)
    assert (result.exit_code, len(json.loads(result.stdout)["services"])) == (1, 6)


def test_results_are_kept_until_the_next_build(tmp_path):
    catalog = build(tmp_path, {"shop.wsdl": wsdl({"Order": ("item", "")})})
    assert catalog.quality.health() is catalog.quality.health()
    assert catalog.quality.inspect("Shop").antipatterns == []
    build(tmp_path, {"shop.wsdl": wsdl({"Order": ("param1", "")})})
    assert catalog.quality.health().clean == 0
    assert catalog.quality.inspect("Shop").antipatterns[0].name == "ambiguous-names"


def test_the_manual_names_every_metric_quality_and_antipattern():
    manual = (Path(__file__).parents[2] / "docs" / "inspection.md").read_text()
    names = [*(metric.name for metric in METRICS), *QUALITIES, *ANTIPATTERNS]
    assert [name for name in names if f"`{name}`" not in manual] == []
