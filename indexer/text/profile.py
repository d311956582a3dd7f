"""The words and sentences by which a service is found."""

import re
import zlib
from array import array
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from pathlib import PurePosixPath

from indexer.model import Field, Operation, Record, Service
from indexer.text.analysis import name_words, token
from indexer.text.direction import direction_of
from indexer.text.fields import FieldReader, MessageWords
from indexer.text.names import Separator, phrase
from indexer.text.splitting import fold, split, without_addresses
from indexer.text.summaries import first_sentences

# Characters of documentation that go into a sentence, that count in full, and that count at all.
_EMBEDDED, _OPENING, _SEARCHED = 200, 600, 8_000
_FIELDS_EMBEDDED, _OPERATIONS_EMBEDDED, _VALUES_SEARCHED = 3, 12, 50
_PATH_SEGMENTS = 3
_VERSION = re.compile(r"(?:(?:\b|_)[vV]|(?<=[a-z])V)\d+[a-z\d.]*")
_PATH_PARAMETER = re.compile(r"\{[^}]*\}")
_GENERIC_FILE_NAMES = ("openapi", "swagger", "index")


class Zone(IntEnum):
    """Where in a description a word stands."""

    NAME = 0
    DOCUMENTATION = 1
    INPUT = 2
    INNER_INPUT = 3
    OUTPUT = 4
    INNER_OUTPUT = 5
    SERVICE_NAME = 6
    SERVICE_DOCUMENTATION = 7
    DETAIL = 8
    """The documentation of messages and first fields, the whole path, tags and concepts."""
    REMOTE = 9
    """Deep fields, headers, faults, enumerations and the rest of long documentation."""


class Named(IntEnum):
    """What an identifier names."""

    OPERATION = 0
    SERVICE = 1
    FIELD = 2


class Profile(Record, frozen=True):
    """Lists run over the service's units: its operations, or itself alone if it has none."""

    sentence: str
    """For the service as a whole."""
    sentences: list[str]
    names: list[str]
    keys: list[str]
    summaries: list[str]
    words: list[str]
    """The service's vocabulary, as surface forms."""
    terms: list[str]
    """The term of each word."""
    occurrences: bytes
    """int32 positions in `words`: each unit's text, zone after zone."""
    lengths: bytes
    """int32: how many occurrences each zone of each unit has."""
    identifiers: bytes
    """uint32 triples: an `identifier_key`, a unit, and what it names."""
    signatures: bytes
    """uint32 pairs, hashing each unit's name without versions, and that with its fields."""


@lru_cache(maxsize=1 << 16)
def identifier_key(name: str) -> int:
    """The same for a name in any case or spacing."""
    return zlib.crc32(fold("".join(split(name))).encode())


def profile(service: Service, path: str) -> Profile:
    return _Profiler(service, path).profile()


class _Profiler:
    def __init__(self, service: Service, path: str) -> None:
        self._service = service
        self._apart = Separator(service)
        self._title = _title(service, path)
        self._documentation = without_addresses(service.documentation[:_SEARCHED])
        self._fields = FieldReader(service.types)
        self._words: dict[str, int] = {}
        self._numbered: dict[str, array[int]] = {}
        self._occurrences, self._lengths = array("i"), array("i")
        self._identifiers, self._signatures = array("I"), array("I")

    def profile(self) -> Profile:
        operations = self._service.operations or (Operation("", ""),)
        sentences = [self._add(unit, operation) for unit, operation in enumerate(operations)]
        names = dict.fromkeys(_names(op)[0] for op in operations[: 4 * _OPERATIONS_EMBEDDED])
        listed = ", ".join(map(self._apart, list(names)[:_OPERATIONS_EMBEDDED]))
        about = first_sentences(self._documentation, _OPENING // 2)
        return Profile(
            sentence=f"{self._apart(self._title)}. {about} {listed}",
            sentences=sentences,
            names=[op.name for op in operations],
            keys=[op.key for op in operations],
            summaries=[first_sentences(op.summary or op.documentation, 200) for op in operations],
            words=list(self._words),
            terms=[token(word).term for word in self._words],
            occurrences=self._occurrences.tobytes(),
            lengths=self._lengths.tobytes(),
            identifiers=self._identifiers.tobytes(),
            signatures=self._signatures.tobytes(),
        )

    def _add(self, unit: int, operation: Operation) -> str:
        """Record a unit's words, and return its sentence."""
        is_rest = self._service.format in ("swagger2", "openapi3")
        names = _names(operation)
        name, text = self._apart(names[0]), _documentation(operation)
        inputs = self._fields.words(operation.input, operation.identifier or operation.name)
        outputs = self._fields.words(operation.output, operation.identifier or operation.name)
        reached = self._fields.first_reached(operation.input, operation.output, *operation.faults)
        notes = [m.documentation[:_OPENING] for m in (operation.input, operation.output) if m]
        faults = (
            [] if is_rest else [f"{f.name} {f.documentation[:_OPENING]}" for f in operation.faults]
        )
        own = {*inputs.identifiers, *outputs.identifiers}
        # A name such as CityByZip often says more than fields called arg0 and return.
        given, wanted = direction_of(name) or ("", "")
        if not wanted and not outputs.outer and not is_rest:
            wanted = name

        opening, rest = _cut(text, _OPENING)
        about, more_about = _cut(self._documentation, _OPENING // 2)
        concepts = (*operation.concepts, *self._service.concepts)
        tags = (operation.name, *operation.groups) if is_rest else ()
        zones = {
            Zone.NAME: self._both_ways(*names),
            Zone.DOCUMENTATION: [opening],
            Zone.INPUT: [*self._both_ways(*inputs.outer), *inputs.outer_kinds, given],
            Zone.INNER_INPUT: inputs.inner,
            Zone.OUTPUT: [*self._both_ways(*outputs.outer), *outputs.outer_kinds, wanted],
            Zone.INNER_OUTPUT: outputs.inner,
            Zone.SERVICE_NAME: self._both_ways(self._title),
            Zone.SERVICE_DOCUMENTATION: [about],
            Zone.DETAIL: [*inputs.documentation, *outputs.documentation, *notes, *tags, *concepts],
            Zone.REMOTE: [
                rest,
                more_about if unit == 0 else "",
                *faults,
                *self._remote(reached, own),
            ],
        }
        for zone in Zone:
            before = len(self._occurrences)
            for piece in zones[zone]:
                self._occurrences.extend(self._numbers(piece))
            self._lengths.append(len(self._occurrences) - before)

        self._name(unit, Named.OPERATION, (operation.name, operation.identifier))
        self._name(unit, Named.SERVICE, [self._service.name])
        self._name(unit, Named.FIELD, sorted(own.union(field.name for field in reached)))
        stem = phrase(_VERSION.sub("", operation.name))
        whole = f"{stem} {inputs.outer} {outputs.outer}"
        self._signatures.extend((zlib.crc32(stem.encode()), zlib.crc32(whole.encode())))
        summary = first_sentences(text if operation.name else self._documentation, _EMBEDDED)
        signature = self._apart(_signature(inputs, outputs))
        return f"{name}. {summary}{signature}. {self._apart(self._title)} service"

    def _both_ways(self, *phrases: str) -> list[str]:
        """Each phrase with its compounds separated, and then those compounds as written."""
        apart = [self._apart(text) for text in phrases]
        changed = [(text, new) for text, new in zip(phrases, apart, strict=True) if text != new]
        return apart + [w for text, new in changed for w in text.split() if w not in new.split()]

    def _remote(self, reached: list[Field], own: set[str]) -> Iterable[str]:
        pieces = [field.name for field in reached if field.name not in own]
        for field in reached:
            pieces += self._service.types[field.type].values[:_VALUES_SEARCHED]
        return dict.fromkeys(pieces)

    def _numbers(self, text: str) -> "array[int]":
        numbers = self._numbered.get(text)
        if numbers is None:
            words = self._words
            numbers = array("i", [words.setdefault(word, len(words)) for word in name_words(text)])
            self._numbered[text] = numbers
        return numbers

    def _name(self, unit: int, kind: Named, names: Iterable[str]) -> None:
        for name in filter(None, names):
            self._identifiers.extend((identifier_key(name), unit, kind))


def _title(service: Service, path: str) -> str:
    """The service's name, with its file's where that adds to it."""
    file = PurePosixPath(path.partition("?")[0]).stem
    name, stem = phrase(service.name), "" if file in _GENERIC_FILE_NAMES else phrase(file)
    if stem.replace(" ", "") in name.replace(" ", ""):
        return name
    return " ".join(dict.fromkeys(f"{name} {stem}".split()))


def _names(operation: Operation) -> list[str]:
    """An operation's names as phrases, the most telling first."""
    method, slash, path = operation.name.partition(" /")
    if not slash:
        return [phrase(operation.name), phrase(operation.identifier)]
    # The end of a path names the resource; the rest says where it is mounted.
    literal = _PATH_PARAMETER.sub("", _VERSION.sub("", path))
    segments = [segment for segment in literal.split("/") if split(segment)]
    route = phrase(" ".join([method, *segments[-_PATH_SEGMENTS:]]))
    identifier = phrase(operation.identifier)
    return [identifier, route] if " " in identifier else [route, identifier]


def _documentation(operation: Operation) -> str:
    summary, text = operation.summary.rstrip("."), operation.documentation[:_SEARCHED]
    return without_addresses(text if text.startswith(summary) else f"{summary}. {text}".strip())


def _cut(text: str, length: int) -> tuple[str, str]:
    at = text.find(" ", length)
    return (text, "") if at < 0 else (text[:at], text[at:])


def _signature(inputs: MessageWords, outputs: MessageWords) -> str:
    sides = (("returns", outputs.outer), ("given", inputs.outer))
    return "".join(
        f" {verb} {', '.join(names[:_FIELDS_EMBEDDED])}" for verb, names in sides if names
    )
