"""Nearest vectors: a quantized scan picks candidates, and the exact vectors then score them."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from indexer.arrays import Mask, Rows, Scores, largest
from indexer.embeddings import Vectors
from indexer.store import Generation

if TYPE_CHECKING:
    from indexer.store.staging import Staged

# Up to here, comparing with every vector is about as fast as the scan.
_EXACT_ROWS = 2_000
_TRAINING_ROWS = 2_048
_DIMENSIONS_PER_CODE = 4


def cosines(vectors: Vectors, rows: Rows, query: Vectors) -> Scores:
    # Unlike a matrix product, this rounds each row alike wherever it stands, so copies tie.
    return np.vecdot(vectors.take(rows, axis=0), query)


def save_quantized(staged: "Staged") -> None:
    """Product quantization with 4-bit codes, trained anew so that it equals a fresh build's."""
    vectors = staged.unit_vectors
    if len(vectors) <= _EXACT_ROWS:
        return
    import faiss

    dimensions = vectors.shape[1]
    width = next(w for w in range(_DIMENSIONS_PER_CODE, 0, -1) if dimensions % w == 0)
    index = faiss.IndexPQFastScan(dimensions, dimensions // width, 4, faiss.METRIC_INNER_PRODUCT)
    index.pq.cp.niter = 8
    index.train(np.ascontiguousarray(vectors[:: max(1, len(vectors) // _TRAINING_ROWS)]))
    index.add(vectors)
    staged.save_array("quantized_units", faiss.serialize_index(index))


class UnitVectors:
    """The vectors of a generation's units."""

    def __init__(self, generation: Generation) -> None:
        self.vectors = generation.unit_vectors
        self._generation = generation

    def nearest(self, queries: Vectors, count: int, allowed: Mask | None) -> Rows:
        """For each query, up to `count` likely rows; -1 fills where there are fewer."""
        rows = None if allowed is None else allowed.nonzero()[0]
        total = len(self.vectors) if rows is None else len(rows)
        if total <= count:
            return np.tile(np.arange(total) if rows is None else rows, (len(queries), 1))
        if total <= _EXACT_ROWS:
            scores = queries @ (self.vectors if rows is None else self.vectors[rows]).T
            best = np.array([largest(row, count) for row in scores])
            return best if rows is None else rows[best]
        faiss, index = self._quantized
        # OpenMP keeps this per thread, and waking a second core costs more than it saves.
        faiss.omp_set_num_threads(1)
        if allowed is None:
            return index.search(queries, count)[1]
        bitmap = np.packbits(allowed, bitorder="little")
        selector = faiss.IDSelectorBitmap(bitmap)
        return index.search(queries, count, params=faiss.SearchParameters(sel=selector))[1]

    @cached_property
    def _quantized(self) -> tuple[Any, Any]:
        import faiss

        return faiss, faiss.deserialize_index(self._generation.array("quantized_units"))
