import pytest
import requests
import zeep
from lxml import etree

from discovery import Filters
from web.soap.envelopes import ENVELOPE, NAMESPACE, reply


@pytest.fixture(scope="module")
def service(server):
    return zeep.Client(f"{server}/soap?wsdl").service


def envelope(body, header="", namespace=ENVELOPE):
    return (
        f'<e:Envelope xmlns:e="{namespace}" xmlns="{NAMESPACE}">'
        f"<e:Header>{header}</e:Header><e:Body>{body}</e:Body></e:Envelope>"
    )


def classify(content):
    return f"<ClassifyQos>{content}</ClassifyQos>"


def fault_of(server, request):
    response = requests.post(f"{server}/soap", data=request, headers={"Content-Type": "text/xml"})
    assert response.status_code == 500
    root = etree.fromstring(response.content)
    return root.findtext(".//faultcode"), root.findtext(".//faultstring")


def test_classify_agrees_with_the_library(service, sample_catalog):
    answer = service.ClassifyQos(responseTime=1500.5, availability=91, bestPractices=60)
    rating = sample_catalog.qos.classify(
        {"response_time": 1500.5, "availability": 91, "best_practices": 60}
    )
    assert (answer.qosClass, answer.score, answer.restsOn) == (rating.qos_class, rating.score, 3)
    assert answer.heldBackBy == rating.held_back_by != []


def test_a_service_that_is_mostly_down_is_bronze(service):
    assert service.ClassifyQos(responseTime=20, availability=100).qosClass == "platinum"
    assert service.ClassifyQos(responseTime=20, availability=10).qosClass == "bronze"


def test_discover_filters_by_function_and_qos(service, sample_catalog):
    answer = service.DiscoverServices(
        "weather forecast", qosClass=["platinum", "gold"], threshold=["response_time<900"], limit=3
    )
    filters = Filters(classes=["platinum", "gold"], thresholds=["response_time<900"])
    hits = sample_catalog.search("weather forecast", filters=filters, limit=3).results
    assert len(hits) == 3
    assert [(s.id, s.operation, s.qosClass) for s in answer.service] == [
        (hit.id, hit.operation, hit.qos_class) for hit in hits
    ]
    best = answer.service[0]
    assert best.endpoint == list(sample_catalog.service(best.id).record.addresses)
    assert requests.get(best.description).content == sample_catalog.original(best.id)


@pytest.mark.parametrize(
    ("operation", "arguments", "said"),
    [
        ("ClassifyQos", {}, "at least one QoS value"),
        ("ClassifyQos", {"availability": 140}, "availability"),
        ("ClassifyQos", {"latency": float("inf")}, "latency"),
        ("ClassifyQos", {"latency": float("nan"), "availability": 99}, "latency"),
        ("DiscoverServices", {"function": "x", "qosClass": ["shiny"]}, "shiny"),
        ("DiscoverServices", {"function": "x", "threshold": ["fast"]}, "not a threshold"),
        ("DiscoverServices", {"function": "x", "limit": 5000}, "from 1 to 100"),
    ],
)
def test_bad_values_raise_client_faults(service, operation, arguments, said):
    with pytest.raises(zeep.exceptions.Fault, match=said) as raised:
        service[operation](**arguments)
    assert raised.value.code == "soap:Client"


@pytest.mark.parametrize(
    ("request_text", "code", "said"),
    [
        ("", "Client", "well-formed"),
        ("<a/>", "Client", "Envelope"),
        (envelope(""), "Client", "exactly one"),
        (envelope("<Other/>"), "Client", "no operation"),
        (envelope(classify("<speed>1</speed>")), "Client", "speed"),
        (envelope(classify("<latency>1,5</latency>")), "Client", "1,5"),
        (envelope(classify("<latency>1e</latency>")), "Client", "1e"),
        (envelope("", namespace="http://www.w3.org/2003/05/soap-envelope"), "VersionMismatch", ""),
        (envelope(classify(""), '<Key e:mustUnderstand="1"/>'), "MustUnderstand", "Key"),
    ],
    ids=range(9),
)
def test_malformed_requests_get_faults(server, request_text, code, said):
    found, message = fault_of(server, request_text)
    assert found == f"soap:{code}"
    assert said in message


def test_entities_are_refused_and_never_read(server, tmp_path):
    (tmp_path / "private.txt").write_text("hidden words")
    for value in ('"12"', f'SYSTEM "{(tmp_path / "private.txt").as_uri()}"'):
        declaration = f"<!DOCTYPE e:Envelope [<!ENTITY x {value}>]>"
        answer = fault_of(server, declaration + envelope(classify("<latency>&x;</latency>")))
        assert answer == (
            "soap:Client",
            "A SOAP message must not have a document type declaration.",
        )


def test_any_text_makes_well_formed_xml():
    root = etree.fromstring(reply("Answer", {"name": "<b>&\x00\x1b"}).data)
    assert root.findtext(".//{*}name") == "<b>&\ufffd\ufffd"
