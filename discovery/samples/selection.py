"""Chooses the fields that a sample shows: all that it needs, and a readable share of the rest."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from indexer.model import Field, Type
from indexer.trees import fields_of

WILDCARD = "*"
_ENOUGH_FIELDS = 40
_MAX_FIELDS = 1000
_MAX_DEPTH = 30


class Part(Struct):
    """One value in a sample."""

    field: Field
    type: Type
    lineage: tuple[int, ...]
    """The positions of the types that enclose it, ending with its own."""
    children: list["Part"]

    @property
    def stands_in(self) -> bool:
        """Whether its type replaces the abstract one that the field declares."""
        return self.lineage[-1] != self.field.type


def select(types: Sequence[Type], fields: Iterable[Field]) -> list[Part]:
    """Levels fill in turn, so it is the deepest optional fields that are left out."""
    selector = _Selector(types)
    roots = [selector.part(member, ()) for member in list(fields)[:_MAX_FIELDS]]
    pending, count = deque(roots), len(roots)
    while pending and count < _MAX_FIELDS:
        parent = pending.popleft()
        if len(parent.lineage) >= _MAX_DEPTH or parent.lineage[-1] in parent.lineage[:-1]:
            continue
        for member in selector.members(parent, with_optional=count < _ENOUGH_FIELDS):
            parent.children.append(selector.part(member, parent.lineage))
            if (count := count + 1) == _MAX_FIELDS:
                break
        pending.extend(parent.children)
    return roots


class _Selector:
    def __init__(self, types: Sequence[Type]) -> None:
        self._types = types
        self._heirs: dict[int, int] = {}
        for position, heir in enumerate(types):
            if heir.bases and (heir.bases[0] not in self._heirs or not _has(heir, "abstract")):
                self._heirs[heir.bases[0]] = position

    def part(self, member: Field, enclosing: tuple[int, ...]) -> Part:
        position = member.type
        for _ in range(_MAX_DEPTH):
            if not _has(self._types[position], "abstract"):
                break
            position = self._heirs.get(position, position)
        return Part(member, self._types[position], (*enclosing, position), [])

    def members(self, parent: Part, *, with_optional: bool) -> Iterator[Field]:
        owner = parent.lineage[-1]
        facets = self._facets(owner)
        is_array = parent.type.kind == "array"
        allowance = _ENOUGH_FIELDS if with_optional or is_array else 0
        for member in self._decided(fields_of(self._types, owner), parent, facets):
            if _has(self._types[member.type], "readOnly"):
                continue
            if is_array or not member.required:
                if not allowance or not self._is_fillable(member, parent):
                    continue
                allowance -= 1
            key = "minItems" if is_array else f"minOccurs {member.name}"
            least = next((value for name, value in facets if name == key), "")
            times = int(least[:4]) if least.isdecimal() else 1
            yield from [member] * max(times, 1)

    def _decided(
        self, members: Sequence[Field], parent: Part, facets: list[tuple[str, str]]
    ) -> Iterator[Field]:
        """The members, with one branch of each choice: the first that can be filled in."""
        branches = [value.split() for name, value in facets if name == "together"]
        followers = {name for branch in branches for name in branch[1:]}
        by_leader = {branch[0]: branch for branch in reversed(branches)}
        alternatives = [member for member in members if member.choice]
        alternatives.sort(key=lambda m: (not self._is_fillable(m, parent), m.name in followers))
        leaders = {member.choice: member.name for member in reversed(alternatives)}
        wanted = {choice: set(by_leader.get(name, [name])) for choice, name in leaders.items()}
        for member in members:
            if not member.choice:
                yield member
            elif member.name in wanted[member.choice]:
                wanted[member.choice].remove(member.name)
                yield member

    def _is_fillable(self, member: Field, parent: Part) -> bool:
        part = self.part(member, ())
        is_blank = member.name == WILDCARD or part.type.kind == "unknown"
        return not (is_blank or _has(part.type, "abstract") or part.lineage[-1] in parent.lineage)

    def _facets(self, position: int) -> list[tuple[str, str]]:
        facets = list(self._types[position].facets)
        for _ in range(_MAX_DEPTH):
            if not self._types[position].bases:
                break
            position = self._types[position].bases[0]
            facets += self._types[position].facets
        return facets


def _has(owner: Type, flag: str) -> bool:
    return (flag, "true") in owner.facets
