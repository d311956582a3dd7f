"""Turns a WSDL bundle into services."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from indexer.formats.contract import Bundle, Parsed
from indexer.formats.wsdl import wsdl11, wsdl20
from indexer.formats.wsdl.annotations import declared_qos, documentation, joined
from indexer.formats.wsdl.description import Description, Scope
from indexer.formats.wsdl.document import RefusedError, children
from indexer.formats.wsdl.offers import Offer, offers
from indexer.formats.wsdl.recognition import inline_schemas
from indexer.formats.wsdl.substitutes import Substitutes
from indexer.formats.wsdl.xsd import TypeTable
from indexer.limits import Limits
from indexer.model import FormatName, Operation, Problem, Service

_OPERATIONS: dict[FormatName, Callable[[Description, TypeTable, Offer], list[Operation]]] = {
    "wsdl11": wsdl11.operations,
    "wsdl20": wsdl20.operations,
}
_NO_SERVICE = Problem("no service", "It defines no service, interface or binding.")


class _Shared(NamedTuple):
    """What is worked out once for all of a description's services."""

    substitutes: Substitutes
    file_prose: dict[Scope, str]
    schema_prose: str
    qos: dict[str, str]


def parse(bundle: Bundle, limits: Limits) -> Parsed:
    version: FormatName = "wsdl20" if bundle.outline.kind == "wsdl20" else "wsdl11"
    try:
        description = Description(bundle, limits)
        found = offers(description)
        if not found and any(problem.severity == "gap" for problem in bundle.plan.problems):
            found = [Offer()]  # its operations may be in the file that is missing
        shared = _shared(description)
        services = [_service(description, shared, offer, version) for offer in found]
    except RefusedError as refusal:
        return Parsed("failed", problems=(refusal.problem,))
    if not services:
        return Parsed("support", problems=(_NO_SERVICE, *description.problems))
    names = _numbered([service.name for service in services])
    named = (replace(service, name=name) for service, name in zip(services, names, strict=True))
    return Parsed("indexed", tuple(named), description.problems)


def _shared(description: Description) -> _Shared:
    root = description.wsdls[0].document.root
    return _Shared(
        Substitutes(description),
        {scope: documentation(scope.document.root) for scope in description.wsdls},
        documentation(*children(root, "types", "import"), *inline_schemas(root)),
        dict(declared_qos(root)),
    )


def _service(
    description: Description, shared: _Shared, offer: Offer, version: FormatName
) -> Service:
    types = TypeTable(description, shared.substitutes)
    operations = _OPERATIONS[version](description, types, offer)
    keys = _numbered([operation.key for operation in operations])
    home = description.wsdls[0]
    interfaces = [i for name in offer.interfaces if (i := description.exact("interface", name))]
    bindings = [binding for bound in offer.interfaces.values() for binding in bound]
    service_nodes = [service.node for service in offer.services]
    name = _name(description, offer)
    if not operations:
        description.report("no operations", f"The service {name} has no operation.", "warning")
    texts = [
        *map(documentation, service_nodes),
        shared.file_prose[home],
        *(documentation(part.node) for part in interfaces + bindings),
        *(shared.file_prose.get(interface.scope, "") for interface in interfaces),
        documentation(*offer.ports),
        shared.schema_prose,
    ]
    return Service(
        name,
        version,
        joined(texts),
        home.namespace,
        endpoints=tuple(dict.fromkeys(offer.endpoints)),
        operations=tuple(
            operation if operation.key == key else replace(operation, key=key)
            for operation, key in zip(operations, keys, strict=True)
        ),
        types=types.finish(),
        interface_only=not offer.services or not bindings,
        concepts=tuple(
            dict.fromkeys(
                concept
                for part in offer.services + interfaces
                for concept in part.scope.concepts(part.node)
            )
        ),
        declared_qos=tuple((shared.qos | dict(declared_qos(*service_nodes))).items()),
    )


def _name(description: Description, offer: Offer) -> str:
    nodes = [service.node for service in offer.services] + [description.wsdls[0].document.root]
    names = [*map(description.checked_name, nodes), *(name for _, name in offer.interfaces)]
    file_name = posixpath.basename(description.path.partition("?")[0].rstrip("/"))
    return next(filter(None, names), posixpath.splitext(file_name)[0])


def _numbered(names: list[str]) -> list[str]:
    """The names, with a number after each repeat."""
    counts: dict[str, int] = defaultdict(int)
    unique = []
    for name in names:
        counts[name] += 1
        unique.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return unique
