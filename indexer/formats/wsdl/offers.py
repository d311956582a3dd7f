"""Decides how many services a description holds, and which interfaces and bindings each has."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from indexer.formats import namespaces
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import (
    Element,
    QName,
    children,
    extension_attribute,
    role,
    split_tag,
)
from indexer.model import Endpoint, Protocol

# ASP.NET repeats an interface once for each protocol, under these suffixes.
PROTOCOL_SUFFIX = re.compile(r"(?:Soap(?:12)?|HttpGet|HttpPost)$")
_PROTOCOLS: dict[str, Protocol] = {"soap11": "soap11", "soap12": "soap12", "http": "http"}


@dataclass(slots=True)
class Offer:
    """The parts of a description that make up one service."""

    services: list[Definition] = field(default_factory=list)
    ports: list[Element] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    interfaces: dict[QName, dict[Definition, None]] = field(default_factory=dict)
    """The bindings of each interface, whether or not the interface is defined."""

    def add(self, interface: QName, *bindings: Definition) -> None:
        self.interfaces.setdefault(interface, {}).update(dict.fromkeys(bindings))


def offers(description: Description) -> list[Offer]:
    home = description.wsdls if description.outline.only_imports else description.wsdls[:1]
    found = _declared_offers(description, home)
    if found and not any(offer.interfaces for offer in found):
        home = description.wsdls
    _add_unoffered(description, {scope.document.path for scope in home}, found)
    return found


def protocol_of(binding: Element) -> Protocol:
    if role(binding.tag) == "binding" and binding.get("type", "").startswith(("http:", "https:")):
        technology = namespaces.canonical(binding.get("type"))  # WSDL 2.0
        if technology == namespaces.WSDL20_SOAP:
            return "soap11" if extension_attribute(binding, "wsoap:version") == "1.1" else "soap12"
        return "http" if technology == namespaces.WSDL20_HTTP else "other"
    for node in binding:
        extension, _, name = role(node.tag).partition(":")
        if name in ("binding", "address") and extension in _PROTOCOLS:
            return _PROTOCOLS[extension]
    return "other"


def _declared_offers(description: Description, home: list[Scope]) -> list[Offer]:
    """One offer for each set of `service` elements that expose the same interfaces."""
    merged: dict[object, Offer] = {}
    for scope in home:
        for node in children(scope.document.root, "service"):
            offer = _offer(description, Definition(node, scope))
            same = merged.setdefault(frozenset(map(_stem, offer.interfaces)) or node, offer)
            if same is not offer:
                same.services += offer.services
                same.ports += offer.ports
                same.endpoints += offer.endpoints
                for interface, bindings in offer.interfaces.items():
                    same.add(interface, *bindings)
    return list(merged.values())


def _offer(description: Description, service: Definition) -> Offer:
    node, scope = service.node, service.scope
    offer = Offer([service], children(node, "port", "endpoint"))
    stated = _interface_of(description, service)
    if stated:
        offer.add(stated)
    for port in offer.ports:
        name = scope.qname(port, port.get("binding", ""))
        binding = description.require("binding", name)
        if binding and (interface := stated or _interface_of(description, binding)):
            offer.add(interface, binding)
        protocol = protocol_of(binding.node) if binding else "other"
        protocol = protocol_of(port) if protocol == "other" else protocol
        if address := _address(port):
            offer.endpoints.append(Endpoint(address, protocol, port.get("name", ""), name[1]))
    return offer


def _add_unoffered(description: Description, home: set[str], found: list[Offer]) -> None:
    """Find a place for the interfaces and bindings that no `service` element mentions."""
    used = {b for offer in found for bindings in offer.interfaces.values() for b in bindings}
    offered = {name for offer in found for name in offer.interfaces}
    by_stem = defaultdict(list)
    for offer in found:
        for stem in set(map(_stem, offer.interfaces)):
            by_stem[stem].append(offer)
    spare = found[0] if len(found) == 1 else Offer()

    def place(name: QName, definition: Definition, *bindings: Definition) -> None:
        is_home = definition.scope.document.path in home or name in spare.interfaces
        for offer in by_stem.get(_stem(name)) or ([spare] if is_home else []):
            offer.add(name, *bindings)

    for interface in description.all("interface"):
        if (own_name := (interface.scope.namespace, interface.name)) not in offered:
            place(own_name, interface)
    for binding in description.all("binding"):
        if binding not in used and (name := _interface_of(description, binding)):
            place(name, binding, binding)
    if spare.interfaces and not spare.services:
        found.append(spare)


def _interface_of(description: Description, owner: Definition) -> QName | None:
    """The interface that a binding or a WSDL 2.0 service names, under its true name."""
    node, scope = owner.node, owner.scope
    is_version_2 = role(scope.document.root.tag) == "description"
    text = node.get("interface") if is_version_2 else node.get("type")
    if not text:
        lacks_type = not is_version_2 and role(node.tag) == "binding"
        return (scope.namespace, owner.name) if lacks_type else None
    name = scope.qname(node, text)
    interface = description.find("interface", name)
    return (interface.scope.namespace, interface.name) if interface else name


def _stem(interface: QName) -> QName:
    return interface[0], PROTOCOL_SUFFIX.sub("", interface[1])


def _address(port: Element) -> str:
    locations = (
        node.get("location") for node in port if split_tag(node.tag)[1].endswith("address")
    )
    return (port.get("address") or next(filter(None, locations), "")).strip()
