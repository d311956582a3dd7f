"""Builds values from YAML's event stream.

PyYAML's own loaders recurse, which crashes the C one on deep input, and they either turn `1.10`
and `NO` into other things or ignore merge keys. Here every scalar but null stays text.
"""

from dataclasses import dataclass
from typing import Any

import yaml

from indexer.formats.openapi.values import Object, UnreadableError, mapping, too_deep
from indexer.limits import MEGABYTE, Limits

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset(("", "~", "null"))
_VALUE_BYTES = 32
"""What any value counts for, beside its text, when measuring what aliases expand to."""


@dataclass(slots=True)
class _Collection:
    """A list, or a mapping's keys and values in turn, whose end has not been reached."""

    items: list[Any]
    anchor: str | None = None
    size_before: int = 0
    height: int = 0


def load_yaml(content: bytes, limits: Limits) -> Any:
    """The first document that is not empty."""
    try:
        return _Builder(limits).build(_Parser(content))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if "nesting depth" in str(error.problem):  # libyaml looks ahead, and has its own limit.
            raise too_deep(limits.max_nesting, mark.line + 1 if mark else None) from error
        where = f" at column {mark.column + 1}" if mark else ""
        message = f"The YAML is malformed{where}: {error.problem}."
        raise UnreadableError("malformed YAML", message, mark.line + 1 if mark else None) from error
    except yaml.reader.ReaderError as error:
        message = f"The YAML is malformed: {error.reason}."
        line = content.count(b"\n", 0, error.position) + 1
        raise UnreadableError("malformed YAML", message, line) from error
    except UnicodeDecodeError as error:
        raise UnreadableError("malformed YAML", "A YAML tag is not valid UTF-8.") from error


class _Builder:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._open = [_Collection([])]
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """Each anchor's value, expanded size and height."""
        self._aliased_size = 0

    def build(self, parser: Any) -> Any:
        items = documents = self._open[0].items
        size = 0
        for event in iter(parser.get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                written = event.value
                items.append(None if written in _NULLS and not event.style else written)
                size += _VALUE_BYTES + len(written)
                if event.anchor:
                    self._anchors[event.anchor] = items[-1], _VALUE_BYTES + len(written), 0
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(self._open) > self._limits.max_nesting:
                    raise too_deep(self._limits.max_nesting, event.start_mark.line + 1)
                items = []
                self._open.append(_Collection(items, event.anchor, size))
                size += _VALUE_BYTES
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                items = self._close(
                    _pair_up(items) if kind is yaml.MappingEndEvent else items, size
                )
            elif kind is yaml.AliasEvent:
                size += self._add_alias(event.anchor, event.start_mark.line + 1)
            elif kind is yaml.DocumentEndEvent and documents[-1] is not None:
                return _sole(documents[-1], parser)
        return None

    def _close(self, value: Any, size: int) -> list[Any]:
        closed = self._open.pop()
        if closed.anchor:
            self._anchors[closed.anchor] = value, size - closed.size_before, closed.height + 1
        return self._add(value, closed.height + 1)

    def _add(self, value: Any, height: int) -> list[Any]:
        parent = self._open[-1]
        parent.items.append(value)
        if height > parent.height:
            parent.height = height
        return parent.items

    def _add_alias(self, anchor: str, line: int) -> int:
        if anchor not in self._anchors:
            message = f"The alias *{anchor} comes before its anchor's value is complete."
            raise UnreadableError("malformed YAML", message, line)
        value, size, height = self._anchors[anchor]
        self._aliased_size += size
        if self._aliased_size > self._limits.max_file_mb * MEGABYTE:
            message = (
                f"Aliases expand the file by more than {self._limits.max_file_mb:,} MB. "
                "If that is intended, raise --max-file-mb."
            )
            raise UnreadableError("alias expansion", message, line)
        if len(self._open) - 1 + height > self._limits.max_nesting:
            raise too_deep(self._limits.max_nesting, line)
        self._add(value, height)
        return size


def _sole(document: Any, parser: Any) -> Any:
    """Refuses a description that another follows, which would otherwise be lost in silence."""
    if mapping(document).keys() & {"openapi", "swagger"}:
        for event in iter(parser.get_event, None):
            if isinstance(event, yaml.CollectionStartEvent):
                message = "A second YAML document starts here. Save each in a file of its own."
                line = event.start_mark.line + 1 if event.start_mark else None
                raise UnreadableError("several documents", message, line)
    return document


def _pair_up(items: list[Any]) -> Object:
    pairs: Object = {}
    inherited: Object = {}
    alternating = iter(items)
    for key, value in zip(alternating, alternating, strict=True):
        if type(key) is not str:
            if key is None:
                pairs["null"] = value
        elif key == "<<":
            for source in reversed(value) if type(value) is list else (value,):
                inherited.update(mapping(source))
        elif key in pairs and type(value) is dict:
            # A path written twice, once for each method, is a common slip in long files.
            pairs[key] = mapping(pairs[key]) | value
        else:
            pairs[key] = value
    return inherited | pairs if inherited else pairs
