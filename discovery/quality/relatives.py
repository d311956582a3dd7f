"""What a service has in common with others in the catalogue."""

from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from discovery.quality.providers import provider_of
from discovery.quality.symptoms import Evidence
from indexer.store import Generation

_FEW_OPERATIONS = 2
_FEWEST_FRAGMENTS = 3
_FEWEST_FIELDS = 3
# One or two shared types are mostly the provider's licence and error records.
_FEWEST_SHARED = 3

_Shape = tuple[str, tuple[str, ...]]
"""A record's name and those of its fields."""


class ServiceLink(Struct, frozen=True):
    id: str
    root: str
    source: str
    service: str


class Relative(ServiceLink, frozen=True):
    relation: str
    """How it compares with the service that it is listed under."""


def family_heads(generation: Generation) -> list[int]:
    """For each service, the row of the first of its copies and versions."""
    return generation.array("families").tolist()


class Relatives:
    """Families of copies and versions are those that search folds together."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._records = generation.services
        self._heads = family_heads(generation)
        self._operations: dict[int, frozenset[str]] = {}
        self._fragments: dict[str, dict[int, Evidence]] = {}

    @cached_property
    def families(self) -> dict[int, list[int]]:
        """The rows of each family of two or more, by its first."""
        members = defaultdict(list)
        for row, head in enumerate(self._heads):
            members[head].append(row)
        return {head: rows for head, rows in members.items() if len(rows) > 1}

    def family_of(self, row: int) -> list[int]:
        return self.families.get(self._heads[row], [row])

    def identity(self, row: int) -> tuple[str, str, str, str]:
        """The fields of a `ServiceLink`."""
        record = self._records[row]
        return record.id, record.root, record.source, record.name

    def compared(self, other: int, row: int) -> Relative:
        return Relative(*self.identity(other), self._relation(other, row))

    def fragmentation(self, row: int) -> Evidence | None:
        """Whether the service is one of several tiny ones of a provider that share their types."""
        if not (provider := self._provider_if_tiny(row)):
            return None
        if provider not in self._fragments:
            self._fragments[provider] = self._find_fragments(provider)
        return self._fragments[provider].get(self._heads[row])

    def _relation(self, other: int, row: int) -> str:
        one, two = self._records[other], self._records[row]
        if one.fingerprint == two.fingerprint:
            return "an identical interface"
        theirs, ours = self._operation_names(other), self._operation_names(row)
        parts = ["the same operations"]
        if theirs != ours:
            parts = [f"{len(theirs & ours):,} of {len(theirs | ours):,} operations in common"]
        if one.version != two.version and one.version:
            parts.append(f"version {one.version}")
        if one.addresses and two.addresses:
            is_shared = not set(one.addresses).isdisjoint(two.addresses)
            parts.append("the same address" if is_shared else "another address")
        return ", ".join(parts)

    def _operation_names(self, row: int) -> frozenset[str]:
        if row not in self._operations:
            operations = self._generation.service(row).operations
            self._operations[row] = frozenset(operation.name for operation in operations)
        return self._operations[row]

    def _provider_if_tiny(self, row: int) -> str:
        record = self._records[row]
        is_tiny = 0 < record.operations <= _FEW_OPERATIONS
        return provider_of(record) if is_tiny else ""

    @cached_property
    def _tiny_by_provider(self) -> dict[str, dict[int, int]]:
        """One row for each family, by the family's first."""
        providers: dict[str, dict[int, int]] = defaultdict(dict)
        for row, head in enumerate(self._heads):
            if provider := self._provider_if_tiny(row):
                providers[provider].setdefault(head, row)
        return providers

    def _find_fragments(self, provider: str) -> dict[int, Evidence]:
        tiny = self._tiny_by_provider[provider]
        if len(tiny) < _FEWEST_FRAGMENTS:
            return {}
        shapes = {head: self._shapes(row) for head, row in tiny.items()}
        users = defaultdict(list)
        for head, held in shapes.items():
            for shape in held:
                users[shape].append(self._records[tiny[head]].name)
        found = {}
        for head, held in shapes.items():
            shared = sorted(shape for shape in held if len(users[shape]) >= _FEWEST_FRAGMENTS)
            if len(shared) >= _FEWEST_SHARED and 2 * len(shared) >= len(held):
                found[head] = Evidence(
                    f"It has at most two operations, and shares {len(shared):,} of its "
                    f"{len(held):,} record types with other services as small from {provider}.",
                    [
                        f"{shape[0]}: {len(users[shape]):,} services, such as "
                        + ", ".join(users[shape][:3])
                        for shape in shared
                    ],
                )
        return found

    def _shapes(self, row: int) -> set[_Shape]:
        return {
            (kind.name, tuple(member.name for member in kind.fields))
            for kind in self._generation.service(row).types
            if kind.name and len(kind.fields) >= _FEWEST_FIELDS
        }
