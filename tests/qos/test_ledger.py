import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import numpy as np
import pytest
from msgspec import structs

from discovery.qos.join import Joiner
from discovery.qos.learning.recipe import Recipe
from discovery.qos.measurements import Measurement
from indexer.errors import DiscoveryError, IndexUnavailableError, NotFoundError


@pytest.mark.parametrize(
    ("keys", "rule", "found", "ambiguous"),
    [
        ({"service": "post/Zip.wsdl"}, "path", [4], False),
        ({"service": ".\\post\\Zip.wsdl"}, "path", [4], False),
        ({"service": "/home/me/services/post/Zip.wsdl"}, "path", [4], False),
        ({"service": "Zip.wsdl"}, "path", [4], False),
        ({"service": "elsewhere/pets.yaml"}, None, [], False),
        ({"service": "Service.wsdl"}, "path", [2, 3], True),
        ({"service": "Service.wsdl", "address": "http://a.example/one"}, "address", [2], False),
        ({"service": "http://ws.bank.example/iban.asmx?WSDL"}, "address", [0, 1], False),
        ({"service": "a.example/one/"}, "address", [2], False),
        ({"address": "http://gateway.example/rpc"}, "address", [4, 5], True),
        ({"address": "http://gateway.example/rpc", "name": "City"}, "address", [5], False),
        ({"address": "http://www.b.example/s", "name": "Service"}, "name and host", [3], False),
        ({"address": "http://bank.example/i.wsdl", "name": "Iban"}, "name and host", [0, 1], False),
        ({"address": "http://way.example/rpc", "name": "Zip"}, None, [], False),
        ({"service": "zip"}, "name", [4], False),
        ({"name": "Service"}, "name", [2, 3], True),
    ],
)
def test_joins(services, keys, rule, found, ambiguous):
    match = Joiner(services).match(Measurement(1, (), **keys))
    assert (match.rule, list(match.services), match.ambiguous) == (rule, found, ambiguous)


def test_reading_creates_nothing(ledger, tmp_path):
    assert (ledger.revision(), ledger.imports()) == (None, [])
    assert ledger.ratings().counts()["unrated"] == 7
    assert not list((tmp_path / "index").iterdir())


def test_a_copy_of_the_file_is_read_without_writing(ledger, saved, tmp_path):
    ledger.import_file(saved("service,latency\nZip,5\n"))
    (tmp_path / "index/.qos.lock").unlink(missing_ok=True)
    before = ledger.revision()
    assert ledger.ratings().rating(4).qos_class == "platinum"
    assert [path.name for path in (tmp_path / "index").iterdir()] == ["qos.sqlite"]
    assert ledger.revision() == before


def test_declared_values_count_until_something_is_measured(ledger, saved):
    rating = ledger.ratings().rating(7)
    assert [(v.value, v.origin[:8]) for v in rating.values] == [(200, "declared")]
    assert "cannot exceed 100%" in rating.notes[0]
    ledger.import_file(saved("service,response_time\nSnow,5000\n"))
    assert ledger.ratings().rating(7).qos_class == "bronze"


def test_repeated_rows_give_the_median_of_the_most_certain(ledger, saved):
    rows = [f"http://a.example/one,,{latency},," for latency in (10, 900, 30)]
    rows += ["http://a.example/wsdl,Service,7777,90,2024-03-14"]
    ledger.import_file(saved("\n".join(["address,name,latency,availability,date", *rows])))
    assert [(v.value, v.origin, v.date) for v in ledger.ratings().rating(2).values] == [
        (90, "qos.csv, line 5, joined by name and host", "2024-03-14"),
        (30, "qos.csv, median of 3 rows, joined by address", ledger.imports()[0].date),
    ]


def test_a_map_settles_rows_and_is_remembered(ledger, saved, services):
    table = saved("service,latency\nService,5\nOld name,6\nZip,7\n")
    report = ledger.import_file(table)
    assert (report.matched, report.unmatched, report.ambiguous) == (1, 1, 1)
    assert [s.source for s in report.ambiguous_rows[0].services] == [
        s.source for s in services[2:4]
    ]
    assert np.isnan(ledger.ratings().scores[2:4]).all()
    mapping = saved(f"Service,b/Service.wsdl\nOld\xa0name,{services[5].id}\n", "map.csv")
    assert ledger.import_file(table, mapping=mapping).rules == {"map": 2, "name": 1}
    assert ledger.import_file(table).matched == 3
    with pytest.raises(DiscoveryError, match="fits 2 services"):
        ledger.import_file(table, mapping=saved("key,service\nZip,Service\n", "map.csv"))


def test_imports_are_repeated_layered_and_removed(ledger, saved):
    def latency_and_uptime():
        return ledger.ratings().values[4, [7, 1]].tolist()

    ledger.import_file(saved("service,latency,uptime\nZip,1,90\n"))
    assert ledger.import_file(saved("service,latency,uptime\nZip,2,91\n")).replaced
    later = ledger.import_file(saved("service,latency\nZip,3\n", "april/qos.csv"))
    assert (later.name, later.replaced, latency_and_uptime()) == ("qos.csv-2", False, [3, 91])
    assert date.fromisoformat(later.date)
    with pytest.raises(NotFoundError):
        ledger.remove("qos.csv-2", "absent")
    ledger.remove("qos.csv-2")
    assert latency_and_uptime() == [2, 91]


@pytest.mark.parametrize("content", ["service,latency\nZip,2\nCity,-1", "service,latency\nZip,"])
def test_a_bad_file_changes_nothing(ledger, saved, content):
    ledger.import_file(saved("service,latency\nZip,1\n"))
    before = ledger.revision()
    with pytest.raises(DiscoveryError):
        ledger.import_file(saved(content))
    assert (ledger.revision(), ledger.ratings().values[4, 7]) == (before, 1)


def test_imports_at_the_same_time_are_all_kept(ledger, saved):
    files = [saved("service,latency\nZip,1\n", f"{number}.csv") for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ledger.import_file, files))
    assert len(ledger.imports()) == 4


def test_rows_join_services_that_come_later(ledger, saved, services):
    assert ledger.import_file(saved("service,latency\nFax,5\n")).unmatched == 1
    services.append(structs.replace(services[0], id="new", source="Fax.wsdl", name="Fax"))
    assert ledger.ratings().rating(8).qos_class == "platinum"


def test_the_template_and_exports_import_again(ledger, saved, services):
    services.append(structs.replace(services[0], id="twin", root="more"))
    ledger.template(template := io.StringIO())
    header, *lines = template.getvalue().splitlines()
    filled = [line.replace(",", f",{100 + at}.125", 1) for at, line in enumerate(lines)]
    ledger.import_file(saved("\n".join([header, *filled])))
    expected = ledger.ratings().values
    assert expected[:, 0].tolist() == [100.125 + at for at in range(9)]
    for name in ("qos.csv", None):
        ledger.export(exported := io.StringIO(), name)
        ledger.remove("qos.csv")
        ledger.import_file(saved(exported.getvalue()))
        np.testing.assert_array_equal(ledger.ratings().values, expected)


def test_a_trained_model_classes_the_catalogue(ledger, saved, labelled_file):
    with pytest.raises(NotFoundError, match="qos train"):
        ledger.configure(classifier="learned")
    recipe = Recipe(learner="id3", attributes=("availability", "throughput", "latency"))
    model = ledger.train(labelled_file, recipe=recipe)
    ledger.import_file(saved("service,availability,throughput\nZip,99,30\nCity,99,\n"))
    ratings = ledger.ratings()
    learned, too_sparse = ratings.rating(4), ratings.rating(5)
    assert ratings.classes[4] == model.predict(ratings.values[4:5])[0]
    assert learned.tree_path[-1].startswith(learned.qos_class)
    assert learned.notes == ["Typical values stood in for latency."]
    assert (too_sparse.classifier, len(too_sparse.notes)) == ("reference", 1)
    assert ledger.classify({"availability": "99%", "throughput": 30}).tree_path == learned.tree_path
    ledger.configure(reset=True)
    assert ledger.ratings().rating(4).classifier == "reference"


def test_given_values_are_ranked_against_the_catalogue_by_wsrf(ledger):
    ledger.configure(classifier="wsrf")
    assert ledger.classify({"response_time": 400}).score == 0.5


@pytest.mark.parametrize("values", [{}, {"latency": ""}, {"latency": float("inf")}, {"speed": 1}])
def test_classifying_refuses_bad_values(ledger, values):
    with pytest.raises(DiscoveryError):
        ledger.classify(values)


def test_a_newer_or_damaged_file_is_never_replaced(ledger, tmp_path):
    path = tmp_path / "index/qos.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, message in ((path.read_bytes(), "format 99"), (b"rubbish" * 99, "Cannot read")):
        path.write_bytes(content)
        with pytest.raises(IndexUnavailableError, match=message):
            ledger.configure(reset=True)
        assert path.read_bytes() == content
