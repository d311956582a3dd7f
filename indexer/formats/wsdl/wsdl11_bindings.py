"""What a WSDL 1.1 binding says about each operation (WSDL 1.1, sections 3 to 5)."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.formats.wsdl.annotations import joined, prose
from indexer.formats.wsdl.description import Definition, Scope
from indexer.formats.wsdl.document import Element, child, children, role
from indexer.formats.wsdl.offers import protocol_of
from indexer.model import Binding

SOAP_BODY = ("soap11:body", "soap12:body")
SOAP_HEADER = ("soap11:header", "soap12:header")


class BoundOperation(NamedTuple):
    node: Element
    scope: Scope
    binding: Binding
    documentation: str
    input: Element | None
    output: Element | None


def bound_operations(definition: Definition) -> Iterator[BoundOperation]:
    protocol, name = protocol_of(definition.node), definition.name
    details = child(definition.node, "soap11:binding", "soap12:binding", "http:binding")
    defaults = {} if details is None else dict(details.items())
    for node in children(definition.node, "operation"):
        request = response = None
        settings, texts = defaults, []
        for part in node:
            kind = role(part.tag)
            if kind == "input":
                request = part
            elif kind == "output":
                response = part
            elif kind == "documentation":
                texts.append(prose(part))
            elif kind.endswith(":operation"):
                settings = defaults | dict(part.items())
        if protocol in ("soap11", "soap12"):
            body = _body(response if request is None else request)
            style = f"{settings.get('style') or 'document'}/{body.get('use') or 'literal'}"
            action, namespace = settings.get("soapAction", ""), body.get("namespace", "").strip()
            binding = Binding(protocol, name, style.lower(), action, namespace=namespace)
        else:
            method, path = settings.get("verb", "").upper(), settings.get("location", "")
            binding = Binding(protocol, name, method=method, path=path)
        yield BoundOperation(node, definition.scope, binding, joined(texts), request, response)


def extensions(direction: Element) -> list[Element]:
    """The children of a bound input or output, with those inside MIME parts."""
    nodes = list(direction)
    for node in nodes:
        if role(node.tag) in ("mime:multipartRelated", "mime:part"):
            nodes.extend(node)
    return nodes


def _body(direction: Element | None) -> dict[str, str]:
    for node in () if direction is None else extensions(direction):
        if role(node.tag) in SOAP_BODY:
            return dict(node.items())
    return {}
