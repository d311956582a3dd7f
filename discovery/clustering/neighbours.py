"""Nearest neighbours by cosine, found a block at a time so that memory stays linear."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors

_BLOCK_ROWS = 256


class Neighbours(NamedTuple):
    """A row per point, nearest first."""

    rows: Labels
    similarities: NDArray[np.float32]


def nearest_rows(points: Vectors, count: int, among: Vectors | None = None) -> Neighbours:
    """Each point's nearest rows of `among`, or else the nearest of the other points."""
    candidates = points if among is None else among
    count = max(min(count, len(candidates) - (among is None)), 0)
    found = Neighbours(*(np.empty((len(points), count), kind) for kind in (np.intp, np.float32)))
    for start in range(0, len(points) if count else 0, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        similarities = points[block] @ candidates.T
        if among is None:
            np.fill_diagonal(similarities[:, start:], -np.inf)
        top = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
        values = np.take_along_axis(similarities, top, axis=1)
        order = np.argsort(-values, axis=1, kind="stable")
        found.rows[block] = np.take_along_axis(top, order, axis=1)
        found.similarities[block] = np.take_along_axis(values, order, axis=1)
    return found


def distinct_rows(points: NDArray[np.floating]) -> tuple[Labels, Labels]:
    """The first of each set of equal rows, and every row's position among those."""
    seen: dict[bytes, int] = {}
    positions = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in points], np.intp)
    return np.unique(positions, return_index=True)[1], positions


def cluster_sums(points: Vectors, labels: Labels) -> Vectors:
    """The sum of the rows of each label. Labels run from 0."""
    sums = np.zeros((labels.max(initial=-1) + 1, points.shape[1]), points.dtype)
    for label, total in enumerate(sums):
        points[labels == label].sum(axis=0, out=total)
    return sums
