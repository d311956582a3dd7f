"""WSDL 1.1 messages, with each part in the place that the binding gives it."""

from msgspec.structs import replace

from indexer.formats.wsdl.annotations import documentation, joined
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import Element, children, role
from indexer.formats.wsdl.offers import PROTOCOL_SUFFIX
from indexer.formats.wsdl.simple_types import ANY
from indexer.formats.wsdl.wsdl11_bindings import SOAP_BODY, SOAP_HEADER, BoundOperation, extensions
from indexer.formats.wsdl.xsd import TypeTable
from indexer.model import Field, Message, Place

Exchange = tuple[Message | None, Message | None, tuple[Message, ...]]
"""Input, output and faults."""

# How ASP.NET, Axis, WCF, JAX-RPC and JAX-WS name an operation's messages.
_CONVENTIONS = {
    "input": (
        "{label}{protocol}In",
        "{label}",
        "{operation}{protocol}In",
        "{operation}Request",
        "{port_type}_{operation}_InputMessage",
        "{port_type}_{operation}",
        "{operation}",
    ),
    "output": (
        "{label}{protocol}Out",
        "{label}",
        "{operation}{protocol}Out",
        "{operation}Response",
        "{port_type}_{operation}_OutputMessage",
        "{port_type}_{operation}Response",
    ),
    "fault": ("{label}",),
}


class Messages:
    def __init__(self, description: Description, types: TypeTable) -> None:
        self._description = description
        self._types = types
        self._parts: dict[Definition, dict[str, Field]] = {}
        self._headers: dict[tuple[Definition, str], Field | None] = {}

    def declared(self, operation: Definition, bound: BoundOperation | None) -> Exchange:
        """The messages that an operation of a port type names."""
        request = response = None
        faults = []
        for node in operation.node:
            kind = role(node.tag)
            if kind not in _CONVENTIONS:
                continue
            name = operation.scope.qname(node, node.get("message", ""))
            found = self._description.require("message", name)
            if kind == "input":
                request = self._message(found, name[1], node, bound, bound and bound.input)
            elif kind == "output":
                response = self._message(found, name[1], node, bound, bound and bound.output)
            else:
                fault = self._message(found, name[1], node, None, None)
                faults.append(replace(fault, name=node.get("name") or fault.name))
        return request, response, tuple(faults)

    def inferred(self, port_type: str, bound: BoundOperation) -> Exchange:
        """The messages of an operation that only a binding mentions, found by their names."""
        suffix = PROTOCOL_SUFFIX.search(port_type)
        words = {
            "operation": bound.node.get("name", ""),
            "port_type": port_type,
            "protocol": suffix[0] if suffix else "Soap",
        }

        def infer(node: Element) -> Message:
            label = node.get("name", "")
            for convention in _CONVENTIONS[role(node.tag)]:
                name = convention.format(label=label, **words)
                if found := self._description.exact("message", (bound.scope.namespace, name)):
                    return self._message(found, name, node, bound, node)
            return self._message(None, label, node, bound, node)

        return (
            None if bound.input is None else infer(bound.input),
            None if bound.output is None else infer(bound.output),
            tuple(map(infer, children(bound.node, "fault"))),
        )

    def _message(
        self,
        definition: Definition | None,
        name: str,
        use: Element,
        bound: BoundOperation | None,
        direction: Element | None,
    ) -> Message:
        parts = self._parts_of(definition) if definition else {}
        documented = [use, definition.node] if definition else [use]
        fields, media_type = tuple(parts.values()), ""
        if bound is not None and direction is not None:
            documented.append(direction)
            if bound.binding.protocol == "http":
                fields, media_type = _in_http(fields, direction, bound)
            else:
                fields = self._in_soap(definition, parts, direction, bound.scope)
        return Message(name, fields, documentation(*documented), media_type, definition is not None)

    def _parts_of(self, message: Definition) -> dict[str, Field]:
        if message not in self._parts:
            nodes = children(message.node, "part")
            self._types.check_width(len(nodes), message.node)
            parts = self._parts[message] = {}
            for node in nodes:
                name = self._description.checked_name(node)
                unique = f"{name} {len(parts)}" if name in parts else name
                parts[unique] = self._part(name, node, message.scope)
        return self._parts[message]

    def _part(self, name: str, node: Element, scope: Scope) -> Field:
        element, type_name = node.get("element"), node.get("type")
        reference = scope.qname(node, element or type_name or "")
        is_element = self._description.exact("element", reference) is not None
        is_type = self._description.exact("type", reference) is not None
        if (element or type_name) and is_element != is_type and is_element != bool(element):
            message = f"The part {name} confuses an element with a type; {reference[1]} was used."
            self._description.report("mismatched part", message, "warning")
            element, type_name = type_name, element
        if element:
            part = self._types.global_field("element", reference)
        elif type_name:
            part = Field(name, self._types.type_named(reference))
        else:
            part = Field(name, self._types.position(ANY))
        if len(node) or scope.document.is_annotated:
            text = joined([documentation(node), part.documentation])
            return replace(part, documentation=text, concepts=scope.concepts(node) + part.concepts)
        return part

    def _in_soap(
        self, message: Definition | None, parts: dict[str, Field], direction: Element, scope: Scope
    ) -> tuple[Field, ...]:
        """Body parts, then attachments, then headers."""
        body, attachments, headers = dict(parts), [], []
        chosen = None
        for node in extensions(direction):
            kind = role(node.tag)
            if kind in SOAP_BODY:
                chosen = node.get("parts")
            elif kind in SOAP_HEADER:
                name = scope.qname(node, node.get("message", ""))
                holder, part = self._description.require("message", name), node.get("part", "")
                if holder and (header := self._header(holder, part)):
                    headers.append(header)
                if holder == message:
                    body.pop(part, None)
            elif kind == "mime:content" and (attached := body.pop(node.get("part", ""), None)):
                attachments.append(replace(attached, place="body"))
        if chosen is not None and set(chosen.split()) <= parts.keys():
            body = {name: body[name] for name in chosen.split() if name in body}
        return (*body.values(), *attachments, *headers)

    def _header(self, message: Definition, part: str) -> Field | None:
        if (message, part) not in self._headers:
            found = self._parts_of(message).get(part)
            if found is None:
                self._description.report_undefined("part", ("", f"{part} of {message.name}"))
            self._headers[message, part] = found and replace(found, place="header")
        return self._headers[message, part]


def _in_http(
    fields: tuple[Field, ...], direction: Element, bound: BoundOperation
) -> tuple[tuple[Field, ...], str]:
    encodings = {role(node.tag): node for node in direction}
    content = encodings.get("mime:content")
    media_type = "" if content is None else content.get("type", "")
    place: Place
    if "mime:mimeXml" in encodings:
        place, media_type = "body", "text/xml"
    elif "http:urlReplacement" in encodings:
        place = "path"
    elif role(direction.tag) != "input" or (media_type and "urlencoded" not in media_type):
        place = "body"
    else:
        place = "query" if bound.binding.method in ("GET", "DELETE") else "form"
    return tuple(replace(member, place=place) for member in fields), media_type
