"""The API's OpenAPI description, made from the types that its views declare."""

import inspect
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec
from flask import Response

from web.api.endpoints import Endpoint, Error

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_PATH_PART = re.compile(r"<(?:int:)?(\w+)>")
_BINARY = {"type": "string", "format": "binary"}
_UPLOAD = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
_FAILURES = {
    "400": "The request cannot be used as it is.",
    "401": "The server has a token, and it was not given.",
    "404": "Nothing goes by that id.",
    "413": "The request is too large.",
    "503": "The index cannot be read.",
}


def describe(endpoints: Sequence[Endpoint], base: str) -> Json:
    kinds = [Error, *(e.hints[role] for e in endpoints for role in _json_roles(e))]
    found, components = msgspec.json.schema_components(kinds, ref_template=_REFERENCE)
    schemas = iter(found)
    error = _json(next(schemas))
    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        own = {role: next(schemas) for role in _json_roles(endpoint)}
        path = "/api" + _PATH_PART.sub(r"{\1}", endpoint.rule)
        paths.setdefault(path, {})[endpoint.method.lower()] = _operation(endpoint, own)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Web service discovery",
            "version": version("web-service-discovery"),
            "description": "Search a catalogue of WSDL and OpenAPI descriptions. It is read-only.",
        },
        "servers": [{"url": base or "/"}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "responses": {
                status: {"description": text, "content": error}
                for status, text in _FAILURES.items()
            },
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _json_roles(endpoint: Endpoint) -> list[str]:
    return [r for r in ("body", "return") if endpoint.hints.get(r, Response) is not Response]


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _operation(endpoint: Endpoint, schemas: dict[str, Json]) -> Json:
    summary, _, details = (inspect.getdoc(endpoint.view) or "").partition("\n\n")
    download = {"application/octet-stream": {"schema": _BINARY}}
    answer = _json(schemas["return"]) if "return" in schemas else download
    operation = {
        "operationId": endpoint.view.__name__,
        "summary": summary,
        "description": details or summary,
        "parameters": _parameters(endpoint),
        "responses": {
            "200": {"description": summary, "content": answer},
            "414": {"description": "The address is too long."},
            **{status: {"$ref": f"#/components/responses/{status}"} for status in _FAILURES},
        },
    }
    if "body" in schemas:
        operation["requestBody"] = {"required": True, "content": _json(schemas["body"])}
    if "upload" in endpoint.hints:
        form = {"multipart/form-data": {"schema": _UPLOAD}}
        operation["requestBody"] = {"required": True, "content": form}
    return operation


def _parameters(endpoint: Endpoint) -> list[Json]:
    schemas = {
        (name, "path"): msgspec.json.schema(endpoint.hints[name])
        for name in _PATH_PART.findall(endpoint.rule)
    }
    if kind := endpoint.hints.get("query"):
        properties = msgspec.json.schema_components([kind])[1][kind.__name__]["properties"]
        schemas |= {(name, "query"): schema for name, schema in properties.items()}
    return [
        {
            "name": name,
            "in": place,
            "required": place == "path",
            **({"allowEmptyValue": True} if place == "query" else {}),
            "description": schema.pop("description"),
            "schema": schema,
        }
        for (name, place), schema in schemas.items()
    ]
