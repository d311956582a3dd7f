"""The vector by which `auto` knows a service: what it means, beside the words that it uses."""

from contextlib import AbstractContextManager
from itertools import pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from discovery.clustering.terms import ServiceTerms
from indexer.embeddings import Vectors, unit_rows
from indexer.store import Generation

_WORD_COLUMNS = 1024
_SHARE_OF_WORDS = 0.15
_SHARPENING = 0.2
OWN_VECTOR_WEIGHT = 0.2


def on_one_thread() -> AbstractContextManager[object]:
    """For small products, which BLAS threads make many times slower when the cores are busy."""
    return threadpool_limits(1, "blas")


def service_features(generation: Generation, terms: ServiceTerms) -> Vectors:
    """A unit row per service; zeros for one that has nothing to tell it from the others."""
    if not terms.size:
        return np.zeros((0, 1), np.float32)
    words = centred(_hashed_words(terms))
    if not generation.has("vectors"):
        return words
    with on_one_thread():
        meanings = _sharpened(service_vectors(generation))
    return unit_rows(
        np.hstack([meanings * (1 - _SHARE_OF_WORDS) ** 0.5, words * _SHARE_OF_WORDS**0.5])
    )


def service_vectors(generation: Generation) -> Vectors:
    """The mean of each service's operations, with a share of its own vector."""
    vectors, starts = generation.unit_vectors, generation.array("first_units").tolist()
    ones = np.ones(max(np.diff(starts)), np.float32)
    operations = np.array(
        [ones[: end - start] @ vectors[start:end] for start, end in pairwise(starts)]
    )
    return unit_rows(unit_rows(operations) + OWN_VECTOR_WEIGHT * generation.service_vectors)


def centred(vectors: Vectors) -> Vectors:
    """Without what all rows share, which would otherwise make every pair look alike."""
    offsets = vectors - vectors.mean(axis=0)
    # What is left of identical rows is rounding error, and must not be scaled up.
    return unit_rows(offsets * (np.abs(offsets).max(axis=1, keepdims=True) > 1e-5))


def _sharpened(vectors: Vectors) -> Vectors:
    """Centred, and stretched along the axes of most variance: those of topic, not of wording."""
    offsets = centred(vectors)
    if len(offsets) < offsets.shape[1]:  # The same result from the smaller of the two products.
        variances, axes = np.linalg.eigh(offsets @ offsets.T)
        stretched = (axes * variances.clip(min=0) ** _SHARPENING) @ (axes.T @ offsets)
    else:
        variances, axes = np.linalg.eigh(offsets.T @ offsets)
        stretched = offsets @ (axes * variances.clip(min=0) ** _SHARPENING)
    return unit_rows(stretched)


def _hashed_words(terms: ServiceTerms) -> Vectors:
    """Signed feature hashing (Weinberger et al., 2009), in which no two common terms collide."""
    ranks = np.empty(len(terms.holders), np.intp)
    ranks[np.argsort(-terms.holders, kind="stable")] = np.arange(len(ranks))
    width = min(max(len(ranks), 1), _WORD_COLUMNS)
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), len(ranks))
    table = np.zeros(terms.size * width, np.float32)
    cells = terms.services * np.intp(width) + (ranks % width)[terms.terms]
    np.add.at(table, cells, terms.weights * signs[terms.terms])
    return unit_rows(table.reshape(terms.size, width))
