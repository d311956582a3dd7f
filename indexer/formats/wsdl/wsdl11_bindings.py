"""What a WSDL 1.1 binding says about each operation (WSDL 1.1, sections 3 to 5)."""

from collections.abc import Iterator

from msgspec import Struct, field

from indexer.formats.wsdl.annotations import documentation
from indexer.formats.wsdl.description import Definition, Scope
from indexer.formats.wsdl.document import Element, QName, child, children, role
from indexer.formats.wsdl.offers import protocol_of
from indexer.model import Binding, Place, Protocol


class Direction(Struct):
    """How an operation's input or output travels."""

    label: str
    documentation: str = ""
    body: dict[str, str] = field(default_factory=dict)
    """The attributes of `soap:body`."""
    headers: list[tuple[QName, str]] = field(default_factory=list)
    """The message and part of each SOAP header."""
    attachments: list[str] = field(default_factory=list)
    http_place: Place | None = None
    """Where a plain HTTP binding puts every part."""
    media_type: str = ""


class BoundOperation(Struct):
    node: Element
    scope: Scope
    binding: Binding
    documentation: str
    input: Direction | None
    output: Direction | None


def bound_operations(definition: Definition) -> Iterator[BoundOperation]:
    protocol, name, scope = protocol_of(definition.node), definition.name, definition.scope
    details = child(definition.node, "soap11:binding", "soap12:binding", "http:binding")
    defaults = {} if details is None else dict(details.items())
    method = defaults.get("verb", "").upper()
    for node in children(definition.node, "operation"):
        directions, settings, text = {}, dict(defaults), ""
        for part in node:
            kind = role(part.tag)
            if kind in ("input", "output"):
                is_http = protocol == "http"
                directions[kind] = _over_http(part, method) if is_http else _over_soap(part, scope)
            elif kind == "documentation":
                text = text or documentation(node)
            elif kind.endswith(":operation"):
                settings.update(part.items())
        request, response = directions.get("input"), directions.get("output")
        if protocol in ("soap11", "soap12"):
            binding = _soap_binding(protocol, name, settings, request or response)
        else:
            binding = Binding(protocol, name, method=method, path=settings.get("location", ""))
        yield BoundOperation(node, scope, binding, text, request, response)


def _soap_binding(
    protocol: Protocol, name: str, settings: dict[str, str], first: Direction | None
) -> Binding:
    body = first.body if first else {}
    style = f"{settings.get('style') or 'document'}/{body.get('use') or 'literal'}".lower()
    namespace = body.get("namespace", "").strip()
    return Binding(protocol, name, style, settings.get("soapAction", ""), namespace=namespace)


def _over_soap(parent: Element, scope: Scope) -> Direction:
    direction = Direction(parent.get("name", ""))
    nodes = list(parent)
    for node in nodes:
        kind = role(node.tag)
        if kind in ("soap11:body", "soap12:body"):
            direction.body = dict(node.items())
        elif kind in ("soap11:header", "soap12:header"):
            message = scope.qname(node, node.get("message", ""))
            direction.headers.append((message, node.get("part", "")))
        elif kind in ("mime:multipartRelated", "mime:part"):
            nodes.extend(node)
        elif kind == "mime:content":
            direction.attachments.append(node.get("part", ""))
        elif kind == "documentation":
            direction.documentation = direction.documentation or documentation(parent)
    return direction


def _over_http(parent: Element, method: str) -> Direction:
    encodings = {role(node.tag): node for node in parent}
    content = encodings.get("mime:content")
    media_type = "" if content is None else content.get("type", "")
    place: Place
    if "mime:mimeXml" in encodings:
        place, media_type = "body", "text/xml"
    elif "http:urlReplacement" in encodings:
        place = "path"
    elif role(parent.tag) == "output" or (media_type and "urlencoded" not in media_type):
        place = "body"
    else:
        place = "query" if method in ("GET", "DELETE") else "form"
    label = parent.get("name", "")
    return Direction(label, documentation(parent), http_place=place, media_type=media_type)
