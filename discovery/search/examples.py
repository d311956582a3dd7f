"""Search by example: a description stands in for the query."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from discovery.search.intent import Intent, Interpreter
from indexer.embeddings import Vectors, unit_rows
from indexer.errors import DiscoveryError
from indexer.limits import MEGABYTE, Limits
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


def example_intent(
    interpreter: Interpreter, example: Profile, vectors: Vectors | None, *, related: bool
) -> Intent:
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
    return interpreter.intent(words(*_TELLING_ZONES), pair, given, wanted, related=related)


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
        causes += [problem.message for problem in parsed[path].problems]
        if services := parsed[path].services:
            main = max(services, key=lambda service: len(service.operations))
            examples.append(Example(path, main.name, digest(contents[path]), profile(main, path)))
    if not examples:
        cause = f" {causes[0]}" if causes else ""
        raise DiscoveryError(f"{name} holds no WSDL or OpenAPI service to search by.{cause}")
    return examples


def file_name(path: str) -> str:
    return PurePosixPath(path).name
