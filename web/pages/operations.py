"""The operations that one view of a service shows, and their messages as trees."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from discovery.details import ServiceDetails
from discovery.samples import SampleRequest, sample_request
from indexer.model import Message, Operation, Service
from indexer.trees import Node, expand
from web.pages.paging import Page, Start
from web.parameters import MAX_QUERY_LENGTH, Value

_PAGE_SIZE = 20
_FIELDS, _FIELDS_WHEN_CHOSEN = 60, 600
_FAULT_SHARE = 6
_OUTLINED = 4


class OperationParameters(Struct, frozen=True):
    operation: Value = ""
    """The id of the one to open on."""
    filter: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)] = ""
    offset: Start = 0


class Tree(NamedTuple):
    message: Message
    nodes: list[Node]

    @property
    def outline(self) -> str:
        """The names of its values, looking inside a lone wrapper."""
        nodes: Sequence[Node] = [node for node in self.nodes if node.field.place != "header"]
        while len(nodes) == 1 and nodes[0].children and nodes[0].type.kind == "record":
            nodes = nodes[0].children
        names = [node.field.name for node in nodes]
        return ", ".join([*names[:_OUTLINED], "\u2026"] if len(names) > _OUTLINED else names)


class OperationView(NamedTuple):
    id: str
    operation: Operation
    chosen: bool
    input: Tree | None
    output: Tree | None
    faults: list[Tree]
    sample: SampleRequest | None


def operations_page(
    details: ServiceDetails, asked: OperationParameters
) -> tuple[Page[int], list[OperationView]]:
    service, ids = details.model, details.operation_ids
    kept = _matching(service, asked.filter)
    chosen = next((at for at, row in enumerate(kept) if ids[row] == asked.operation), None)
    page = Page(kept, asked.offset if chosen is None else chosen, _PAGE_SIZE)
    return page, [
        _view(service, ids[row], service.operations[row], ids[row] == asked.operation)
        for row in page.items
    ]


def _matching(service: Service, typed: str) -> list[int]:
    """Operations that hold every word anywhere, those with the most in a short name first."""
    words = set(typed.casefold().split())
    if not words:
        return list(range(len(service.operations)))
    texts = (
        f"{each.name} {each.identifier} {each.summary} {each.documentation}".casefold()
        for each in service.operations
    )
    kept = [row for row, text in enumerate(texts) if all(word in text for word in words)]

    def distance(row: int) -> tuple[int, int]:
        name = service.operations[row].name.casefold()
        return sum(word not in name for word in words), len(name)

    return sorted(kept, key=distance)


def _view(service: Service, key: str, operation: Operation, chosen: bool) -> OperationView:
    budget = _FIELDS_WHEN_CHOSEN if chosen else _FIELDS

    def tree(message: Message, fields: int) -> Tree:
        return Tree(message, expand(service.types, message, max_fields=fields))

    return OperationView(
        key,
        operation,
        chosen,
        tree(operation.input, budget) if operation.input else None,
        tree(operation.output, budget) if operation.output else None,
        [tree(fault, budget // _FAULT_SHARE) for fault in operation.faults],
        sample_request(service, operation),
    )
