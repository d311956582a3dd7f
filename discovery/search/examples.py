"""Search by example: a description stands in for the query."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from discovery.search.intent import Intent, Interpreter
from indexer.arrays import Rows
from indexer.embeddings import Vectors, unit_rows
from indexer.errors import DiscoveryError
from indexer.limits import MEGABYTE, Limits
from indexer.store import Generation
from indexer.store.records import digest
from indexer.text.profile import Profile, Zone, profile

OPERATIONS_COMPARED = 24
"""A larger service is represented by this many of its operations, evenly spaced."""

_TELLING_ZONES = (Zone.NAME, Zone.INPUT, Zone.OUTPUT, Zone.SERVICE_NAME)


@dataclass(frozen=True)
class Example:
    """A description that is not stored."""

    path: str
    service: str
    digest: str
    profile: Profile


def examples_in(location: Path, limits: Limits) -> Iterator[Example]:
    """The descriptions in a file, folder or archive, with the imports that lie beside them."""
    from indexer.sources import open_source

    entries = list(open_source(str(location.absolute()), limits).entries({}))
    contents = {entry.path: entry.content for entry in entries if entry.content is not None}
    listed = [entry.path for entry in entries if entry.listed]
    refusals = [problem.message for entry in entries if entry.listed for problem in entry.problems]
    return iter(_examples(str(location), contents, listed, limits, refusals))


def example_from(name: str, content: bytes, limits: Limits) -> Example:
    if len(content) > limits.max_file_mb * MEGABYTE:
        raise DiscoveryError(f"{name} is larger than {limits.max_file_mb} MB.")
    return _examples(name, {name: content}, [name], limits, [])[0]


def example_intent(interpreter: Interpreter, example: Profile, vectors: Vectors | None) -> Intent:
    """`vectors` are those of the compared operations, then that of the service."""
    lengths = np.frombuffer(example.lengths, np.int32)
    starts = np.concatenate([[0], np.cumsum(lengths)]).tolist()
    occurrences, units = np.frombuffer(example.occurrences, np.int32), compared_units(example)

    def words(*zones: Zone) -> list[str]:
        cells = [unit * len(Zone) + zone for unit in units for zone in zones]
        return [example.words[n] for c in cells for n in occurrences[starts[c] : starts[c + 1]]]

    pair = (None, None) if vectors is None else (unit_rows(vectors[:-1].mean(axis=0)), vectors[-1])
    # Across several operations, most words stand on both sides.
    given, wanted = (words(Zone.INPUT), words(Zone.OUTPUT)) if len(units) == 1 else ([], [])
    return interpreter.intent(words(*_TELLING_ZONES), pair, given, wanted)


def own_rows(generation: Generation, example: Example) -> Rows:
    """The indexed services that are the example: its very bytes, or else an edit of it.

    Toolkits name unrelated services and files alike, so an edit must keep most operations too.
    """
    namesakes = [(row, s) for row, s in enumerate(generation.services) if s.name == example.service]
    rows = [
        row
        for row, service in namesakes
        if generation.file_record(service.root, service.source).digest == example.digest
    ]
    alike = [row for row, s in namesakes if file_name(s.source) == file_name(example.path)]
    operations = set(example.profile.names)

    def is_edit(row: int) -> bool:
        indexed = set(generation.profile(row).names)
        return 2 * len(operations & indexed) > len(operations | indexed)

    same = [row for row in rows if row in alike] or rows or list(filter(is_edit, alike))
    return np.array(same, np.int64)


def compared_units(example: Profile) -> list[int]:
    count = len(example.names)
    return np.linspace(0, count - 1, min(count, OPERATIONS_COMPARED)).astype(int).tolist()


def _examples(
    name: str, contents: dict[str, bytes], listed: list[str], limits: Limits, causes: list[str]
) -> list[Example]:
    from indexer.formats import read_files

    parsed = read_files(contents, limits)
    examples = []
    for path in filter(parsed.__contains__, listed):
        problems = [problem.message for problem in parsed[path].problems]
        if parsed[path].state == "failed":
            raise DiscoveryError(f"The example {path} cannot be read. {' '.join(problems[:1])}")
        causes += problems
        if services := parsed[path].services:
            main = max(services, key=lambda service: len(service.operations))
            examples.append(Example(path, main.name, digest(contents[path]), profile(main, path)))
    if not examples:
        cause = f" {causes[0]}" if causes else ""
        raise DiscoveryError(f"{name} holds no WSDL or OpenAPI service to search by.{cause}")
    return examples


def file_name(path: str) -> str:
    return PurePosixPath(path).name
