"""The operations that `discovery.wsdl` describes."""

import threading
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from flask import Blueprint, Response, request, url_for
from lxml import etree
from werkzeug.datastructures import MultiDict

from discovery import DiscoveryError
from web.context import current_catalog
from web.parameters import read_search
from web.soap.envelopes import NAMESPACE, XML_TYPE, Element, FaultError, fault, read_call, reply

blueprint = Blueprint("soap", __name__)

_SEARCH_PARAMETERS = {"function": "q", "qosClass": "class", "threshold": "where"}
# A schema keeps the errors of its last validation.
_validating = threading.Lock()


@blueprint.get("/soap")
def wsdl() -> Response:
    definitions = _definitions()
    for address in definitions.iterfind(".//{*}port/{*}address"):
        address.set("location", url_for(".call", _external=True))
    content = etree.tostring(definitions, xml_declaration=True, encoding="utf-8")
    return Response(content, content_type=XML_TYPE)


@blueprint.post("/soap")
def call() -> Response:
    try:
        element = read_call(request.get_data(), request.mimetype_params.get("charset"))
        name = _validated_name(element)
    except FaultError as error:
        return fault(*error.args)
    given = MultiDict((etree.QName(child).localname, child.text or "") for child in element)
    return reply(f"{name}Response", _OPERATIONS[name](given))


def _classify(given: "MultiDict[str, str]") -> dict[str, Any]:
    rating = current_catalog().qos.classify({name: _double(text) for name, text in given.items()})
    return {
        "qosClass": rating.qos_class,
        "score": rating.score,
        "classifier": rating.classifier,
        "restsOn": rating.rests_on,
        "heldBackBy": rating.held_back_by,
        "treeStep": rating.tree_path,
        "note": rating.notes,
    }


def _discover(given: "MultiDict[str, str]") -> dict[str, Any]:
    named: MultiDict[str, str] = MultiDict()
    for name, text in given.items(multi=True):
        if name in _SEARCH_PARAMETERS:
            named.add(_SEARCH_PARAMETERS[name], text)
    numbers = {"limit": int(given.get("limit", 10)), "offset": int(given.get("offset", 0))}
    search = read_search(named, qos_weight=_double(given.get("qosWeight", "0")), **numbers)
    catalog = current_catalog()
    answer, generation = catalog.search(search.q, **search.options()), catalog.snapshot.generation
    rows = generation.rows_by_id  # A build may have removed a service since the search.
    services = [
        {
            "id": hit.service_id,
            "name": hit.service,
            "summary": hit.summary,
            "operation": hit.operation,
            "relevance": hit.score,
            "weak": hit.weak,
            "qosClass": hit.qos_class,
            "endpoint": list(generation.services[rows[hit.service_id]].addresses),
            "description": url_for("api.original", service_id=hit.service_id, _external=True),
        }
        for hit in answer.results
        if hit.service_id in rows
    ]
    return {
        "matches": answer.matches,
        "more": answer.more,
        "repaired": answer.repaired,
        "note": answer.notes,
        "service": services,
    }


_OPERATIONS: dict[str, Callable[["MultiDict[str, str]"], dict[str, Any]]] = {
    "ClassifyQos": _classify,
    "DiscoverServices": _discover,
}


def _validated_name(element: Element) -> str:
    name = etree.QName(element)
    if name.namespace != NAMESPACE or name.localname not in _OPERATIONS:
        known = " or ".join(_OPERATIONS)
        raise FaultError("Client", f"There is no operation {name}. Use {known}, in {NAMESPACE}.")
    with _validating:
        try:
            _schema().assertValid(element)
        except etree.DocumentInvalid as error:
            raise FaultError("Client", str(error)) from error
    return name.localname


def _double(text: str) -> float:
    try:
        return float(text)
    except ValueError as error:  # libxml2 lets `1e` pass as an xs:double.
        raise DiscoveryError(f"{text!r} is not a number.") from error


def _definitions() -> Element:
    return etree.fromstring(files(__package__).joinpath("discovery.wsdl").read_bytes())


@cache
def _schema() -> etree.XMLSchema:
    return etree.XMLSchema(_definitions().findall("{*}types/{*}schema")[0])
