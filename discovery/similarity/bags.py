"""Bags of words, and the distance between two bags given how alike their words are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Bags:
    """Each distinct bag is held once: many services are copies of one another."""

    words: list[str]
    counts: csr_array
    """Distinct bags by words."""
    positions: NDArray[np.intp]
    """The row of `counts` for each bag that was given."""

    @classmethod
    def of(cls, bags: Sequence[Sequence[str]]) -> Self:
        """No bag may be empty. A word that is repeated weighs more."""
        if not all(bags):
            raise ValueError("An empty bag has no distance to any other")
        words = sorted({word for bag in bags for word in bag})
        columns = {word: column for column, word in enumerate(words)}
        rows: dict[tuple[str, ...], int] = {}
        positions = [rows.setdefault(tuple(sorted(bag)), len(rows)) for bag in bags]
        tallies = [Counter(bag) for bag in rows]
        counts = csr_array(
            (
                [float(count) for tally in tallies for count in tally.values()],
                [columns[word] for tally in tallies for word in tally],
                np.cumsum([0, *map(len, tallies)]),
            ),
            shape=(len(rows), len(words)),
        )
        return cls(words, counts, np.array(positions, np.intp))

    def for_all(self, between_distinct: Matrix) -> Matrix:
        return between_distinct[np.ix_(self.positions, self.positions)]


def best_match_distances(bags: Bags, similarities: Iterable[NDArray[np.float64]]) -> Matrix:
    """One less the mean similarity of each word to its best match in the other bag, both ways.

    After Mihalcea, Corley and Strapparava (2006). `similarities` gives a row for each of the bags'
    words in turn, so no table of all pairs of words is ever held.
    """
    counts = bags.counts
    shares = (counts / counts.sum(axis=1)[:, None]).tocsc()
    matched = np.zeros((counts.shape[0],) * 2)
    for word, row in enumerate(similarities):
        best = np.maximum.reduceat(row[counts.indices], counts.indptr[:-1])
        holders = slice(*shares.indptr[word : word + 2])
        matched[shares.indices[holders]] += shares.data[holders, None] * best
    distances = (1 - (matched + matched.T) / 2).clip(min=0)
    np.fill_diagonal(distances, 0)
    return bags.for_all(distances)
