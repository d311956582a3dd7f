"""Addresses, against servers on the loopback interface."""

import gzip
import hashlib
import json
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from indexer.formats import link, outline
from indexer.limits import Limits
from indexer.sources import SourceUnavailableError, location_of, open_source

BASIC = "Basic " + b64encode(b"me:s3cret").decode()
OUTAGE = b"<!DOCTYPE html><html><body>Back soon</body></html>"


class Handler(BaseHTTPRequestHandler):
    """A page is bytes, a status, an address to redirect to, or a function that answers."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        page = self.server.pages.get(self.path, 404)
        with suppress(ConnectionError):
            if callable(page):
                page(self)
            elif isinstance(page, int):
                self.answer(page)
            elif isinstance(page, str):
                self.answer(302, {"Location": page})
            elif self.headers["If-None-Match"] == (tag := hashlib.sha256(page).hexdigest()):
                self.answer(304)
            else:
                self.answer(200, {"ETag": tag}, page)

    def answer(self, status, headers=None, body=b""):
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.requests, server.statuses = {}, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("no_proxy", "*")
    with serving() as server:
        yield server


@pytest.fixture
def other_site():
    with serving() as server:
        yield server


def api(*locations):
    paths = {f"/{number}": {"$ref": location} for number, location in enumerate(locations)}
    return json.dumps({"openapi": "3.0.0", "paths": paths}).encode()


def test_imports_are_followed_through_redirects_and_the_linker_finds_them(site, read):
    site.pages = {
        "/api": "/v2/api",
        "/v2/api": api("parts/a.json"),
        "/v2/parts/a.json": b'{"$ref": "b.json"}',
        "/v2/parts/b.json": b'{"get": {"$ref": "a.json#/x"}}',
    }
    entries = read(f"{site.url}/api")
    assert [entry.listed for entry in entries.values()] == [True, False, False]
    plans = link({path: outline(entry.content, Limits()) for path, entry in entries.items()})
    assert (len(plans[f"{site.url}/api"].links), plans[f"{site.url}/api"].problems) == (3, ())


def test_no_request_leaves_the_origin(site, other_site, read):
    site.pages = {
        "/api": api(f"{other_site.url}/direct", "moved"),
        "/moved": f"{other_site.url}/redirected",
    }
    entries = read(f"{site.url}/api")
    assert "another origin" in entries[f"{site.url}/moved"].problems[0].message
    with pytest.raises(SourceUnavailableError, match="another origin"):
        read(f"{site.url}/moved")
    assert other_site.requests == []


def test_an_unchanged_description_still_has_its_imports_checked(site, read):
    site.pages = {"/api": api("a"), "/a": b'{"get": {}}'}
    read(f"{site.url}/api")
    site.pages["/a"] = b'{"put": {}}'
    assert [entry.content for entry in read(f"{site.url}/api").values()] == [None, b'{"put": {}}']
    assert site.statuses == [200, 200, 304, 200]


def test_without_validators_the_same_bytes_are_unchanged(site, read):
    site.pages["/api"] = lambda handler: handler.answer(200, body=api())
    assert [read(f"{site.url}/api")[f"{site.url}/api"].content for _ in "12"] == [api(), None]


@pytest.mark.parametrize("path", ["/api", "/a"])
@pytest.mark.parametrize(
    "trouble",
    [
        503,
        404,
        OUTAGE,
        b"",
        api("a")[:-5],
        lambda handler: handler.answer(200, {"Content-Length": 999}, api()),
        lambda handler: None,
    ],
)
def test_a_failed_fetch_keeps_the_last_good_version(site, read, path, trouble):
    site.pages = {"/api": api("a"), "/a": b'{"$ref": "b"}', "/b": b'{"get": {}}'}
    before = read(f"{site.url}/api")
    site.pages[path] = trouble
    after = read(f"{site.url}/api")
    assert [(e.path, e.stamp, e.listed) for e in after.values()] == [
        (e.path, e.stamp, e.listed) for e in before.values()
    ]
    assert not any(entry.content or entry.refusal for entry in after.values())
    assert "last good version is kept" in after[site.url + path].problems[0].message


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (500, "500"),
        (401, "DISCOVERY_AUTH"),
        (OUTAGE, "HTML"),
        (b'{"error": "down"}', "not a readable description"),
        ("/api", "redirects more than"),
        (
            lambda h: h.answer(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2_000_000))),
            "--max-file-mb",
        ),
    ],
)
def test_with_no_good_version_the_source_is_unavailable(site, read, page, reason):
    site.pages["/api"] = page
    with pytest.raises(SourceUnavailableError, match=reason):
        read(f"{site.url}/api", max_file_mb=1)


def test_a_server_that_drips_is_timed_out(site, read):
    finished = threading.Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        while not finished.wait(0.1):
            handler.wfile.write(b"x")

    site.pages["/api"] = drip
    try:
        with pytest.raises(SourceUnavailableError, match="within 1 s"):
            read(f"{site.url}/api", timeout_seconds=1)
    finally:
        finished.set()


def test_the_number_of_fetches_is_capped(site, read, monkeypatch):
    monkeypatch.setattr("indexer.sources.fetching.MOST_FETCHES", 5)
    site.pages = {f"/{n}": api(str(n + 1)) for n in range(20)}
    entries = read(f"{site.url}/0")
    assert (len(site.requests), entries[f"{site.url}/5"].refusal) == (5, "failed")


def test_typed_secrets_are_sent_but_neither_stored_nor_shown(site, read):
    site.pages = {
        "/api?v=2&api_key=s3cret": api("a?api_key=s3cret&part=1", "gone"),
        "/a?part=1&api_key=s3cret": b'{"get": {}}',
    }
    typed = site.url.replace("//", "//me:s3cret@") + "/api?api_key=s3cret&v=2"
    source = open_source(typed, Limits())
    entries = read(typed)
    assert source.location == location_of(typed) == f"{site.url}/api?v=2"
    assert entries[f"{site.url}/a?part=1"].content
    assert {headers["Authorization"] for _, headers in site.requests} == {BASIC}
    site.pages = {"/api?v=2&api_key=s3cret": lambda handler: None}
    assert "s3cret" not in repr((source.name, entries, read(typed)))


@pytest.mark.parametrize(
    "typed", ["http://me:s3cret/x@example.com/", "me:s3cret@example.com", "ftp://me:s3cret@a/"]
)
def test_a_malformed_address_is_not_repeated(typed):
    with pytest.raises(SourceUnavailableError) as raised:
        location_of(typed)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("credential", "header", "value"),
    [
        ("me:s3cret", "Authorization", BASIC),
        ("Bearer s3cret", "Authorization", "Bearer s3cret"),
        ("X-Api-Key: s3cret", "X-Api-Key", "s3cret"),
    ],
)
def test_the_environment_serves_only_the_origin_it_names(
    site, other_site, read, monkeypatch, credential, header, value
):
    monkeypatch.setenv("DISCOVERY_AUTH_SHOP", f"{site.url} {credential}")
    for server in (site, other_site):
        server.pages["/api"] = api()
        read(f"{server.url}/api")
    assert (site.requests[0][1][header], other_site.requests[0][1][header]) == (value, None)


@pytest.mark.parametrize(
    ("entry", "sent"), [("machine 127.0.0.1", BASIC), ("machine other", None), ("default", None)]
)
def test_netrc_serves_only_the_host_it_names(site, read, tmp_path, entry, sent):
    (tmp_path / "netrc").write_text(f"{entry} login me password s3cret\n")
    site.pages["/api"] = api()
    read(f"{site.url}/api")
    assert site.requests[0][1]["Authorization"] == sent
