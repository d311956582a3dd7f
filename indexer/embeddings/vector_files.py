"""Reading word vectors: Word2Vec's text and binary formats and GloVe's, gzipped or not.

Entries are streamed, because most of a full model is phrases that no token could match.
"""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from indexer.embeddings.contract import Vectors
from indexer.errors import DiscoveryError
from indexer.text import fold

_MOST_DIMENSIONS = 10_000
_LONGEST_LINE = 1 << 20
_LONGEST_WORD = 1000
_NUMBER = re.compile(rb"-?\d+\.\d+(?:e-?\d+)?")

Entries = Iterator[tuple[bytes, Vectors]]


def read_vectors(path: Path) -> tuple[list[str], Vectors]:
    """Folded words in the file's order. `Paris` stands in for `paris` only where that is absent."""
    found: dict[str, Vectors] = {}
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            for spelling, vector in _entries(file):
                if not np.isfinite(vector).all():
                    raise ValueError(f"the vector of {spelling[:40]!r} is not finite")
                word = spelling.decode(errors="replace")
                key = fold(word)
                if key.isalnum() and vector.any() and (key == word or key not in found):
                    found[key] = vector
        if not found:
            raise ValueError("it holds no words")
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise DiscoveryError(
            f"{path} cannot be read as word vectors: {error}. Give a whole file in Word2Vec's "
            "binary format, or UTF-8 text with a word and its numbers on each line."
        ) from error
    return list(found), np.stack(list(found.values()))


def _entries(file: io.BufferedIOBase) -> Entries:
    lines = enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1)
    rows = ((n, row) for n, line in lines if (row := line.removeprefix(codecs.BOM_UTF8).split()))
    number, first = next(rows, (0, []))
    if not (len(first) == 2 and all(cell.isdigit() for cell in first)):
        yield from _text_entries(chain([(number, first)], rows) if first else rows, len(first) - 1)
        return
    promised, dimensions = map(int, first)
    if not 1 < dimensions <= _MOST_DIMENSIONS:
        raise ValueError(f"its header gives {dimensions:,} dimensions")
    start = file.tell()
    sample = file.read(4 * dimensions + _LONGEST_WORD)
    file.seek(start)
    # Packed floats are all but sure to hold a control character or to be invalid as UTF-8.
    as_text = str(sample, "utf-8", "replace")[:-1].translate(dict.fromkeys(b"\t\r\n"))
    binary = "\ufffd" in as_text or min(as_text, default=" ") < " "
    count = 0
    for entry in _binary_entries(file, dimensions) if binary else _text_entries(rows, dimensions):
        count += 1
        yield entry
    if count < promised:
        raise ValueError(f"it ends after {count:,} of the {promised:,} words that it announces")


def _text_entries(rows: Iterator[tuple[int, list[bytes]]], dimensions: int) -> Entries:
    for number, cells in rows:
        try:
            # A few of GloVe's words contain spaces, so the numbers are counted from the end.
            vector = np.array(cells[max(len(cells) - dimensions, 1) :], np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        is_too_long = len(cells) > dimensions + 1 and _NUMBER.fullmatch(cells[-dimensions - 1])
        if dimensions < 2 or len(vector) != dimensions or is_too_long:
            raise ValueError(f"line {number:,} is not a word followed by its vector")
        yield b" ".join(cells[:-dimensions]), vector


def _binary_entries(file: io.BufferedIOBase, dimensions: int) -> Entries:
    pending = b""
    while chunk := file.read(_LONGEST_LINE):
        pending, at = pending + chunk, 0
        while 0 <= (space := pending.find(b" ", at)) < len(pending) - 4 * dimensions:
            vector = np.frombuffer(pending, "<f4", dimensions, space + 1)
            yield pending[at:space].strip(), vector.copy()
            at = space + 1 + vector.nbytes
        pending = pending[at:]
        if len(pending) > 4 * dimensions + _LONGEST_WORD:
            raise ValueError("its entries do not have the size that its header gives")
