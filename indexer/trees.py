"""Bounded walks over a service's types, which may be recursive or expand without end."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from indexer.model import Field, Message, Type


@dataclass(slots=True)
class Node:
    """A field in an expanded tree."""

    field: Field
    type: Type
    children: Sequence["Node"] = ()
    stopped: Literal["repeat", "depth", "budget"] | None = None
    """Why the field's own fields are left out, wholly or in part."""


def fields_of(types: Sequence[Type], position: int) -> tuple[Field, ...]:
    """A type's inherited fields, then its own."""
    if not types[position].bases:
        return types[position].fields
    lineage = {position: None}
    pending = [position]
    while pending:
        bases = [base for base in reversed(types[pending.pop()].bases) if base not in lineage]
        lineage.update(dict.fromkeys(bases))
        pending.extend(bases)
    return tuple(member for owner in reversed(lineage) for member in types[owner].fields)


def walk(types: Sequence[Type], message: Message | None) -> Iterator[tuple[int, Field]]:
    """Yield a message's fields with their depth, shallowest first, opening each type once."""
    pending = deque([(0, message.fields if message else ())])
    opened: set[int] = set()
    while pending:
        depth, members = pending.popleft()
        for member in members:
            yield depth, member
            if member.type not in opened:
                opened.add(member.type)
                pending.append((depth + 1, fields_of(types, member.type)))


def expand(
    types: Sequence[Type], message: Message, *, max_depth: int = 8, max_fields: int = 400
) -> list[Node]:
    """A message as a tree for display. Levels fill in turn, so the budget cuts the deepest."""
    roots = [Node(member, types[member.type]) for member in message.fields]
    pending: deque[tuple[Node, tuple[int, ...]]] = deque((root, ()) for root in roots)
    budget = max_fields
    while pending:
        node, ancestors = pending.popleft()
        members = fields_of(types, node.field.type)
        if not members:
            continue
        if node.field.type in ancestors:
            node.stopped = "repeat"
        elif len(ancestors) + 1 >= max_depth:
            node.stopped = "depth"
        else:
            node.children = [Node(member, types[member.type]) for member in members[:budget]]
            node.stopped = "budget" if len(members) > budget else None
            budget -= len(node.children)
            pending.extend((child, (*ancestors, node.field.type)) for child in node.children)
    return roots
