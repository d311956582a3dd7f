"""A view's signature says what it takes and gives, both to Flask and to the OpenAPI description."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct

from discovery import DiscoveryError
from web.parameters import parameter_shapes, read_parameters, read_upload

View = TypeVar("View", bound=Callable[..., Any])


class Error(Struct):
    """Why a request was not answered."""

    status: int
    message: str


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Endpoint:
    """A view may take a Struct as `query`, JSON as `body`, an `upload`, and parts of its path."""

    method: str
    rule: str
    view: Callable[..., Any]
    hints: dict[str, Any]

    def answer(self, **arguments: Any) -> Response:
        if "query" in self.hints:
            arguments["query"] = _read_query(self.hints["query"])
        if "body" in self.hints:
            arguments["body"] = _read_body(self.hints["body"])
        if "upload" in self.hints:
            arguments["upload"] = Upload(*read_upload(request))
        result = self.view(**arguments)
        return result if isinstance(result, Response) else json_response(result)


class Api(Blueprint):
    """A blueprint that remembers its endpoints."""

    def __init__(self) -> None:
        super().__init__("api", __name__, url_prefix="/api")
        self.endpoints: list[Endpoint] = []

    def offer(self, method: str, rule: str) -> Callable[[View], View]:
        def register(view: View) -> View:
            endpoint = Endpoint(method, rule, view, get_type_hints(view, include_extras=True))
            self.endpoints.append(endpoint)
            self.add_url_rule(rule, view.__name__, endpoint.answer, methods=[method])
            return view

        return register


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, content_type="application/json")


def render_error(status: int, message: str) -> Response:
    return json_response(Error(status, message), status)


def _read_query(kind: type[Struct]) -> Struct:
    known, given = parameter_shapes(kind), request.args
    # Ignoring a misspelt filter would give a program wrong results.
    if unknown := given.keys() - known.keys():
        raise DiscoveryError(
            f"There is no parameter {min(unknown)[:60]!r}. Use {', '.join(known)}."
        )
    return read_parameters(given, kind)


def _read_body(kind: Any) -> Any:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DiscoveryError(f"The request's JSON cannot be used: {error}.") from error
