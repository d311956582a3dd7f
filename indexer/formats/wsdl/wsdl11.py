"""WSDL 1.1 operations, each listed once however many port types and bindings repeat it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from indexer.formats.wsdl.annotations import documentation, joined
from indexer.formats.wsdl.description import Definition, Description, spelled
from indexer.formats.wsdl.document import Element, QName, child, children
from indexer.formats.wsdl.messages import Messages
from indexer.formats.wsdl.offers import Offer, protocol_of
from indexer.formats.wsdl.wsdl11_bindings import BoundOperation, bound_operations
from indexer.formats.wsdl.xsd import TypeTable
from indexer.model import Message, Operation


class _Declaration(Struct):
    """An operation as one port type declares it or, failing that, as its bindings do."""

    name: str
    port_type: str
    abstract: Definition | None
    label: str
    """The name of its input, by which bindings tell overloads apart."""
    overload: int
    bound: list[BoundOperation] = field(default_factory=list)


def operations(description: Description, types: TypeTable, offer: Offer) -> list[Operation]:
    messages = Messages(description, types)
    found: list[Operation] = []
    positions: dict[object, int] = {}
    # SOAP goes first: its messages are the fuller ones, and plain HTTP only adds a protocol.
    for name in sorted(offer.interfaces, key=lambda name: _is_plain_http(name, offer)):
        is_plain_http = _is_plain_http(name, offer)
        added: dict[object, int] = {}
        for declared in _declarations(description, name, list(offer.interfaces[name])):
            names = [(declared.name, declared.label), (declared.name, declared.overload)]
            twins = [positions[key] for key in names if key in positions] if is_plain_http else []
            if twins:
                found[twins[0]] = _merged(found[twins[0]], declared)
                continue
            operation = _operation(declared, messages)
            if len(offer.interfaces) == 1:
                found.append(operation)
                continue
            signature = (operation.name, _body(operation.input), _body(operation.output))
            if signature in positions:
                found[positions[signature]] = _merged(found[positions[signature]], declared)
            else:
                added.update(dict.fromkeys([signature, *names], len(found)))
                found.append(operation)
        for key, position in added.items():
            positions.setdefault(key, position)
    return found


def _is_plain_http(port_type: QName, offer: Offer) -> bool:
    if bindings := offer.interfaces[port_type]:
        return all(protocol_of(binding.node) == "http" for binding in bindings)
    return port_type[1].endswith(("HttpGet", "HttpPost"))


def _declarations(
    description: Description, name: QName, bindings: list[Definition]
) -> Iterator[_Declaration]:
    port_type = description.exact("interface", name)
    by_name: dict[str, list[_Declaration]] = defaultdict(list)
    by_label: dict[tuple[str, str], _Declaration] = {}

    def declare(title: str, label: str, abstract: Definition | None) -> _Declaration:
        declared = _Declaration(title, name[1], abstract, label, len(by_name[title]))
        by_name[title].append(declared)
        # Overloads that share a label can only be told apart by their order.
        by_label[title, label if (title, label) not in by_label else f"{label} "] = declared
        return declared

    if port_type is None:
        message = (
            f"The port type {spelled(name)} is not defined. Its operations were taken from the "
            "binding, and their messages matched by name."
        )
        description.report("missing port type", message, "gap")
    else:
        for node in children(port_type.node, "operation"):
            declare(description.checked_name(node), _label(node), Definition(node, port_type.scope))
    for binding in sorted(bindings, key=lambda each: "soap" not in protocol_of(each.node)):
        seen: dict[str, int] = defaultdict(int)
        for bound in bound_operations(binding):
            title, label = (
                description.checked_name(bound.node),
                bound.input.label if bound.input else "",
            )
            namesakes, overload = by_name[title], seen[title]
            seen[title] += 1
            if label and (title, label) in by_label and (title, f"{label} ") not in by_label:
                by_label[title, label].bound.append(bound)
            elif overload < len(namesakes):
                namesakes[overload].bound.append(bound)
            else:
                declare(title, label, None).bound.append(bound)
                if port_type is not None:
                    message = f"The binding {binding.name} has {title}, which its port type lacks."
                    description.report("undeclared operation", message, "gap")
    for namesakes in by_name.values():
        yield from namesakes


def _label(operation: Element) -> str:
    node = child(operation, "input")
    return "" if node is None else node.get("name", "")


def _operation(declared: _Declaration, messages: Messages) -> Operation:
    bound = next(iter(declared.bound), None)
    if declared.abstract is not None:
        request, response, faults = messages.declared(declared.abstract, bound)
        node, scope = declared.abstract.node, declared.abstract.scope
    else:
        node, scope = declared.bound[0].node, declared.bound[0].scope
        request, response, faults = messages.inferred(declared.port_type, declared.bound[0])
    return Operation(
        declared.name,
        # Always with the input's name, so that adding an overload changes no other key.
        key=f"{declared.name}({request.name if request else ''})",
        documentation=_documentation(declared),
        groups=(declared.port_type,),
        input=request,
        output=response,
        faults=faults,
        bindings=tuple([bound.binding for bound in declared.bound]),
        concepts=scope.concepts(node),
    )


def _documentation(declared: _Declaration) -> str:
    own = documentation(declared.abstract.node) if declared.abstract else ""
    others = [bound.documentation for bound in declared.bound if bound.documentation]
    return joined([own, *others]) if others else own


def _body(message: Message | None) -> object:
    return message and tuple(member for member in message.fields if member.place != "header")


def _merged(operation: Operation, declared: _Declaration) -> Operation:
    text = _documentation(declared)
    return replace(
        operation,
        documentation=joined(
            [operation.documentation, "" if text in operation.documentation else text]
        ),
        groups=tuple(dict.fromkeys((*operation.groups, declared.port_type))),
        bindings=operation.bindings + tuple(bound.binding for bound in declared.bound),
    )
