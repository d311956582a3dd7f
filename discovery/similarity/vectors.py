"""Cosine, Euclidean and Minkowski distances between all pairs of rows, dense or sparse."""

from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from discovery.similarity.bags import Matrix
from indexer.embeddings import Vectors

Rows: TypeAlias = Vectors | csr_array

# The paper does not give its order, but its scores differ from the Euclidean ones.
MINKOWSKI_ORDER = 3


def cosine_distances(rows: Rows) -> Matrix:
    products = _products(rows)
    lengths = np.sqrt(products.diagonal()).clip(min=1e-12)
    return _tidy(1 - products / np.outer(lengths, lengths))


def euclidean_distances(rows: Rows) -> Matrix:
    products = _products(rows)
    squares = products.diagonal()
    return np.sqrt(_tidy(squares[:, None] + squares - 2 * products))


def minkowski_distances(rows: Rows) -> Matrix:
    order = MINKOWSKI_ORDER
    if isinstance(rows, np.ndarray):
        return squareform(pdist(rows, "minkowski", p=order))
    # Start as if no two rows shared a column, then correct the few pairs that do.
    columns = rows.astype(float).tocsc()
    alone = (abs(columns) ** order).sum(axis=1)
    sums = alone[:, None] + alone
    for start, end in pairwise(columns.indptr):
        holders, values = columns.indices[start:end], columns.data[start:end]
        powers = abs(values) ** order
        shared = abs(values[:, None] - values) ** order - powers[:, None] - powers
        sums[np.ix_(holders, holders)] += shared
    return _tidy(sums) ** (1 / order)


def _products(rows: Rows) -> Matrix:
    precise = rows.astype(float)
    products = precise @ precise.T
    return products if isinstance(products, np.ndarray) else products.toarray()


def _tidy(distances: Matrix) -> Matrix:
    """Equal rows are at exactly zero, whatever rounding made of them."""
    distances[distances < 1e-12] = 0
    np.fill_diagonal(distances, 0)
    return (distances + distances.T) / 2
