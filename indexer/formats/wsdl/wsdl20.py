"""WSDL 2.0 operations (Part 1, sections 2.2 to 2.11; Part 2, sections 5 and 6)."""

from msgspec.structs import replace

from indexer.formats.wsdl.annotations import documentation, joined
from indexer.formats.wsdl.content import WILDCARD
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import Element, child, children, extension_attribute, role
from indexer.formats.wsdl.offers import Offer, protocol_of
from indexer.formats.wsdl.simple_types import ANY
from indexer.formats.wsdl.xsd import TypeTable
from indexer.model import Binding, Field, Message, Operation

_SAFE = "{http://www.w3.org/ns/wsdl-extensions}safe"


def operations(description: Description, types: TypeTable, offer: Offer) -> list[Operation]:
    reader = _Reader(description, types)
    declared: dict[Definition, tuple[str, dict[Definition, None]]] = {}
    for name, bindings in offer.interfaces.items():
        for interface in reader.lineage(description.require("interface", name)):
            for node in children(interface.node, "operation"):
                operation = Definition(node, interface.scope)
                declared.setdefault(operation, (interface.name, {}))[1].update(bindings)
    return [
        reader.operation(operation, interface, list(bindings))
        for operation, (interface, bindings) in declared.items()
    ]


class _Reader:
    def __init__(self, description: Description, types: TypeTable) -> None:
        self._description = description
        self._types = types
        self._faults: dict[str, Definition] = {}
        self._bound: dict[Definition, dict[str, Element]] = {}

    def lineage(self, interface: Definition | None) -> list[Definition]:
        """An interface and all that it extends. Their faults become known by name."""
        family = [interface] if interface else []
        seen = set(family)
        for member in family:
            node, scope = member.node, member.scope
            for fault in children(node, "fault"):
                self._faults.setdefault(fault.get("name", ""), Definition(fault, scope))
            for name in node.get("extends", "").split():
                parent = self._description.require("interface", scope.qname(node, name))
                if parent and parent not in seen:
                    seen.add(parent)
                    family.append(parent)
        return family

    def operation(
        self, definition: Definition, interface: str, bindings: list[Definition]
    ) -> Operation:
        node, scope = definition.node, definition.scope
        name = self._description.checked_name(node)
        details = [(binding, self._details(binding).get(name)) for binding in bindings]
        bound = [Definition(d, binding.scope) for binding, d in details if d is not None]
        return Operation(
            name,
            key=f"{interface}.{name}",
            documentation=documentation(node, *(detail.node for detail in bound)),
            groups=(interface,),
            input=self._direction(definition, "input", bound),
            output=self._direction(definition, "output", bound),
            faults=tuple(self._fault(use, scope) for use in children(node, "infault", "outfault")),
            bindings=tuple(_binding(binding, detail, node) for binding, detail in details),
            concepts=scope.concepts(node),
        )

    def _details(self, binding: Definition) -> dict[str, Element]:
        if binding not in self._bound:
            self._bound[binding] = {
                binding.scope.qname(node, node.get("ref", ""))[1]: node
                for node in children(binding.node, "operation")
            }
        return self._bound[binding]

    def _direction(
        self, operation: Definition, direction: str, bound: list[Definition]
    ) -> Message | None:
        node = child(operation.node, direction)
        if node is None:
            return None
        headers = dict.fromkeys(
            self._header(header, detail.scope)
            for detail in bound
            for use in children(detail.node, direction)
            for header in children(use, "wsoap:header", "whttp:header")
        )
        message = self._message(node, operation.scope)
        return replace(message, fields=(*message.fields, *headers))

    def _message(self, node: Element, scope: Scope) -> Message:
        element = node.get("element", "#other").strip()
        fields: tuple[Field, ...] = ()
        if element == "#any":
            fields = (Field(WILDCARD, self._types.position(ANY)),)
        elif not element.startswith("#"):
            fields = (self._types.global_field("element", scope.qname(node, element)),)
        if concepts := scope.concepts(node):
            fields = tuple(replace(f, concepts=concepts + f.concepts) for f in fields)
        name = node.get("name") or node.get("messageLabel") or role(node.tag)
        return Message(name, fields, documentation(node), known=element != "#other")

    def _fault(self, use: Element, scope: Scope) -> Message:
        name = scope.qname(use, use.get("ref", ""))
        if (fault := self._faults.get(name[1])) is None:
            self._description.report_undefined("fault", name)
            return Message(name[1], known=False)
        message = self._message(fault.node, fault.scope)
        return replace(message, documentation=joined([message.documentation, documentation(use)]))

    def _header(self, node: Element, scope: Scope) -> Field:
        if element := node.get("element"):
            header = self._types.global_field("element", scope.qname(node, element))
        else:
            position = self._types.type_named(scope.qname(node, node.get("type", "")))
            header = Field(node.get("name", ""), position)
        return replace(header, place="header", required=node.get("required") in ("true", "1"))


def _binding(binding: Definition, detail: Element | None, operation: Element) -> Binding:
    def setting(name: str) -> str:
        return "" if detail is None else extension_attribute(detail, name)

    protocol = protocol_of(binding.node)
    if protocol in ("soap11", "soap12"):
        return Binding(protocol, binding.name, "document/literal", setting("wsoap:action"))
    if protocol != "http":
        return Binding(protocol, binding.name)
    method = (
        setting("whttp:method")
        or extension_attribute(binding.node, "whttp:methodDefault")
        or ("GET" if operation.get(_SAFE) in ("true", "1") else "POST")
    )
    return Binding(protocol, binding.name, method=method, path=setting("whttp:location"))
