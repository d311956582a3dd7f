import io
import json
import tempfile
from pathlib import Path

import pytest

from discovery import Catalog
from web import create_app

SERVICES = Path(__file__).parents[2] / "corpora" / "services"
IBAN = SERVICES / "banking" / "IbanValidator.wsdl"


@pytest.fixture(scope="module")
def client(sample_catalog):
    return create_app(sample_catalog).test_client()


def get(client, address):
    response = client.get(f"/api{address}")
    assert response.status_code == 200, response.text
    return response.json


def upload(client, content, address="/api/like"):
    return client.post(address, data={"file": (io.BytesIO(content), "mine.wsdl")})


@pytest.mark.parametrize(
    ("parameters", "options"),
    [
        ("", []),
        ("&by=&class=&limit=", []),
        ("&by=operation&limit=3", ["--by", "operation", "--limit", 3]),
        ("&class=gold,silver", ["--class", "gold,silver"]),
        ("&class=gold&class=silver", ["--class", "gold,silver"]),
        ("&where=response_time<300", ["--where", "response_time<300"]),
        ("&format=openapi&protocol=rest", ["--format", "openapi", "--protocol", "rest"]),
        ("&style=rpc/encoded", ["--style", "rpc/encoded"]),
        ("&source=travel&qos_weight=0.5", ["--source", "travel", "--qos-weight", 0.5]),
        ("&cluster=2&repair=false", ["--cluster", 2, "--no-repair"]),
        ("&nearest_clusters=1&estimates=on", ["--nearest-clusters", 1, "--estimates"]),
    ],
)
def test_search_answers_byte_for_byte_as_the_command(
    client, run_cli, sample_index, parameters, options
):
    printed = run_cli("search", "check an acount", "--json", "--index", sample_index, *options)
    response = client.get(f"/api/search?q=check+an+acount{parameters}")
    assert response.json["results"]
    assert response.data + b"\n" == printed.stdout_bytes


def test_pages_of_results_follow_each_other(client):
    def ids(parameters):
        return [hit["id"] for hit in get(client, f"/search?q=weather&{parameters}")["results"]]

    assert ids("limit=3") + ids("limit=3&offset=3") == ids("limit=6")


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ("limit=0", "limit must be a whole number from 1 to 100"),
        ("limit=101", "limit must be a whole number from 1 to 100"),
        ("limit=1&limit=2", "limit only once"),
        ("offset=-1", "offset must be"),
        ("by=name", "by must be operation or service"),
        ("qos_weight=nan", "qos_weight must be a number from 0 to 1"),
        ("cluster=first", "each a whole number"),
        ("fold=perhaps", "fold must be true or false"),
        ("class=shiny", "not a QoS class"),
        ("class=" + "gold," * 51, "at most 50 values"),
        ("where=fast", "not a threshold"),
        ("clas=gold", "no parameter 'clas'"),
        ("q=" + "a" * 2001, "at most 2,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_parameter_is_named(client, parameters, said):
    response = client.get(f"/api/search?{parameters}")
    assert response.status_code == response.json["status"] == 400
    assert said in response.json["message"]


def test_an_upload_finds_its_like_without_touching_the_disk(client, monkeypatch):
    padded = IBAN.read_bytes() + b" " * 2_000_000
    body = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n%s\r\n--x--'
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    response = client.post(
        "/api/like?limit=2", data=body % padded, content_type="multipart/form-data; boundary=x"
    )
    assert len(response.json["results"]) == 2
    assert response.json["results"][0]["service"] == "IbanValidator"


@pytest.mark.parametrize(("content", "said"), [(b"", "not empty"), (b"hello", "no WSDL")])
def test_an_upload_that_is_no_description_is_refused(client, content, said):
    response = upload(client, content)
    assert response.status_code == 400
    assert said in response.json["message"]


def test_a_hit_leads_to_its_service_operation_and_sample(client):
    hit = get(client, "/search?q=ValidateIban&by=operation")["results"][0]
    service = get(client, f"/services/{hit['service_id']}")
    assert service["service"]["name"] == "IbanValidator"
    assert service["qos"]["qos_class"] == hit["qos_class"]
    assert len(service["standings"]) == len(service["qos"]["values"]) > 0
    assert service["cluster"]["id"] == hit["cluster"]

    listed = get(client, f"/services/{hit['service_id']}/operations")
    assert listed["total"] == hit["operation_count"]
    assert hit["id"] in [entry["id"] for entry in listed["items"]]
    second = get(client, f"/services/{hit['service_id']}/operations?limit=1&offset=1")
    assert second["items"] == listed["items"][1:2]

    operation = get(client, f"/operations/{hit['id']}")
    (wrapper,) = operation["input"]["fields"]
    assert "iban" in [field["name"].lower() for field in wrapper["fields"]]
    assert "ValidateIban" in operation["sample"]["text"]
    assert operation["sample"]["curl"].startswith("curl")


def test_similar_services_leave_out_the_service_itself(client, sample_catalog):
    found = [hit["id"] for hit in get(client, "/services/IbanValidator/similar?limit=4")]
    assert found == [hit.id for hit in sample_catalog.similar("IbanValidator", limit=4)]
    assert sample_catalog.service("IbanValidator").record.id not in found


def test_the_original_is_a_download_that_cannot_render(client):
    response = client.get("/api/services/IbanValidator/original")
    assert response.data == IBAN.read_bytes()
    assert response.content_type == "application/octet-stream"
    assert response.headers["Content-Disposition"] == "attachment; filename=IbanValidator.wsdl"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response.headers["Content-Security-Policy"]


def test_a_file_name_stays_text_in_the_download_header(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / 'a"; b=\r\nX-Added: 1.wsdl').write_bytes(IBAN.read_bytes())
    catalog = Catalog(tmp_path / "index")
    catalog.index(tmp_path / "in", embedding="tfidf")
    response = create_app(catalog).test_client().get("/api/services/IbanValidator/original")
    assert response.headers["Content-Disposition"] == "attachment; filename=a_b_X-Added_1.wsdl"


def test_classify_gives_the_class_that_the_library_does(client, sample_catalog):
    values = {"response_time": 900, "availability": 97.5}
    answer, rating = (
        client.post("/api/qos/classify", json=values),
        sample_catalog.qos.classify(values),
    )
    assert (answer.json["qos_class"], answer.json["score"]) == (rating.qos_class, rating.score)
    assert answer.json["rests_on"] == 2


@pytest.mark.parametrize("body", ["{}", '{"availability": 101}', '{"speed": 1}', "[", "[" * 9999])
def test_classify_refuses_what_it_cannot_class(client, body):
    assert client.post("/api/qos/classify", data=body).status_code == 400


def test_clusters_hold_every_service_once(client):
    members = [
        (member["service"]["id"], cluster["id"])
        for cluster in get(client, "/clusters")
        for member in get(client, f"/clusters/{cluster['id']}")["members"]["items"]
    ]
    assert len(members) == get(client, "/status")["services"]
    assert set(members) == {(point["service"], point["cluster"]) for point in get(client, "/map")}


def test_estate_health_agrees_with_each_inspection(client):
    estate, flagged = get(client, "/estate"), get(client, "/estate/flagged?limit=1")
    assert flagged["total"] == estate["services"] - estate["clean"]
    (worst,) = flagged["items"]
    inspection = get(client, f"/services/{worst['id']}/inspection")
    assert [finding["name"] for finding in inspection["antipatterns"]] == worst["antipatterns"]
    rarest = min(estate["antipatterns"], key=lambda kind: kind["services"] or 999)
    having = get(client, f"/estate/flagged?antipattern={rarest['name']}")
    assert having["total"] == rarest["services"] < flagged["total"]
    assert get(client, "/estate/duplicates")["items"][0]["others"]


def test_status_tells_no_path_on_the_server(client, sample_index):
    status = json.dumps(get(client, "/status"))
    assert str(sample_index) not in status
    assert str(SERVICES) not in status


@pytest.mark.parametrize(
    "address", ["/services/nope", "/operations/IbanValidator", "/clusters/999", "/nothing"]
)
def test_what_is_missing_is_a_json_404(client, address):
    response = client.get(f"/api{address}")
    assert response.status_code == response.json["status"] == 404


@pytest.mark.parametrize("address", ["/api/health", "/api/search?q=iban"])
def test_without_an_index_the_service_is_unavailable(tmp_path, address):
    response = create_app(Catalog(tmp_path)).test_client().get(address)
    assert response.status_code == 503
    assert str(tmp_path) not in response.text
