"""The search pages, as a browser without scripts gets them."""

import io
from pathlib import Path
from urllib.parse import urlencode

import pytest

from discovery import Catalog, Filters
from tests.support.pages import Reader, awkward_catalog, texts, words
from web.pages.wording import abridged

SERVICES = Path(__file__).parents[2] / "corpora" / "services"
TITLES = "//a[@data-stop]"


@pytest.fixture(scope="module")
def read(sample_catalog):
    return Reader(sample_catalog)


def test_opening_page_is_drawn_from_the_catalogue(read, sample_catalog):
    page, status = read("/"), sample_catalog.status()
    assert f"{status.services} services, {status.operations} operations" in words(page)
    assert sample_catalog.clusters.all()[0].label in words(page)
    assert str(sample_catalog.folder) not in words(page)


def test_every_suggested_query_finds_a_good_match(read):
    suggestions = read("/").xpath("//a[@data-swap]/@href")
    assert len(suggestions) >= 3
    for address in suggestions:
        assert "Nothing matches well" not in words(read(address))


def test_results_mark_words_and_say_why(read):
    first = read("/?q=validate+an+IBAN").find_class("hit")[0]
    assert texts(first, f".{TITLES}") == ["IbanValidator"]
    assert texts(first, ".//ul[@class='best']/li[1]/a/mark") == ["Validate", "Iban"]
    assert words(first.find_class("why")[0]).startswith("Why: ")


def test_an_operation_is_listed_with_its_own_summary(read):
    first = read("/?q=validate+an+IBAN&by=operation").find_class("hit")[0]
    assert texts(first, f".{TITLES}") == ["ValidateIban"]
    assert texts(first, "./p")[0].startswith("Validates an IBAN")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("GET /pets/{id}", "GET /pets/{id}"),
        ("GET /tenants/{tenant}/pets/{id}", "GET …/pets/{id}"),
        ("GET /tenants/oneVeryLongLastSegment", "GET …/oneVeryLongLastSegment"),
        ("GetTheLongNameOfASoapOperation", "GetTheLongNameOfASoapOperation"),
    ],
)
def test_a_long_path_keeps_its_method_and_its_end(name, shown):
    assert abridged(name, most=14) == shown


def test_weak_results_follow_a_divider_or_a_notice(read, sample_catalog):
    page = read("/?q=validate+an+IBAN")
    good = sample_catalog.search("validate an IBAN", fold=True).matches
    assert len(page.xpath("//h2[.='Weaker matches']/preceding::a[@data-stop]")) == good
    assert "Nothing matches well" not in words(page)
    assert "Nothing matches well" in words(read("/?q=knitting+patterns+for+llamas"))


def test_repair_is_shown_and_can_be_undone(read):
    page = read("/?q=curency+converter")
    assert "Showing results for currency converter" in words(page)
    undone = read.follow(page, "as typed")
    assert "Showing results for" not in words(undone)
    assert "Showing results for" in words(read.follow(undone, "Repair the spelling"))


def test_copies_are_folded_under_one_result(read):
    folded = read("/?q=country+facts")
    assert texts(folded, TITLES).count("ICountryFactsservice") == 1
    assert "CountryFacts.wsdl" in words(folded.find_class("copies")[0])
    assert texts(read("/?q=country+facts&fold=false"), TITLES).count("ICountryFactsservice") == 2


@pytest.mark.parametrize("parameter", ["class", "cluster", "format", "protocol", "style"])
def test_a_count_is_what_choosing_it_leaves(read, parameter):
    choice = read("/services").xpath(f"//label[input/@name='{parameter}']")[1]
    chosen = read(f"/services?{urlencode({parameter: choice[0].get('value')})}")
    assert words(chosen.get_element_by_id("count")).split()[0] == words(choice[-1])


def test_paging_visits_each_result_once(read, sample_catalog):
    page, seen = read("/services?class=gold,silver"), []
    while page.xpath("//a[@rel='next']"):
        seen += texts(page, TITLES)
        page = read.follow(page, "Next")
    filters = Filters(classes=["gold", "silver"])
    expected = sample_catalog.search("", filters=filters, fold=True, limit=100).results
    assert len(seen) >= 20
    assert seen + texts(page, TITLES) == [hit.service for hit in expected]


def test_the_form_holds_all_that_the_address_asks(read):
    asked = [
        ("q", "weather"),
        ("by", "operation"),
        ("qos_weight", "0.4"),
        ("class", "gold"),
        ("format", "wsdl"),
        ("source", "weather"),
        ("where", "response_time<=500"),
        ("where", "response_time<=200"),
        ("where", "latency<90"),
        ("limit", "5"),
        ("repair", "false"),
    ]
    controls = read(f"/?{urlencode(asked)}").xpath("//*[@form='search'][@name] | //*[@id='q']")
    sent = [(c.name, c.value) for c in controls if c.value and c.get("type") != "radio"]
    sent += [(c.name, c.get("value")) for c in controls if c.get("type") == "radio" and c.checked]
    assert sorted(sent) == sorted(asked)


def test_a_chip_takes_off_only_its_own_filter(read):
    page = read("/services?class=gold,silver&where=latency<90&offset=10")
    after = read.follow(page, "Remove the filter Gold")
    assert texts(after, "//a[contains(@class, 'active')]") == [
        "Remove the filter Silver",
        "Remove the filter latency<90",
    ]
    assert not after.xpath("//a[@rel='prev']")


@pytest.mark.parametrize(
    ("address", "status", "message", "way_out"),
    [
        ("/?q=mail&where=speed>3", 400, "not a QoS attribute", "Remove the filter"),
        ("/?q=mail&class=tin", 400, "not a QoS class", "Remove the filter"),
        ("/?q=mail&where=latency<0", 200, "Nothing passes these filters", "Clear the filters"),
        ("/?q=mail&offset=9000", 200, "end before this page", "first page"),
    ],
)
def test_a_dead_end_says_why_and_leads_back_to_results(read, address, status, message, way_out):
    page = read(address, status)
    assert message in words(page)
    assert texts(read.follow(page, way_out), TITLES)


def test_errors_are_pages(read, tmp_path):
    assert "limit must be" in words(read("/?limit=0", 400))
    assert "No service has" in words(read("/services/nothing", 404))
    assert "cannot be read" in words(Reader(Catalog(tmp_path))("/?q=mail", 503))


def test_class_filter_says_how_to_add_qos_only_when_there_is_none(read, tmp_path):
    unmeasured = Reader(awkward_catalog(tmp_path))
    assert "discovery qos import" in words(unmeasured("/?q=ledger").xpath("//aside")[0])
    assert "discovery qos import" not in words(read("/?q=mail"))


def test_search_by_example(read):
    example = io.BytesIO((SERVICES / "messaging" / "SmsGateway.wsdl").read_bytes())
    page = read("/example", file=(example, "mine.wsdl"))
    assert "Most like mine.wsdl" in words(page)
    assert "BulkSMS" in texts(page, TITLES)[:4]


def test_an_example_that_is_no_description_is_explained_beside_the_form(read):
    page = read("/example", 400, file=(io.BytesIO(b"shopping list"), "notes.txt"))
    assert "notes.txt" in texts(page, "//*[@role='alert'][not(@hidden)]")[0]
    assert page.xpath("//input[@type='file']")
