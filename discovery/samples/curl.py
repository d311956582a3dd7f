"""Samples as curl commands. A description's text reaches neither the shell nor curl's options."""

import json
import re
import shlex
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from msgspec.structs import replace

from discovery.printing import printable
from discovery.samples.envelope import document
from discovery.samples.json_body import json_value
from discovery.samples.selection import WILDCARD, Part, select
from indexer.model import Binding, Field, Message, Service
from indexer.trees import fields_of

_UNKNOWN_HOST = "https://example.com"
_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_NOT_IN_A_TOKEN = re.compile(r"[^\w.$\[\]-]", re.ASCII)
_PLACEHOLDER = re.compile(r"\{!?([^{}]*?)[+/]?\}|\(([^()]*)\)")

_Option = tuple[str, ...]


def soap_command(service: Service, binding: Binding, envelope: str) -> str:
    action = binding.action.replace("\\", "\\\\").replace('"', '\\"')
    if binding.protocol == "soap11":
        headers = [_header("Content-Type", "text/xml; charset=utf-8")]
        headers.append(_header("SOAPAction", f'"{action}"'))
    else:
        parameter = f'; action="{action}"' if action else ""
        headers = [_header("Content-Type", f"application/soap+xml; charset=utf-8{parameter}")]
    return _command("POST", _address(service, binding), [*headers, ("--data-raw", envelope)])


def http_command(service: Service, request: Message, binding: Binding) -> str:
    fields = [
        member
        for member in _placed(service, request, binding)
        if (member.required or member.place in ("body", "form")) and member.name != WILDCARD
    ]
    parts = select(service.types, fields)

    def pairs(place: str) -> list[tuple[str, str]]:
        return [pair for part in parts if part.field.place == place for pair in _pairs(part)]

    options = [_header(name, value) for name, value in pairs("header")]
    if cookies := pairs("cookie"):
        options.append(_header("Cookie", "; ".join(urlencode([pair]) for pair in cookies)))
    if body := next((part for part in parts if part.field.place == "body"), None):
        options += _body(service, body, request.media_type)
    else:
        options += _form([part for part in parts if part.field.place == "form"], request.media_type)
    url = _url(_address(service, binding), binding.path, dict(pairs("path")), pairs("query"))
    return _command(binding.method or "GET", url, options)


def _placed(service: Service, request: Message, binding: Binding) -> Iterator[Field]:
    """WSDL 2.0 sends one element: as the body, or spread over the path and the query."""
    in_path = {match[1] for match in _PLACEHOLDER.finditer(binding.path)}
    has_body = binding.method not in ("GET", "DELETE")
    for member in request.fields:
        if member.place != "element":
            yield member
            continue
        for inner in fields_of(service.types, member.type):
            if inner.name in in_path:
                yield replace(inner, place="path", required=True)
            elif not has_body:
                yield replace(inner, place="query")
        if has_body:
            yield replace(member, place="body")


def _address(service: Service, binding: Binding) -> str:
    """The binding's own endpoint if it has one, and a stand-in host if that names none."""
    usable = [endpoint for endpoint in service.endpoints if endpoint.protocol == binding.protocol]
    usable.sort(key=lambda endpoint: endpoint.binding != binding.name)
    address = usable[0].address if usable else ""
    if address.startswith("//"):
        return f"https:{address}"
    if _ADDRESS.match(address):
        return address
    return _UNKNOWN_HOST + (address if address.startswith("/") else "")


def _url(address: str, path: str, values: dict[str, str], query: list[tuple[str, str]]) -> str:
    def fill(match: re.Match[str]) -> str:
        value = values.get(match[1] or match[2])
        return match[0] if value is None else quote(value, safe="")

    path = _PLACEHOLDER.sub(fill, path.partition("#")[0])
    if path and not path.startswith("?"):
        path, address = path.removeprefix("/"), address.rstrip("/") + "/"
    url = address + path
    return f"{url}{'&' if '?' in url else '?'}{urlencode(query)}" if query else url


def _pairs(part: Part) -> list[tuple[str, str]]:
    value = json_value(part)
    if part.field.choice and isinstance(value, dict):
        return [(name, _text(inner)) for name, inner in value.items()]
    return [(part.field.name, _text(v)) for v in (value if isinstance(value, list) else [value])]


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _body(service: Service, body: Part, media_type: str) -> list[_Option]:
    is_wsdl = service.format.startswith("wsdl")
    if not media_type or "*" in media_type:
        media_type = "application/xml" if is_wsdl else "application/json"
    if "json" in media_type:
        data = ("--data-raw", json.dumps(json_value(body), indent=2, ensure_ascii=False))
    elif "xml" in media_type and body.type.kind != "simple":
        root = body.field if is_wsdl else replace(body.field, name=body.type.name or "body")
        tree = Part(root, body.type, body.lineage, body.children)
        data = ("--data-raw", document(service.types, tree))
    elif _is_file(body) or not media_type.startswith("text/"):
        data = ("--data-binary", "@FILE")
    else:
        data = ("--data-raw", _text(json_value(body)))
    return [_header("Content-Type", media_type), data]


def _form(parts: list[Part], media_type: str) -> list[_Option]:
    options: list[_Option] = []
    if not media_type.startswith("multipart/") and not any(map(_is_file, parts)):
        encoded = urlencode([pair for part in parts for pair in _pairs(part)])
        return [("--data-raw", encoded)] if encoded else []
    for part in parts:
        if _is_file(part):
            options.append(("--form", f"{_token(part.field.name)}=@FILE"))
        else:
            options += [("--form-string", f"{_token(name)}={text}") for name, text in _pairs(part)]
    return options


def _is_file(part: Part) -> bool:
    return part.type.primitive == "file" or ("format", "binary") in part.type.facets


def _header(name: str, value: str) -> _Option:
    return "--header", f"{_token(name)}: {' '.join(value.split())}"


def _token(name: str) -> str:
    return _NOT_IN_A_TOKEN.sub("_", name)


def _command(method: str, url: str, options: list[_Option]) -> str:
    verb = {"GET": (), "HEAD": ("--head",)}.get(method, ("--request", _token(method)))
    if method == "GET" and any(option[0] != "--header" for option in options):
        verb = ("--request", "GET")
    # Brackets and braces are encoded, or curl would expand them into many requests.
    lines = [("curl", *verb, quote(url, safe="%/:?&=@+,;!*()$~")), *options]
    return printable(" \\\n  ".join(map(shlex.join, lines)), keep_lines=True)
