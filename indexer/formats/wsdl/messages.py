"""WSDL 1.1 messages, with each part in the place that the binding gives it."""

from msgspec.structs import replace

from indexer.formats.wsdl.annotations import documentation, joined
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import Element, QName, children, role
from indexer.formats.wsdl.offers import PROTOCOL_SUFFIX
from indexer.formats.wsdl.simple_types import ANY
from indexer.formats.wsdl.wsdl11_bindings import BoundOperation, Direction
from indexer.formats.wsdl.xsd import TypeTable
from indexer.model import Field, Message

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
        self._messages: dict[Definition, tuple[dict[str, Field], str]] = {}
        self._headers: dict[tuple[QName, str], tuple[Definition | None, Field | None]] = {}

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
            text = documentation(node) if len(node) else ""
            if kind == "input":
                request = self._message(found, name[1], text, bound.input if bound else None)
            elif kind == "output":
                response = self._message(found, name[1], text, bound.output if bound else None)
            else:
                fault = self._message(found, name[1], text, None)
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

        def infer(kind: str, label: str, use: Direction | None) -> Message:
            for convention in _CONVENTIONS[kind]:
                name = convention.format(label=label, **words)
                if found := self._description.exact("message", (bound.scope.namespace, name)):
                    return self._message(found, name, "", use)
            return self._message(None, label, "", use)

        faults = children(bound.node, "fault")
        return (
            infer("input", bound.input.label, bound.input) if bound.input else None,
            infer("output", bound.output.label, bound.output) if bound.output else None,
            tuple([infer("fault", node.get("name", ""), None) for node in faults]),
        )

    def _message(
        self, definition: Definition | None, name: str, text: str, use: Direction | None
    ) -> Message:
        parts, own_text = self._read(definition) if definition else ({}, "")
        media_type = ""
        if use is None:
            fields = tuple(parts.values())
        elif use.http_place:
            fields = tuple(replace(part, place=use.http_place) for part in parts.values())
            media_type = use.media_type
        else:
            fields = self._in_soap(definition, parts, use)
        texts = (text, own_text, use.documentation if use else "")
        text = joined(texts) if any(texts) else ""
        return Message(name, fields, text, media_type, definition is not None)

    def _read(self, message: Definition) -> tuple[dict[str, Field], str]:
        """A message's parts by name, and its documentation."""
        if known := self._messages.get(message):
            self._description.count_copies(len(known[0]))
            return known
        parts: dict[str, Field] = {}
        text = ""
        for node in message.node:
            if role(node.tag) == "part":
                name = self._description.checked_name(node)
                unique = f"{name} {len(parts)}" if name in parts else name
                parts[unique] = self._part(name, node, message.scope)
            else:
                text = text or documentation(message.node)
        self._description.check_width(len(parts), message.node)
        known = self._messages[message] = parts, text
        return known

    def _part(self, name: str, node: Element, scope: Scope) -> Field:
        part = self._part_content(name, node, scope)
        if len(node) or scope.document.is_annotated:
            text = joined([documentation(node), part.documentation])
            return replace(part, documentation=text, concepts=scope.concepts(node) + part.concepts)
        return part

    def _part_content(self, name: str, node: Element, scope: Scope) -> Field:
        stated, other = ("element", "type") if node.get("element") else ("type", "element")
        if not (text := node.get(stated)):
            return Field(name, self._types.position(ANY))
        reference = scope.qname(node, text)
        found = self._description.exact(stated, reference)
        if found is None and (found := self._description.exact(other, reference)):
            message = f"The part {name} gives the {other} {reference[1]} as its {stated}."
            self._description.report("mismatched part", message, "warning")
            stated = other
        if stated == "type":
            return Field(name, self._types.type_named(reference))
        if found is None:
            return self._types.global_field("element", reference)
        return self._types.top_level(found, "element")

    def _in_soap(
        self, message: Definition | None, parts: dict[str, Field], use: Direction
    ) -> tuple[Field, ...]:
        """Body parts, then attachments, then headers."""
        body, others = dict(parts), []
        for name in use.attachments:
            if attached := body.pop(name, None):
                others.append(replace(attached, place="body"))
        for key in use.headers:
            if key not in self._headers:
                self._headers[key] = self._header(*key)
            holder, header = self._headers[key]
            if header:
                others.append(header)
            if holder == message:
                body.pop(key[1], None)
        if "parts" in use.body and set(chosen := use.body["parts"].split()) <= parts.keys():
            body = {name: body[name] for name in chosen if name in body}
        return (*body.values(), *others)

    def _header(self, name: QName, part: str) -> tuple[Definition | None, Field | None]:
        message = self._description.require("message", name)
        found = message and self._read(message)[0].get(part)
        if message and not found:
            self._description.report_undefined("part", ("", f"{part} of {message.name}"))
        return message, replace(found, place="header") if found else None
