"""Exact Word Mover's Distance (Kusner et al., 2015) between all pairs of bags."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from discovery.similarity.bags import Bags, Matrix
from indexer.build.progress import Progress, silent
from indexer.build.workers import LocalWorkers, in_batches
from indexer.embeddings import Vectors, unit_rows
from indexer.errors import import_extra

# Cells of cost matrices per task: half a second or so.
_BATCH_CELLS = 3_000_000
_PIVOTS = 1 << 40  # The solver stops at the optimum, never at this limit.


def word_movers_distances(
    bags: Bags, vectors: Vectors, *, jobs: int | None = None, progress: Progress = silent
) -> Matrix:
    """`vectors` has a row for each of the bags' words. As in gensim, only direction counts."""
    import_extra("ot", extra="words")
    counts = bags.counts
    size, starts = counts.shape[0], counts.indptr.tolist()
    batches = in_batches(
        range(1, size), lambda row: (starts[row + 1] - starts[row]) * starts[row], _BATCH_CELLS
    )
    shared = counts, unit_rows(vectors).astype(float)
    distances, done = np.zeros((size, size)), 0
    for finished in LocalWorkers(jobs).run(_solve_rows, shared, batches):
        for row in finished:
            distances[len(row), : len(row)] = row
            done += len(row)
        progress("Word Mover's Distance", done, size * (size - 1) // 2)
    return bags.for_all(distances + distances.T)


def _solve_rows(shared: tuple[csr_array, Matrix], rows: Iterable[int]) -> list[NDArray[np.float64]]:
    return [_to_earlier_bags(*shared, row) for row in rows]


def _to_earlier_bags(counts: csr_array, vectors: Matrix, row: int) -> NDArray[np.float64]:
    # POT's public emd2 spends far longer checking a small problem than solving it.
    from ot.lp.emd_wrap import emd_c
    from scipy.optimize import linear_sum_assignment

    own, others = counts[[row]], counts[:row]
    lengths, own_length = others.sum(axis=1), own.sum()
    squares = np.einsum("ij,ij->i", vectors, vectors)
    products = vectors @ vectors[own.indices].T
    costs = np.sqrt((squares[:, None] + squares[own.indices] - 2 * products).clip(min=0))

    # Scaled by each other's length, both bags have the same whole mass. The cost is a metric, so
    # what they share stays where it is, and only the difference has to be moved.
    supply = np.outer(lengths, own.data) - own_length * others[:, own.indices].toarray()
    demand = own_length * others.data - own.toarray()[0, others.indices] * np.repeat(
        lengths, np.diff(others.indptr)
    )
    supply, demand = supply.clip(min=0), demand.clip(min=0)

    # Between two sets of one size, the best plan pairs words off, which is quicker to solve.
    is_pairing = (lengths == own_length) & (np.diff(others.indptr) == lengths)
    is_pairing &= own.nnz == own_length
    differs = supply.any(axis=1)

    moved = np.zeros(row)
    starts, words = others.indptr.tolist(), others.indices.astype(np.intp)
    for other in np.flatnonzero(differs & is_pairing).tolist():
        between = costs.take(words[starts[other] : starts[other + 1]], 0)
        moved[other] = sum(between[linear_sum_assignment(between)].tolist()) * own_length
    for other in np.flatnonzero(differs & ~is_pairing).tolist():
        span = slice(starts[other], starts[other + 1])
        moved[other] = emd_c(demand[span], supply[other], costs.take(words[span], 0), _PIVOTS, 1)[1]
    return moved / (lengths * own_length)
