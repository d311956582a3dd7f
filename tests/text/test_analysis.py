import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discovery.search.marking import mark
from indexer.model import Message, Operation, Service
from indexer.text import analyze, locate, split, surfaces
from indexer.text.direction import direction_of
from indexer.text.names import Separator
from indexer.text.profile import profile
from indexer.text.summaries import first_sentences


def terms(text):
    return [token.term for token in analyze(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("getUSZipCode5", "get US Zip Code 5"),
        ("LOAN_MONTHLY_PAYMENT", "LOAN MONTHLY PAYMENT"),
        ("listUserIDs", "list User IDs"),
        ("XMLHttpRequest", "XML Http Request"),
        ("Account_x0020_Lookup", "Account Lookup"),
        ("prüfeÜberweisung", "prüfe Überweisung"),
        ("получитьКурс", "получить Курс"),
        ("天气预报", "天气 气预 预报"),
        ("मौसम सेवा", "मौसम सेवा"),
    ],
)
def test_identifiers_split_into_words(text, words):
    assert split(text) == words.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("validate", "validation"),
        ("Validator", "VALIDATED"),
        ("children", "child"),
        ("addresses", "Address"),
        ("Código", "codigo"),
        ("Co\u0301digo", "código"),
        ("STRASSE", "straße"),
        ("USPS", "usps"),
        ("IDs", "id"),
    ],
)
def test_forms_of_a_word_share_a_term(one, other):
    assert terms(one) == terms(other) != []


def test_a_token_keeps_its_surface_beside_its_lemma():
    assert analyze("Currencies") == [("currencies", "currency", "currenc")]


def test_acronyms_survive():
    assert terms("ship with UPS on AWS in the US") == terms("ship ups aws us")
    assert terms("ups aws us") == ["ups", "aws", "us"]
    assert terms("the WHO and IT") == ["who", "it"]
    assert terms("who is it") == terms("WHO_IS_IT") == []


def test_boilerplate_is_dropped():
    assert terms("GetQuoteSoapRequest of the service") == terms("get quote")


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("given a zip code get the weather", ("a zip code", "the weather")),
        ("get city by zip", ("zip", "get city")),
        ("convert miles to kilometres", ("miles", "kilometres")),
        ("celsius to fahrenheit", ("celsius", "fahrenheit")),
        ("isbn -> title", ("isbn", "title")),
        ("find the owner for a phone number", ("a phone number", "find the owner")),
        ("send fax", None),
        ("how to pay", None),
    ],
)
def test_direction(text, sides):
    assert direction_of(text) == sides


def test_run_together_names_are_separated_and_real_words_are_not():
    apart = Separator(Service("Bank", "wsdl11", operations=(Operation("checkBic", "k"),)))
    assert apart("getweatherforecast") == "get weather forecast"
    assert apart("biclookup") == "bic lookup"
    assert apart("sepavalidate") == "sepa validate"
    assert apart("notification password") == "notification password"


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_can_be_analysed_marked_and_shortened(text):
    assert all(text[start : start + len(word)] == word for start, word in locate(text))
    assert "".join(piece for piece, _ in mark(text, surfaces(text))) == text
    assert len(first_sentences(text, 20)) <= 20


def test_marks_fall_on_the_matching_part_of_an_identifier():
    assert mark("ValidateIbanBatch", ["iban", "validate"]) == [
        ("Validate", True),
        ("Iban", True),
        ("Batch", False),
    ]


def test_marks_reach_into_words_that_were_run_together():
    assert mark("validateukiban invalidate", ["iban", "validate"]) == [
        ("validate", True),
        ("uk", False),
        ("iban", True),
        (" invalidate", False),
    ]


def test_a_profile_keeps_what_paths_messages_and_faults_say():
    cancel = Operation("POST /v2/jobs/{id}:cancel", "a", output=Message("200", (), "Penguins"))
    rest = profile(Service("Jobs", "openapi3", operations=(cancel,)), "openapi.json")
    assert rest.sentences[0].startswith("post jobs cancel.")
    assert "penguins" in rest.words
    pay = Operation("Pay", "b", faults=(Message("QuotaExceeded"),))
    assert "quota" in profile(Service("Bank", "wsdl11", operations=(pay,)), "bank.wsdl").words
