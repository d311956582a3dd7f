"""What the fields of a service's messages say, less the wrappers that toolkits put round them."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from indexer.model import Field, Message, Type
from indexer.text.names import phrase, unwrapped
from indexer.text.summaries import first_sentences
from indexer.trees import fields_of, walk

# Fields, shallowest first, that speak for an operation.
_OWN_FIELDS = 40
_DOCUMENTED_FIELDS = 6


class MessageWords(NamedTuple):
    """Names as lower-case phrases, without repeats."""

    outer: list[str]
    """Of the values that the message is about."""
    outer_kinds: list[str]
    """Of their types and concepts."""
    inner: list[str]
    """Of the fields within those, and their types."""
    documentation: list[str]
    identifiers: list[str]
    """Every field's name as written."""


class FieldReader:
    """Reads the messages of one service."""

    def __init__(self, types: tuple[Type, ...]) -> None:
        self._types = types
        self._visited: set[int] = set()

    def words(self, message: Message | None, operation: str) -> MessageWords:
        """A wrapper that merely repeats the name of the `operation` is passed over."""
        # Headers carry credentials and tracing, the same for every operation.
        fields = [f for f in message.fields if f.place != "header"] if message else []
        # Optional query parameters mostly page and filter, so they go last.
        fields.sort(key=lambda field: field.place == "query" and not field.required)
        return self._words(tuple(fields), unwrapped(operation))

    def first_reached(self, *messages: Message | None) -> list[Field]:
        """The messages' own fields, and those of every type that no earlier message has reached.

        However deep a field lies, some operation can then be found by it, at a cost that grows
        only with the number of types.
        """
        pending = deque(field for message in messages if message for field in message.fields)
        reached = []
        while pending:
            field = pending.popleft()
            reached.append(field)
            if field.type not in self._visited:
                self._visited.add(field.type)
                pending.extend(fields_of(self._types, field.type))
        return reached

    def _words(self, fields: tuple[Field, ...], operation: str) -> MessageWords:
        words = MessageWords([], [], [], [], [])
        outer_depth = None
        for depth, field in islice(walk(self._types, Message("", fields)), _OWN_FIELDS):
            kind = self._types[field.type]
            words.identifiers.append(field.name)
            text = field.documentation or (kind.documentation if kind.kind != "simple" else "")
            if text and len(words.documentation) < _DOCUMENTED_FIELDS:
                words.documentation.append(first_sentences(text, 120))
            name, kinds = _names(field, kind, operation)
            if not name:
                continue
            outer_depth = depth if outer_depth is None else outer_depth
            (words.outer if depth == outer_depth else words.inner).append(name)
            (words.outer_kinds if depth == outer_depth else words.inner).extend(kinds)
        return MessageWords(*(list(dict.fromkeys(names)) for names in words))


def _names(field: Field, kind: Type, operation: str) -> tuple[str, list[str]]:
    """The best name for a field, and what else its type and concepts call it."""
    name = unwrapped(field.name)
    type_name = "" if kind.origin == "builtin" else unwrapped(kind.name)
    concepts = [phrase(concept) for concept in field.concepts + kind.concepts]
    if not name or name == operation:
        name = type_name if kind.kind == "record" and type_name != operation else ""
    # A concept may spell out a name that was run together: MAXPRICE, MaxPrice.
    if concepts and name.replace(" ", "") in ("", concepts[0].replace(" ", "")):
        name = concepts[0]
    return name, [other for other in (type_name, *concepts) if other and other != name]
