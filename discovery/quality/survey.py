"""The facts about one interface that both its metrics and its antipatterns rest on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from discovery.quality.type_graph import Extent, TypeGraph
from discovery.quality.wording import says_nothing_new
from indexer.model import Field, Message, Operation, Problem, Service, Type

# What toolkits and hurried authors put where a name belongs.
_PLACEHOLDER = re.compile(
    r"(?:arg|param|parameter|in|input|out|var|string|str|int|long|double|boolean|obj|p)_?\d{1,2}"
    r"|arg|param",
    re.IGNORECASE,
)
_PLACEHOLDER_OPERATION = re.compile(
    r"(?:operation|method|function|op|test|newoperation)_?\d*|foo|do_?(?:it|work|stuff|something)"
    r"|process|execute|handle|invoke|.",
    re.IGNORECASE,
)
_FEWEST_FIELDS = 3


class Survey:
    """Each fact is worked out when first wanted, in time linear in the size of the model."""

    def __init__(self, service: Service, problems: Sequence[Problem] = ()) -> None:
        self.service = service
        self.operations = service.operations
        self.types = service.types
        self.is_rest = service.format in ("swagger2", "openapi3")
        self.gaps = [problem.message for problem in problems if problem.severity == "gap"]

    @cached_property
    def graph(self) -> TypeGraph:
        return TypeGraph(self.types)

    @cached_property
    def messages(self) -> list[Message]:
        return [message for operation in self.operations for message in exchanged(operation)]

    @cached_property
    def extents(self) -> list[Extent]:
        """One for each of `messages`."""
        return [self.graph.extent(message.fields) for message in self.messages]

    @cached_property
    def fields(self) -> list[Field]:
        """Every part of an input or output, and every field that a type declares."""
        parts = [part for message in self.messages for part in message.fields]
        return parts + [member for kind in self.types for member in kind.fields]

    @cached_property
    def wrappers(self) -> set[int]:
        """The types that only hold a SOAP call's parameters."""
        return {
            message.fields[0].type
            for operation in self.operations
            for message in exchanged(operation)
            if self._is_wrapped(operation, message)
        }

    def parameters(self, message: Message | None) -> Sequence[Field]:
        """A message's values as a caller sees them: unwrapped, and without SOAP headers."""
        body = [member for member in message.fields if member.place != "header"] if message else []
        if len(body) == 1 and body[0].type in self.wrappers:
            return self.types[body[0].type].fields
        return body

    @cached_property
    def undocumented(self) -> list[Operation]:
        return [operation for operation in self.operations if says_nothing_new(operation)]

    @cached_property
    def encoded(self) -> list[Operation]:
        return [operation for operation in self.operations if is_encoded(operation)]

    @cached_property
    def wildcards(self) -> list[str]:
        """Where a value may be anything."""
        untyped = {at for at, kind in enumerate(self.types) if kind.kind == "any"}
        if not untyped:
            return []
        places = (
            f"{owner}: {'any element' if member.name == '*' else member.name}"
            for owner, members in self._owners()
            for member in members
            if member.type in untyped
        )
        return list(dict.fromkeys(places))

    @cached_property
    def poor_names(self) -> list[str]:
        found = []
        for operation in self.operations:
            if not self.is_rest and _PLACEHOLDER_OPERATION.fullmatch(operation.name):
                found.append(f"operation {operation.name}")
            names = [member.name for member in self.parameters(operation.input)]
            if placeholders := list(filter(_PLACEHOLDER.fullmatch, names)):
                found.append(f"{operation.name} takes {', '.join(placeholders[:6])}")
        return found

    @cached_property
    def equal_types(self) -> list[list[Type]]:
        """Groups of differently named records that have the same fields."""
        groups: dict[object, dict[str, Type]] = defaultdict(dict)
        for at, kind in enumerate(self.types):
            if kind.name and len(kind.fields) >= _FEWEST_FIELDS and at not in self.wrappers:
                shape = frozenset(map(self._signature, kind.fields)), kind.bases
                groups[shape][kind.name] = kind
        return [list(group.values()) for group in groups.values() if len(group) > 1]

    def _signature(self, member: Field) -> object:
        kind = self.types[member.type]
        is_plain = kind.kind == "simple" and not (kind.name and kind.values)
        shape = (kind.primitive, kind.values) if is_plain else member.type
        return member.name, shape, member.required, member.repeated

    def _is_wrapped(self, operation: Operation, message: Message) -> bool:
        body = [member for member in message.fields if member.place != "header"]
        return (
            not self.is_rest
            and len(body) == 1
            and self.types[body[0].type].kind == "record"
            and not any(binding.style.startswith("rpc") for binding in operation.bindings)
        )

    def _owners(self) -> Iterator[tuple[str, Sequence[Field]]]:
        """Each message and type, by a name that a reader can find in the description."""
        used_as = {member.type: member.name for member in reversed(self.fields)}
        for operation in self.operations:
            for message in exchanged(operation):
                yield operation.name, message.fields
        for at, kind in enumerate(self.types):
            yield kind.name or used_as.get(at, "a fault"), kind.fields


def exchanged(operation: Operation) -> list[Message]:
    """The input and the output, where there is one."""
    return [message for message in (operation.input, operation.output) if message is not None]


def is_encoded(operation: Operation) -> bool:
    return any(binding.style.endswith("/encoded") for binding in operation.bindings)
