import random
from collections import Counter
from functools import partial

import pytest

from discovery import Catalog, DiscoveryError, Filters
from tests.conftest import CORPORA
from tests.support.services import SMALL_ESTATE, operation, service, sources, write

IBAN = CORPORA / "services/banking/IbanValidator.wsdl"


def ids(answer):
    return [hit.id for hit in answer.results]


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Enough operations for the quantized scan, nearly all in one service."""
    folder, chance = tmp_path_factory.mktemp("crowded"), random.Random(1)
    verbs = ["Send", "Read", "Delete", "Archive", "Forward", "Print", "Sign", "Scan", "Count"]
    nouns = ["Fax", "Letter", "Memo", "Invoice", "Postcard", "Receipt", "Form", "Photo", "Note"]
    traits = ["Urgent", "Old", "Draft", "Secret", "Foreign", "Colour", "Large", "Blank", "Daily"]
    names = {"".join(map(chance.choice, (verbs, traits, traits, nouns))) for _ in range(2700)}
    files = {"giant.wsdl": service("Office", *map(operation, sorted(names)))}
    files |= {f"s{n}.wsdl": service(f"Garden{n}", operation(f"Water{n}")) for n in range(12)}
    catalog = Catalog(folder / "index")
    catalog.index(write(folder / "estate", files))
    rows = "".join(f"s{n}.wsdl,5\n" for n in range(12))
    write(folder, {"qos.csv": f"service,availability\n{rows}"})
    catalog.qos.import_file(folder / "qos.csv")
    assert catalog.snapshot.generation.has("quantized_units")
    return catalog


def test_a_giant_service_does_not_crowd_the_others_off_the_page(crowded):
    found = sources(crowded.search("send a fax"))
    assert (found[0], len(set(found))) == ("giant.wsdl", 10)


def test_a_rare_class_still_fills_the_page(crowded):
    answer = crowded.search("send a fax", by="operation", filters=Filters(classes=["bronze"]))
    assert [hit.qos_class for hit in answer.results] == ["bronze"] * 10


@pytest.mark.parametrize("filters", [Filters(), Filters(classes=["unrated"])])
def test_the_scan_finds_what_exact_search_does(crowded, filters):
    for query in ("transmit a bill", "remove confidential pictures", "water"):
        found = [
            crowded.search(query, by="operation", filters=filters, exact=e) for e in (False, True)
        ]
        assert ids(found[0]) == ids(found[1])


@pytest.mark.parametrize(
    ("filters", "holds"),
    [
        (Filters(classes=["gold", "1"]), lambda hit: hit.qos_class in ("gold", "platinum")),
        (Filters(formats=["openapi"]), lambda hit: hit.format in ("swagger2", "openapi3")),
        (Filters(protocols=["soap12"]), lambda hit: "soap12" in hit.protocols),
        (Filters(sources=["services/travel"]), lambda hit: hit.source.startswith("travel/")),
        (Filters(clusters=[2]), lambda hit: hit.cluster == 2),
    ],
)
def test_a_filter_only_removes(sample_catalog, filters, holds):
    everything = sample_catalog.search("book and pay", limit=100).results
    expected = [(hit.id, hit.score) for hit in everything if holds(hit)]
    filtered = sample_catalog.search("book and pay", limit=100, filters=filters).results
    assert [(hit.id, hit.score) for hit in filtered] == expected != []


def test_thresholds_filter_on_measured_values(sample_catalog):
    hits = sample_catalog.search(
        "", limit=99, filters=Filters(thresholds=["availability<50"])
    ).results
    assert [hit.source for hit in hits] == ["messaging/FaxService.wsdl"]


@pytest.mark.parametrize(
    "filters",
    [
        Filters(classes=["tin"]),
        Filters(formats=["raml"]),
        Filters(sources=["x"]),
        Filters(clusters=[0]),
    ],
)
def test_an_unknown_filter_value_is_an_error(sample_catalog, filters):
    with pytest.raises(DiscoveryError):
        sample_catalog.search("fax", filters=filters)


@pytest.mark.parametrize("by", ["service", "operation"])
def test_each_facet_counts_what_choosing_it_would_leave(sample_catalog, by):
    search = partial(sample_catalog.search, "zip code of a city or country", by=by, fold=True)
    soap = Filters(formats=["wsdl11"], classes=["gold"])
    answer = search(facets=True, filters=soap)
    assert sum(value.count for value in answer.facets["classes"]) > 2
    for value in answer.facets["classes"]:
        chosen = Filters(formats=["wsdl11"], classes=[value.value])
        assert search(filters=chosen).matches == value.count


def test_pages_join_up(sample_catalog):
    pages = [sample_catalog.search("send", limit=25, offset=at) for at in (0, 25, 50)]
    assert [page.more for page in pages] == [True, True, False]
    assert [id_ for page in pages for id_ in ids(page)] == ids(
        sample_catalog.search("send", limit=99)
    )


def test_copies_and_versions_fold_and_nothing_else_does(sample_catalog):
    listed = sample_catalog.search("", limit=99, fold=True).results
    assert {frozenset(h.source for h in (hit, *hit.copies)) for hit in listed if hit.copies} == {
        frozenset({"shipping/v1/ShippingRates.wsdl", "shipping/v2/ShippingRates.wsdl"}),
        frozenset({"geography/CountryFacts.wsdl", "geography/mirror/CountryFacts.wsdl"}),
        frozenset({"commerce/CardPayments.wsdl", "commerce/CardPaymentsTest.wsdl"}),
    }
    assert Counter(hit.family for hit in sample_catalog.search("", limit=99).results).total() == 61


def test_qos_reorders_the_relevant_and_never_lifts_the_irrelevant(tmp_path):
    files = SMALL_ESTATE | {"slow.wsdl": service("Fax", operation("SendFax", "number", "receipt"))}
    catalog = Catalog(tmp_path / "index")
    catalog.index(write(tmp_path / "estate", files))
    assert "qos template" in catalog.search("fax", filters=Filters(classes=["gold"])).notes[0]
    first, second, *_ = sources(catalog.search("send a fax"))
    table = f"service,availability\n{first},60\n{second},99\nrates.wsdl,100\n"
    catalog.qos.import_file(write(tmp_path, {"qos.csv": table}) / "qos.csv")
    assert sources(catalog.search("send a fax"))[:2] == [first, second]
    assert sources(catalog.search("send a fax", qos_weight=1))[:2] == [second, first]


def test_the_nearest_cluster_holds_the_answer(sample_catalog):
    hits = sample_catalog.search("weather forecast", nearest_clusters=1, limit=99).results
    assert {hit.cluster for hit in hits} == {
        sample_catalog.search("weather forecast").results[0].cluster
    }


def test_an_example_finds_itself_first_unless_excluded(sample_catalog):
    [kept], [left] = (sample_catalog.like(IBAN, exclude_self=flag) for flag in (False, True))
    assert (kept.query_id, sources(kept)[0]) == (IBAN.name, "banking/IbanValidator.wsdl")
    assert sources(left)[:9] == sources(kept)[1:]
    assert [hit.source for hit in sample_catalog.similar("IbanValidator")] == sources(left)


def test_a_folder_of_examples_gives_an_answer_for_each(sample_catalog, tmp_path):
    answers = list(sample_catalog.like(write(tmp_path, SMALL_ESTATE | {"notes.txt": "hello"})))
    assert [answer.query_id for answer in answers] == ["fax.wsdl", "rates.wsdl", "weather.wsdl"]
    assert sources(answers[1])[0] == "banking/CurrencyConverter.wsdl"


def test_an_upload_that_is_no_description_says_why(sample_catalog):
    with pytest.raises(DiscoveryError, match="HTML"):
        sample_catalog.like_upload("page.wsdl", b"<!DOCTYPE html><html><body>Down</body></html>")


def test_an_unrelated_namesake_is_not_the_examples_own_match(sample_catalog):
    dentist = service("IbanValidator", operation("BookDentist", "patient", "appointment"))
    hits = sample_catalog.like_upload(IBAN.name, dentist.encode()).results
    assert max(hit.score for hit in hits) < 1
