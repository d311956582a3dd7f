import io
import re

import pytest

from web import create_app
from web.parameters import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

TOKEN = "c2VjcmV0=x+/=="
EVERY_KIND = [
    "/",
    "/clusters/report",
    "/api/search?q=iban",
    "/api/openapi.json",
    "/soap?wsdl",
    "/missing",
]


@pytest.fixture(scope="module")
def client(sample_catalog):
    return create_app(sample_catalog).test_client()


@pytest.fixture(scope="module")
def guarded(sample_catalog):
    return create_app(sample_catalog, token=TOKEN).test_client()


@pytest.mark.parametrize(
    ("hosts", "host", "status"),
    [
        ([], "localhost:8000", 200),
        ([], "127.0.0.1:8000", 200),
        ([], "[::1]:8000", 200),
        ([], "other.example", 400),
        ([], "localhost.other.example", 400),
        ([], "other.example@localhost", 400),
        ([], "192.0.2.1", 400),
        ([""], "a b", 400),
        (["Search.example"], "search.EXAMPLE:443", 200),
        (["https://search.example:8443/"], "search.example", 200),
        (["search.example"], "www.search.example", 400),
        (["any-ip"], "192.0.2.1:8000", 200),
        (["any-ip"], "other.example", 400),
    ],
)
def test_only_known_hosts_are_answered(sample_catalog, hosts, host, status):
    client = create_app(sample_catalog, hosts=hosts).test_client()
    assert client.get("/api/status", environ_overrides={"HTTP_HOST": host}).status_code == status


@pytest.mark.parametrize("address", EVERY_KIND)
def test_every_kind_of_address_checks_the_host_and_the_token(client, guarded, address):
    refused = client.get(address, headers={"Host": "other.example"})
    assert refused.status_code >= 400
    assert "--allow-host" in refused.text
    challenged = guarded.get(address)
    assert challenged.status_code == 401
    assert challenged.headers.getlist("WWW-Authenticate")[0].startswith("Basic")


def test_the_token_works_as_bearer_and_as_a_browsers_password(guarded):
    def status(**options):
        return guarded.get("/api/status", **options).status_code

    assert status(headers={"Authorization": f"Bearer {TOKEN}"}) == 200
    assert status(auth=("anyone", TOKEN)) == 200
    assert status(auth=(TOKEN, "")) == status(auth=("anyone", "é")) == 401
    for header in (
        "Bearer",
        f"Bearer {TOKEN[:-1]}",
        f"Bearer {TOKEN}x",
        f"Other {TOKEN}",
        "Basic !",
    ):
        assert status(headers={"Authorization": header}) == 401


def test_health_needs_no_token_and_tells_nothing(guarded):
    assert guarded.get("/api/health").json == {"status": "ok"}


@pytest.mark.parametrize("address", EVERY_KIND)
def test_every_response_has_a_strict_policy(client, address):
    headers = client.get(address).headers
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers


def test_no_address_takes_a_method_that_changes_things(client):
    methods = {
        method for rule in client.application.url_map.iter_rules() for method in rule.methods
    }
    assert methods == {"GET", "HEAD", "OPTIONS", "POST"}
    response = client.delete("/api/services/IbanValidator")
    assert response.status_code == response.json["status"] == 405
    assert "GET" in response.headers["Allow"]


def test_large_requests_are_refused(client):
    huge = io.BytesIO(b" " * (MAX_UPLOAD_BYTES + MAX_BODY_BYTES))
    answers = [
        client.post("/api/like", data={"file": (huge, "huge.wsdl")}),
        client.post("/api/qos/classify", data=b" " * (MAX_BODY_BYTES + 1)),
        client.post("/soap", data=b" " * (MAX_BODY_BYTES + 1)),
    ]
    assert [(a.status_code, "too large" in a.text) for a in answers] == [(413, True)] * 3


def test_a_crash_shows_the_caller_nothing(client, sample_catalog, monkeypatch):
    monkeypatch.setattr(sample_catalog, "status", lambda: {}["a private detail"])
    response = client.get("/api/status")
    assert response.status_code == response.json["status"] == 500
    assert "private" not in response.text
