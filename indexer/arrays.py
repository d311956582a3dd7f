"""Array steps that indexing and ranking repeat."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]


def spans(starts: Rows, ends: Rows) -> Rows:
    """The numbers in each range from start to end, one range after another."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def largest(scores: Scores, count: int) -> Rows:
    """The positions of the `count` highest scores, in no order. Ties go to the earliest."""
    if len(scores) <= count:
        return np.arange(len(scores))
    # Selecting values is vectorised, and several times faster than selecting positions.
    least = np.partition(scores, -count)[-count]
    above, level = (scores > least).nonzero()[0], (scores == least).nonzero()[0]
    return np.concatenate([above, level[: count - len(above)]])


def begins_run(values: Rows) -> Mask:
    """Whether each value differs from the one before it."""
    begins = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return begins


def union(*parts: Rows) -> Rows:
    """Sorted and distinct. For a few hundred numbers, several times faster than `np.unique`."""
    merged = np.sort(np.concatenate(parts))
    return merged[begins_run(merged)]
