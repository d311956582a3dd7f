"""What an embedding provides."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Files = Mapping[str, bytes | memoryview]
"""Everything that an encoder needs, by file name. The index keeps it, and workers are sent it."""
Corpus = Callable[[], Iterable[str]]
"""Gives the texts that are about to be embedded, in a fixed order."""


class Encoder(Protocol):
    """Turns texts into vectors. A text's vector never depends on the texts beside it."""

    @property
    def dimensions(self) -> int: ...

    def encode(self, texts: Sequence[str], *, as_query: bool = False) -> Vectors:
        """One unit row per text; a row of zeros where no word is known."""

    def knows(self, word: str) -> bool:
        """Whether the word has a vector of its own."""


class Embedding(Protocol):
    """A module of this package."""

    LEARNS_FROM_CORPUS: bool
    """If so, `gather` runs again whenever the corpus changes."""

    def gather(self, model: str, corpus: Corpus) -> Files:
        """Fetch, convert or train. `model` is a name or a path; empty asks for the default."""

    def load(self, files: Files) -> Encoder | None:
        """None for an embedding whose vectors are sparse and come from word counts."""


def unit_rows(vectors: NDArray[np.floating]) -> Vectors:
    """Scale each row to length one, leaving rows of zeros as they are."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-12)).astype(np.float32, copy=False)
