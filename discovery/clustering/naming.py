"""Giving clusters their ids, labels and representatives."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from discovery.clustering.stored import Cluster
from discovery.clustering.terms import ServiceTerms
from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors
from indexer.store import ServiceRecord
from indexer.text.stopwords import FUNCTION_WORDS

Ids = NDArray[np.int32]

_TERMS, _TERMS_IN_LABEL = 10, 3
_SHORTEST_WORD, _SHORTEST_PART = 2, 4
# A provider repeats the same paging and signing fields in every operation.
_FIELD_WEIGHT = 0.2
# The ends of domain names, and words for how any service is described or called.
_UNTELLING = FUNCTION_WORDS | {
    *("com", "io", "net", "org"),
    *("get", "openapi", "operation", "provide", "rest", "string", "swagger"),
}


def carry_ids(labels: Labels, before: Ids, next_id: int) -> Ids:
    """Each service's cluster id. `before` is its last one, or 0 for a new service.

    An id goes to the cluster that has most of its old members; the greatest overlaps choose first.
    The other clusters are numbered from `next_id`, largest first.
    """
    sizes = np.bincount(labels)
    ids = np.zeros(len(sizes), np.int32)
    taken = {0}
    for (label, old), _ in Counter(
        zip(labels.tolist(), before.tolist(), strict=True)
    ).most_common():
        if not ids[label] and old not in taken:
            ids[label] = old
            taken.add(old)
    unnamed = [
        label for label in np.argsort(-sizes, kind="stable") if sizes[label] and not ids[label]
    ]
    ids[unnamed] = next_id + np.arange(len(unnamed))
    return ids[labels]


def describe(
    ids: Ids, services: Sequence[ServiceRecord], terms: ServiceTerms, features: Vectors
) -> list[Cluster]:
    """Largest first, and no two with the same label."""
    distinct, labels, sizes = np.unique(ids, return_inverse=True, return_counts=True)
    owners = labels[terms.services].astype(np.min_scalar_type(len(sizes)))
    by_cluster = np.split(
        np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners, minlength=len(sizes)))
    )
    clusters: dict[str, Cluster] = {}
    for label in np.argsort(-sizes, kind="stable"):
        members = np.flatnonzero(labels == label)
        inside = features[members]
        typical = services[members[(inside @ inside.sum(axis=0)).argmax()]]
        words = _telling_words(terms, by_cluster[label], len(members))
        name = ", ".join(words[:_TERMS_IN_LABEL]) or typical.name or typical.source
        number = int(distinct[label])
        name = f"{name} ({number})" if name in clusters else name
        clusters[name] = Cluster(number, name, words, len(members), typical.id)
    return list(clusters.values())


def _telling_words(terms: ServiceTerms, entries: Labels, size: int) -> tuple[str, ...]:
    """Our own score: a term's weight in the cluster, by how much commoner it is there.

    A term that no member has in a name or in documentation comes after all that one has.
    """
    present, positions, holders = np.unique(
        terms.terms[entries], return_inverse=True, return_counts=True
    )
    weights = terms.weights[entries] * np.where(terms.in_headline[entries], 1, _FIELD_WEIGHT)
    inside = holders / size
    outside = (terms.holders[present] - holders) / max(terms.size - size, 1)
    scores = np.bincount(positions, weights) * np.sqrt((inside - outside).clip(0.01))
    only_in_fields = np.bincount(positions, terms.in_headline[entries]) == 0
    chosen: list[str] = []
    for word in map(terms.word, present[np.lexsort((-scores, only_in_fields))]):
        # Beside "shopping", "shoppingmall" adds little.
        is_echo = any(len(earlier) >= _SHORTEST_PART and earlier in word for earlier in chosen)
        if len(word) >= _SHORTEST_WORD and word not in _UNTELLING and not is_echo:
            chosen.append(word)
        if len(chosen) == _TERMS:
            break
    return tuple(chosen)
