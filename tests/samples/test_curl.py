"""Commands are run by a real shell and curl, against a server that the test starts."""

import json
import shlex
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import jsonschema
import pytest

from discovery.samples import sample_request
from tests.support.descriptions import MESSAGES, read_one, wsdl

AWKWARD = "it's $(touch made) `touch made` \"; touch made"


@pytest.fixture
def server(tmp_path):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    received = []

    class Recorder(BaseHTTPRequestHandler):
        def record(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            received.append(
                SimpleNamespace(
                    method=self.command, path=self.path, headers=self.headers, body=body
                )
            )
            self.send_response_only(204)
            self.end_headers()

        do_GET = do_POST = do_PUT = record  # noqa: N815

    def run(command):
        assert address in command.splitlines()[0]
        subprocess.run(f"{command} --noproxy '*' -sS", shell=True, check=True, cwd=tmp_path)
        assert not list(tmp_path.iterdir())
        [request] = received
        return request

    with HTTPServer(("127.0.0.1", 0), Recorder) as httpd:
        address = f"http://127.0.0.1:{httpd.server_port}"
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield SimpleNamespace(address=address, run=run)
        httpd.shutdown()


def sample(text):
    [service] = read_one(text).services
    return sample_request(service, service.operations[0])


def rest(operation, *, path="/tea", method="post", address="https://shop.example", **extra):
    described = {"servers": [{"url": address}], "paths": {path: {method: operation}}}
    return sample(json.dumps({"openapi": "3.1.0"} | described | extra))


def sending(schema, media_type="application/json"):
    return {"requestBody": {"content": {media_type: {"schema": schema}}}}


def parameter(name, place, required=True, **schema):
    return {"name": name, "in": place, "required": required, "schema": {"type": "string"} | schema}


def test_a_soap_command_posts_the_envelope(server):
    text = wsdl().replace("https://shop.example", server.address)
    request = sample(text.replace("urn:order", "it's $(touch made)"))
    received = server.run(request.curl)
    assert (received.method, received.path, received.body) == ("POST", "/soap", request.text)
    assert received.headers["SOAPAction"] == '"it\'s $(touch made)"'


def test_parameters_arrive_in_their_places_as_text(server):
    parameters = [
        parameter("id", "path", example="a/b c"),
        parameter("q", "query", enum=["x&y=[1-3]"]),
        parameter("page", "query", required=False),
        parameter("X-Note", "header", example=AWKWARD + "\r\nX-Extra: 1"),
        parameter("@notes", "header"),
        parameter("session", "cookie"),
    ]
    operation = {"parameters": parameters} | sending({"enum": ["@" + AWKWARD]}, "text/plain")
    command = rest(operation, path="/tea/{id}/{a,b}", method="put", address=server.address).text
    received = server.run(command)
    assert received.method == "PUT"
    assert received.path == "/tea/a%2Fb%20c/%7Ba,b%7D?q=x%26y%3D%5B1-3%5D"
    assert received.headers["X-Note"] == AWKWARD + " X-Extra: 1"
    assert (received.headers["Cookie"], received.body) == ("session=string", "@" + AWKWARD)


@pytest.mark.parametrize(
    ("media_type", "expected"),
    [
        ("application/x-www-form-urlencoded", "note=%40notes"),
        ("multipart/form-data", "\r\n@notes\r\n"),
    ],
)
def test_a_form_value_is_never_read_as_a_file_name(server, media_type, expected):
    operation = sending({"properties": {"note": {"enum": ["@notes"]}}}, media_type)
    received = server.run(rest(operation, address=server.address).text)
    assert received.headers["Content-Type"].startswith(media_type)
    assert expected in received.body


@pytest.mark.parametrize(
    ("verb", "path", "body"), [("GET", "/soap/Order?n=1", ""), ("POST", "/soap/Order", "n=1")]
)
def test_a_wsdl_http_binding(server, verb, path, body):
    binding = f"""<binding name="ShopSoap" type="tns:Shop"><http:binding verb="{verb}"/>
        <operation name="Order"><http:operation location="/Order"/>
        <input><http:urlEncoded/></input></operation></binding>"""
    messages = MESSAGES.replace('"parameters" element="tns:Order"', '"n" type="xs:int"')
    text = wsdl(messages=messages, binding=binding).replace("https://shop.example", server.address)
    received = server.run(sample(text).text)
    assert (received.method, received.path, received.body) == (verb, path, body)


@pytest.mark.parametrize("address", ["--output=x", "file:///notes", "/v1"])
def test_an_address_that_names_no_web_host_gets_a_stand_in(address):
    words = shlex.split(rest({}, method="get", address=address).text)
    assert len(words) == 2
    assert words[1].startswith("https://example.com/")


def test_a_json_body_satisfies_its_schema():
    node = {"$ref": "#/components/schemas/Node"}
    properties = {
        "id": {"type": "string", "format": "uuid"},
        "code": {"type": "string", "pattern": "^[A-Z]{3}-\\d+$"},
        "count": {"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5, "example": 20},
        "step": {"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5},
        "size": {"type": "integer", "enum": [3, 4]},
        "label": {"type": ["string", "null"], "enum": ["007"]},
        "sure": {"type": "boolean"},
        "tags": {"type": "array", "minItems": 2, "items": {"type": "string", "maxLength": 3}},
        "either": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
        "pay": {"oneOf": [{"properties": {n: {"type": "string"}}, "required": [n]} for n in "ab"]},
        "tree": {
            "allOf": [node, {"properties": {"top": {"type": "boolean"}}, "required": ["top"]}]
        },
    }
    members = {"children": {"type": "array", "items": node}, "parent": node}
    components = {"schemas": {"Node": {"properties": members, "required": ["children"]}}}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    sent = json.loads(shlex.split(rest(sending(schema), components=components).text)[-1])
    checker = jsonschema.FormatChecker()
    jsonschema.validate(sent, schema | {"components": components}, format_checker=checker)


def test_a_webhook_has_no_sample():
    assert sample(json.dumps({"openapi": "3.1.0", "webhooks": {"sold": {"post": {}}}})) is None
