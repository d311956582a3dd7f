"""The pages of services, comparisons, clusters, the estate and QoS classes."""

import shutil

import pytest

from discovery import Catalog
from discovery.qos.prediction.estimates import (
    Interval,
    ServiceEstimates,
    StoredEstimates,
    write_estimates,
)
from discovery.samples import sample_request
from tests.support.pages import (
    LEDGER_OPERATIONS,
    Reader,
    awkward_catalog,
    service_address,
    texts,
    words,
)
from web.pages.wording import percent

OPERATIONS = "//details/summary/h3"


@pytest.fixture(scope="module")
def read(sample_catalog):
    return Reader(sample_catalog)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return awkward_catalog(tmp_path_factory.mktemp("awkward"))


def row(page, heading):
    return texts(page, f"(//tr[normalize-space(th)='{heading}'])[1]/td")


def test_service_page_has_what_a_call_needs(read, sample_catalog):
    details = sample_catalog.service("IbanValidator")
    page = read(service_address(sample_catalog, "IbanValidator"))
    assert "IsValid boolean" in words(page)
    sample = sample_request(details.model, details.model.operations[0])
    assert page.xpath("//pre")[0].text == sample.text
    assert details.model.endpoints[0].address in words(page.get_element_by_id("endpoints"))
    original = read.client.get(page.xpath("//a[@download]/@href")[0])
    assert original.data == sample_catalog.original("IbanValidator")


def test_every_service_opens_and_links_only_to_this_server(read, sample_catalog):
    for record in sample_catalog.snapshot.generation.services:
        page = read(f"/services/{record.id}")
        assert len(page.xpath(OPERATIONS)) == record.operations
        links = page.xpath("//@href | //@src | //@action")
        assert all(link[0] in "/#" and not link.startswith("//") for link in links)


def test_qos_stands_against_the_catalogue(tmp_path):
    catalog = awkward_catalog(tmp_path)
    table = tmp_path / "times.csv"
    table.write_text(
        "service,response_time,throughput,latency,date\n"
        "ledger.json,100,1,10,2024-05-06\norchard.wsdl,900,8,20,2024-05-06\n"
    )
    catalog.qos.import_file(table)
    page = Reader(catalog)(service_address(catalog, "Ledger"))
    value, standing, origin = row(page, "Response time")
    assert (value, standing) == ("100 ms", "Better than 50% of 2; median 500 ms")
    assert origin.startswith("times.csv") and origin.endswith("2024-05-06")
    assert row(page, "Throughput")[1].startswith("Better than 0% of 2")
    assert row(page, "Scalability Derived")[0] == "0.1"
    assert "What holds it back Throughput is 1/s" in words(page)


def test_estimates_are_marked_and_filter_only_on_request(read, sample_index, tmp_path):
    catalog = Catalog(shutil.copytree(sample_index, tmp_path / "index"))
    record = catalog.service("CardPaymentsTest.wsdl").record
    estimates = ServiceEstimates(record.fingerprint, {"compliance": Interval(99, 90, 100)})
    stored = StoredEstimates("2024-05-06", {"compliance": "forest"}, {record.id: estimates})
    write_estimates(catalog.folder, stored)
    estimated, address = Reader(catalog), "/?q=card+payment&class=platinum&fold=false"

    assert row(estimated(f"/services/{record.id}"), "Compliance Estimate")[0].startswith(
        "about 99%"
    )
    assert "Include estimates" not in words(read(address))
    assert "Include estimates" in words(estimated(address))
    assert record.source not in words(estimated(address))
    assert "Platinum, estimated" in words(estimated(f"{address}&estimates=true"))


def test_what_a_description_leaves_out_is_said(awkward):
    page = Reader(awkward)(service_address(awkward, "orchard.wsdl"))
    prune, harvest = map(words, page.find_class("operation"))
    assert "No output" in prune and "Unknown" not in prune
    assert "Unknown" in harvest and "No output" not in harvest
    assert "Repeats Branch" in prune
    assert {"Interface only", "Partial"} <= set(texts(page, "//h1/../span"))
    assert awkward.service("orchard.wsdl").problems[0].message in words(page)
    assert "Fix: Define what" in words(page.get_element_by_id("quality"))


def test_operations_are_paged_and_filtered(awkward):
    read, address = Reader(awkward), service_address(awkward, "Ledger")
    pages = [read(address)]
    while pages[-1].xpath("//a[@rel='next']"):
        pages.append(read.follow(pages[-1], "Next"))
    assert len(pages) == 3
    assert len({name for page in pages for name in texts(page, OPERATIONS)}) == LEDGER_OPERATIONS
    assert texts(read(f"{address}?filter=BOOKS+audit"), OPERATIONS) == ["POST /audit"]
    assert "No operation holds" in words(read(f"{address}?filter=zebra"))


def test_a_link_from_a_result_opens_on_its_operation(awkward):
    read = Reader(awkward)
    page = read.follow(read("/?q=reconcile&by=operation"), "POST /audit")
    assert texts(page, "//details[@open]/summary/h3") == ["POST /audit"]
    assert "POST /audit" not in texts(read.follow(page, "Previous"), OPERATIONS)


def test_a_very_large_interface_is_inspected_on_request(awkward, monkeypatch):
    monkeypatch.setattr("web.pages.service._MOST_INSPECTED_UNASKED", LEDGER_OPERATIONS - 1)
    read = Reader(awkward)
    page = read(service_address(awkward, "Ledger"))
    assert not row(page, "Operations per service OPS")
    inspected = read.follow(page, "Show metrics")
    assert row(inspected, "Operations per service OPS") == [str(LEDGER_OPERATIONS)]


def test_a_cut_tree_offers_the_rest(awkward):
    read = Reader(awkward)
    page = read(service_address(awkward, "Ledger"))
    assert "column99" not in texts(page, "//li/code")
    assert "column99" in texts(read.follow(page, "Show more fields"), "//li/code")


def test_comparison_marks_the_better_value(read, sample_catalog):
    quick, slow = (sample_catalog.service(name) for name in ("IbanValidator", "VisaRules"))
    page = read(f"/compare?service={slow.record.id}&service={quick.record.id}")
    assert texts(page, "//thead//a") == ["VisaRules", "IbanValidator"]
    for heading in ("Response time", "Availability"):
        assert [cell.endswith("Best") for cell in row(page, heading)] == [False, True]
    assert "two or three" in words(read(f"/compare?service={slow.record.id}", 400))


def test_map_leads_to_every_service_and_cluster(read, sample_catalog):
    links = set(read("/clusters").xpath("//svg//a/@href"))
    services = sample_catalog.snapshot.generation.services
    assert {f"/services/{service.id}" for service in services} <= links
    for cluster in sample_catalog.clusters.all():
        assert f"/clusters/{cluster.id}" in links
        assert len(read(f"/clusters/{cluster.id}").xpath("//a[@data-stop]")) == cluster.size
    read("/clusters/999", 404)


def test_estate_lists_the_services_that_have_an_antipattern(read, sample_catalog):
    health = sample_catalog.quality.health()
    expected = [each.service for each in health.worst if "ambiguous-names" in each.antipatterns]
    page = read.follow(read("/estate"), "Ambiguous names")
    assert texts(page, "//*[@id='flagged']//a[@class='name']") == expected != []
    read("/estate?antipattern=nothing", 404)


def test_classifying_keeps_what_was_typed(read):
    assert texts(read("/classify?availability=20&latency="), "//*[@class='grade']") == ["Bronze"]
    refused = read("/classify?availability=120", 400)
    assert "cannot exceed 100%" in words(refused)
    assert refused.xpath("//input[@name='availability']/@value") == ["120"]


def test_a_small_share_is_not_shown_as_none():
    assert [percent(share) for share in (0, 0.002, 0.29)] == ["0%", "<1%", "29%"]
