import os
import shutil

import pytest

from discovery import Catalog, DiscoveryError
from tests.conftest import CORPORA
from tests.support.descriptions import order_schema, schema, sequence, wsdl
from tests.support.services import SMALL_ESTATE, operation, service, sources, write

IMPORTER = wsdl(schema('<xs:include schemaLocation="types.xsd"/>'))
SPLIT_API = """{"openapi": "3.0.0", "info": {"title": "Pets", "version": "1"}, "paths": {"/pets": {
    "get": {"responses": {"200": {"description": "", "content": {"application/json": {
    "schema": {"$ref": "pet.json"}}}}}}}}}"""


@pytest.fixture
def estate(tmp_path):
    return write(tmp_path / "estate", SMALL_ESTATE)


@pytest.fixture
def catalog(tmp_path, estate):
    catalog = Catalog(tmp_path / "index")
    catalog.index(estate, embedding="tfidf")
    return catalog


def held(catalog):
    return {(s.root, s.source): s.id for s in catalog.snapshot.generation.services}


def test_an_unchanged_estate_publishes_nothing(catalog):
    before = catalog.snapshot
    report = catalog.index()
    assert (report.changed, report.parsed, len(report.files)) == (False, 0, 3)
    assert catalog.snapshot is before


def test_a_touched_file_is_not_parsed_again(catalog, estate):
    os.utime(estate / "fax.wsdl", (1, 1))
    assert catalog.index().parsed == 0
    assert not catalog.index().changed
    assert sources(catalog.search("fax")) == ["fax.wsdl"]


def test_a_changed_schema_reparses_only_its_importer(catalog, estate):
    write(estate, {"shop.wsdl": IMPORTER})
    states = {file.source: file.state for file in catalog.index().files}
    assert states["shop.wsdl"] == "partial"
    for field in ("walnut", "pistachio"):
        write(estate, {"types.xsd": order_schema(sequence(**{field: "xs:string"}))})
        assert catalog.index().parsed == 1
        assert sources(catalog.search(field)) == ["shop.wsdl"]
    assert sources(catalog.search("walnut")) == []


def test_an_unused_file_is_not_stored_until_a_description_uses_it(catalog, estate):
    write(estate, {"pet.json": '{"properties": {"whiskers": {"type": "integer"}}}'})
    catalog.index()
    with pytest.raises(IndexError):
        catalog.snapshot.generation.original("estate", "pet.json")
    write(estate, {"pets.json": SPLIT_API})
    catalog.index()
    assert sources(catalog.search("whiskers")) == ["pets.json"]


def test_deleted_and_broken_files_leave(catalog, estate):
    (estate / "fax.wsdl").unlink()
    write(estate, {"rates.wsdl": SMALL_ESTATE["rates.wsdl"][:-40]})
    report = catalog.index()
    assert report.removed == 2
    assert {file.source: file.state for file in report.files}["rates.wsdl"] == "failed"
    assert list(held(catalog)) == [("estate", "sky/weather.wsdl")]


def test_ids_depend_on_neither_content_nor_location(catalog, estate, tmp_path):
    moved = shutil.copytree(estate, tmp_path / "elsewhere" / "estate")
    write(moved, {"fax.wsdl": service("Fax", operation("Cancel"), operation("SendFax"))})
    other = Catalog(tmp_path / "other")
    other.index(moved, embedding="tfidf")
    assert held(other) == held(catalog)
    assert other.service("Fax").operation_ids[1] == catalog.service("Fax").operation_ids[0]


def test_sources_are_added_and_forgotten_one_by_one(catalog, estate, tmp_path):
    namesake = write(tmp_path / "second" / "estate", {"fax.wsdl": SMALL_ESTATE["fax.wsdl"]})
    assert [file.root for file in catalog.index(namesake).files] == ["estate-2"]
    assert len(set(held(catalog).values())) == 4
    assert catalog.forget(estate).removed == 3
    assert list(held(catalog)) == [("estate-2", "fax.wsdl")]
    catalog.forget("estate-2")
    assert catalog.search("fax").results == catalog.search("").results == []
    with pytest.raises(DiscoveryError, match="is not a source"):
        catalog.forget("estate")


@pytest.mark.parametrize("left", [None, {}, {"README.txt": "moved away"}])
def test_a_vanished_or_empty_source_removes_nothing(catalog, estate, tmp_path, left):
    other = write(tmp_path / "other", {"a.wsdl": service("Alpha", operation("Ping"))})
    catalog.index(other)
    shutil.rmtree(estate)
    if left is not None:
        estate.mkdir()
        write(estate, left)
    write(other, {"b.wsdl": service("Beta", operation("Pong"))})
    report = catalog.index()
    assert len(report.unavailable) == 1
    assert report.services == 5


def test_a_single_file_uses_its_neighbours_without_indexing_them(tmp_path, estate):
    write(estate, {"shop.wsdl": IMPORTER, "types.xsd": order_schema()})
    report = Catalog(tmp_path / "one").index(estate / "shop.wsdl", embedding="tfidf")
    assert {f.source: f.state for f in report.files} == {
        "shop.wsdl": "indexed",
        "types.xsd": "support",
    }


def test_an_index_inside_its_source_is_not_read(estate):
    catalog = Catalog(estate / "index")
    catalog.index(estate, embedding="tfidf")
    assert len(catalog.index().files) == 3


def test_limits_are_remembered(catalog, estate):
    assert {file.state for file in catalog.index(limits={"max_nesting": 2}).files} == {"failed"}
    assert not catalog.index().changed
    assert catalog.index(limits={"max_nesting": 50}).services == 3


def test_identical_text_is_embedded_once(tmp_path, estate):
    catalog = Catalog(tmp_path / "index")
    assert catalog.index(estate).embedded == 6  # A sentence for each operation and service.
    write(estate, {"copy/fax.wsdl": SMALL_ESTATE["fax.wsdl"]})
    report = catalog.index()
    assert (report.parsed, report.embedded) == (1, 0)


def test_an_updated_index_ranks_as_a_fresh_one(tmp_path, sample_catalog):
    estate = shutil.copytree(CORPORA / "services", tmp_path / "services")
    shutil.move(estate / "banking", tmp_path / "banking")
    write(estate, {"weather/ZipWeather.wsdl": SMALL_ESTATE["fax.wsdl"], **SMALL_ESTATE})
    catalog = Catalog(tmp_path / "index")
    catalog.index(estate, jobs=2)
    shutil.rmtree(estate)
    shutil.copytree(CORPORA / "services", estate)
    catalog.index()

    def ranking(catalog, query):
        return [
            (hit.id, hit.score) for hit in catalog.search(query, by="operation", limit=30).results
        ]

    for query in ("validate an IBAN", "given a zip code get the weather", "text a phone"):
        assert ranking(catalog, query) == ranking(sample_catalog, query)


def test_a_copy_of_the_folder_serves_alone(tmp_path, estate, monkeypatch):
    Catalog(tmp_path / "index").index(estate)
    copy = Catalog(shutil.move(tmp_path / "index", tmp_path / "copy"))
    shutil.rmtree(estate)
    monkeypatch.setattr("indexer.embeddings.sentence.gather", None)
    assert sources(copy.search("will it rain"))[0] == "sky/weather.wsdl"
    assert copy.original("Fax").decode() == SMALL_ESTATE["fax.wsdl"]


def test_overlapping_sources_hold_each_file_once(catalog, estate, tmp_path):
    before = held(catalog)
    (tmp_path / "alias").symlink_to(estate)
    for inside in (estate / "sky", estate / "fax.wsdl", tmp_path / "alias"):
        assert len(catalog.index(inside).files) == 3
    assert held(catalog) == before
    write(tmp_path, {"outer.wsdl": service("Outer", operation("Wave"))})
    catalog.index(tmp_path)
    assert held(catalog).keys() - before.keys() == {(tmp_path.name, "outer.wsdl")}
    catalog.forget("estate", "estate")
    assert catalog.index().services == 4


def test_a_moved_folder_keeps_its_ids_and_a_stranger_does_not_take_them(catalog, estate, tmp_path):
    before = held(catalog)
    moved = shutil.move(estate, tmp_path / "elsewhere" / "estate")
    stranger = write(tmp_path / "other" / "estate", {"x.wsdl": service("X", operation("Ping"))})
    assert catalog.index(stranger).services == 4
    catalog.forget(stranger)
    assert catalog.index(moved, rebuild=True).unavailable == []
    assert (held(catalog), catalog.index().unavailable) == (before, [])


def test_a_stray_file_leaves_no_secret_in_the_index(catalog, estate):
    write(estate, {"settings.json": '{"$ref": "https://user:opensesame@vault.example/x"}'})
    catalog.index()
    assert b"opensesame" not in bytes(catalog.snapshot.generation.file("records.sqlite"))
