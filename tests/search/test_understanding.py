"""What people type, against the sample catalogue. These pin behaviour; they measure nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery import Catalog, DiscoveryError
from discovery.search.syntax import Condition, read_operators, tasks_of
from tests.support.descriptions import order_schema, record, sequence, wsdl
from tests.support.services import operation, service, sources, write

CHAIN = "".join(
    record(f"Level{n}", **{f"filler{n}x{m}": "xs:int" for m in range(20)}, next=f"tns:Level{n + 1}")
    for n in range(10)
)
ESTATE = {
    "to-city.wsdl": service("Places", operation("Lookup", "zipCode", "cityName")),
    "to-zip.wsdl": service("Postal", operation("Lookup", "cityName", "zipcode")),
    "cards.wsdl": service(
        "Cards",
        operation("Charge", "cardNumber amount", "receipt", "Charges a credit card."),
        operation("Refund", "receipt", "status", "Refunds a payment, with a fax notice."),
    ),
    "score.wsdl": service(
        "Scores", operation("Rate", "person", "card", "Card with a credit score.")
    ),
    "meters.wsdl": service("Meters", operation("ListMeterNumbers", "street", "numbers")),
    "post.wsdl": service("Franking", operation("Stamp", "MeterNumber", "label")),
    "tianqi.wsdl": service("Tianqi", operation("Chaxun", documentation="查询城市天气预报")),
    "bank.wsdl": service("Konto", operation("Pruefen", documentation="Prüft eine Überweisung.")),
    "mail.wsdl": service("Mailer", operation("DispatchUKMsg", "from to api_key", "id")),
    "vault.wsdl": service("Vault", operation("Unlock", "key", "to")),
    "nalssi.wsdl": service("Nalssi", operation("Johoe", documentation="도시의 날씨를 조회합니다")),
    "idle.wsdl": service("Lighthouse", documentation="Maritime beacons."),
    "deep.wsdl": wsdl(
        order_schema(sequence(top="tns:Level0"), after=CHAIN + record("Level10", gherkin="xs:int"))
    ),
}


@pytest.fixture(scope="module", params=["sentence", "tfidf"])
def catalog(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("understanding")
    catalog = Catalog(folder / "index")
    catalog.index(write(folder / "estate", ESTATE), embedding=request.param)
    return catalog


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("validate an IBAN", "ValidateIban"),
        ("given a zip code get the weather", "GetWeatherByZipCode"),
        ("track my parcel", "TrackParcel"),
        ("validateiban", "ValidateIban"),
        ("GET_WEATHER_BY_ZIP_CODE", "GetWeatherByZipCode"),
    ],
)
def test_the_sample_answers(sample_catalog, query, name):
    answer = sample_catalog.search(query)
    assert (answer.results[0].operation, answer.repaired) == (name, None)


@pytest.mark.parametrize(
    ("query", "source"),
    [
        ("given a zip code get the city name", "to-city.wsdl"),
        ("given a city name get the zip code", "to-zip.wsdl"),
        ("meter_number", "post.wsdl"),
        ("meternumber", "post.wsdl"),
        ("天气", "tianqi.wsdl"),
        ("날씨", "nalssi.wsdl"),
        ("dispatchukmsg", "mail.wsdl"),
        ("uberweisung", "bank.wsdl"),
        ("gherkin", "deep.wsdl"),
    ],
)
def test_the_right_service_comes_first(catalog, query, source):
    assert sources(catalog.search(query))[0] == source


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("input:zipcode", ["to-city.wsdl"]),
        ('output:"zip code"', ["to-zip.wsdl"]),
        ("input:cityName output:zipCode", ["to-zip.wsdl"]),
        ('"credit card"', ["cards.wsdl"]),
        ("\u201ccredit card\u201d", ["cards.wsdl"]),
        ('"credit" -fax', ["score.wsdl"]),
        ('"credit" -"credit score"', ["cards.wsdl"]),
        ("input:to", ["mail.wsdl"]),
        ("input:apikey", ["mail.wsdl"]),
        ("input:api_key", ["mail.wsdl"]),
        ("input:unheardof", []),
        ("?!", []),
    ],
)
def test_operators_decide_what_may_appear(catalog, query, expected):
    assert sources(catalog.search(query)) == expected


def test_by_operation_a_minus_drops_only_the_operation(catalog):
    names = [hit.operation for hit in catalog.search('"receipt" -fax', by="operation").results]
    assert "Charge" in names
    assert "Refund" not in names


def test_an_operator_that_can_do_nothing_says_so(catalog):
    assert "'soap' is too common" in catalog.search("card -soap").notes[0]


def test_plain_text_has_no_operators(catalog):
    assert sources(catalog.search("-fax", operators=False))[0] == "cards.wsdl"


def test_a_service_without_operations_is_found(catalog):
    for by in ("service", "operation"):
        hit = catalog.search("maritime beacon", by=by).results[0]
        assert (hit.service, hit.operation) == ("Lighthouse", None)


@pytest.mark.parametrize(
    ("typed", "repaired"),
    [
        ("curency convetrer", "currency converter"),
        ("Wheather forcast", "Weather forecast"),
        ("check the weath", "check the weather"),
        ("parcelweather", "parcel weather"),
        ("current temperat", "current temperature"),
        ("curency -wether", "currency -wether"),
        ("whether the iphone works", None),
        ("send a SMSS", None),
    ],
)
def test_spelling_is_repaired_and_can_be_left_alone(sample_catalog, typed, repaired):
    assert sample_catalog.search(typed).repaired == repaired
    assert sample_catalog.search(typed, repair=False).repaired is None


def test_each_task_of_a_long_request_is_answered(sample_catalog):
    request = (
        "Validate the payee IBAN, convert an amount to euro currency and then track my lost parcel"
    )
    names = {
        hit.operation for hit in sample_catalog.search(request, by="operation", limit=5).results
    }
    assert names >= {"ValidateIban", "ConvertCurrency", "TrackParcel"}


def test_only_requests_are_cut_into_tasks():
    assert tasks_of("I need to list open orders, and then cancel the oldest order") == [
        "list open orders",
        "cancel the oldest order",
    ]
    description = "This service returns the city name, state code and time zone of an address."
    assert tasks_of(description) == [description]


def test_hyphens_and_negative_numbers_are_not_operators():
    assert read_operators("opt-out at -5 -fax") == ("opt-out at -5", [Condition("fax", "", True)])


def test_results_say_why(catalog):
    why = catalog.search("given a zip code get the city name").results[0].why
    assert why[:2] == ["input: zip, code", "output: city, name"]
    assert catalog.search("meter_number").results[0].why[0] == "exact field name"


def test_nothing_matching_well_is_said_but_not_hidden(sample_catalog):
    answer = sample_catalog.search("tune a harpsichord")
    assert (answer.weak, answer.matches, len(answer.results)) == (True, 0, 10)
    assert not sample_catalog.search("validate an IBAN").weak


def test_an_endless_query_is_refused(catalog):
    with pytest.raises(DiscoveryError, match="5,000 characters"):
        catalog.search("fax " * 2000)


PIECES = [
    '"',
    "-",
    "input:",
    "output:",
    " ",
    ", ",
    "given ",
    " get ",
    "card",
    "zip",
    "_x0000_",
    ".",
]


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map("".join))
def test_any_query_gets_an_ordered_answer(catalog, query):
    scores = [hit.score for hit in catalog.search(query, facets=True, fold=True).results]
    assert scores == sorted(scores, reverse=True)
