"""The vector by which `auto` knows a service: what it means, beside the words that it uses."""

from itertools import pairwise

import numpy as np

from discovery.clustering.terms import ServiceTerms
from indexer.embeddings import Vectors, unit_rows
from indexer.store import Generation

_WORD_COLUMNS = 1024
_SHARE_OF_WORDS = 0.1


def service_features(generation: Generation, terms: ServiceTerms) -> Vectors:
    """A unit row per service; zeros for one that has nothing to tell it from the others."""
    if not terms.size:
        return np.zeros((0, 1), np.float32)
    words = centred(_hashed_words(terms))
    if not generation.has("vectors"):
        return words
    meanings = centred(service_vectors(generation))
    return unit_rows(
        np.hstack([meanings * (1 - _SHARE_OF_WORDS) ** 0.5, words * _SHARE_OF_WORDS**0.5])
    )


def service_vectors(generation: Generation) -> Vectors:
    """Half the service's own vector, and half the mean of its operations'."""
    vectors, starts = generation.array("vectors"), generation.array("first_units").tolist()
    ones = np.ones(max(np.diff(starts)), np.float32)
    operations = np.array(
        [ones[: end - start] @ vectors[start:end] for start, end in pairwise(starts)]
    )
    return unit_rows(unit_rows(operations) + vectors[starts[-1] :][: len(operations)])


def centred(vectors: Vectors) -> Vectors:
    """Without what all rows share, which would otherwise make every pair look alike."""
    offsets = vectors - vectors.mean(axis=0)
    # What is left of identical rows is rounding error, and must not be scaled up.
    return unit_rows(offsets * (np.abs(offsets).max(axis=1, keepdims=True) > 1e-5))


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
