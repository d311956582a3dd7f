"""Group templates by bagged X-means and Dice similarity.

The paper has X-means make the clusters and Dice say which queries are relevant to each, without
the detail; the steps here are our own. X-means cuts a log finely, because repeated templates leave
almost no variance. So its clusters are pieces, which are then joined where they are alike.

Dice on weighted features is 2a·b / (a·a + b·b). Rows have unit length, which makes that a·b and
makes the nearest centre in X-means' sense the most similar one.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.preprocessing import normalize

from discovery.clustering.bagging import bagged_xmeans
from discovery.clustering.xmeans import Floats, Labels
from discovery.sql_log.features import Feature

SIMILAR = 0.65
"""The Dice similarity at which templates belong together."""
TABLE_SHARE = 0.36
"""The tables' part in a similarity: just enough that other tables mean another group."""

_SAMPLE, _PIECES, _DIMENSIONS = 1_000, 100, 256
_BATCH = 1_500

Cutter = Callable[[Floats, Floats], Labels]


def bagged_pieces(rows: Floats, counts: Floats) -> Labels:
    return bagged_xmeans(rows, counts, max_clusters=_PIECES).labels


def group(
    feature_sets: Sequence[frozenset[Feature]], counts: Sequence[int], cut: Cutter = bagged_pieces
) -> Labels:
    """A group number for each feature set, whatever order they come in."""
    totals: Counter[frozenset[Feature]] = Counter()
    for features, count in zip(feature_sets, counts, strict=True):
        totals[features] += count
    distinct = sorted(totals, key=lambda s: (sorted(f for f in s if f.kind == "table"), sorted(s)))
    rows, weights = vectors(distinct), np.array([totals[s] for s in distinct], dtype=float)
    pieces = _pieces(rows, weights, cut)
    sizes = np.bincount(pieces, weights)
    # Past the largest pieces, the order by table puts likely partners close together.
    largest = np.argsort(-sizes, kind="stable")[:_BATCH]
    order = np.concatenate([largest, np.setdiff1d(np.arange(len(sizes)), largest)])
    groups = np.empty_like(order)
    groups[order] = _join(_centres(rows, weights, pieces)[order])
    found = dict(zip(distinct, groups[pieces], strict=True))
    return np.array([found[features] for features in feature_sets])


def vectors(feature_sets: Sequence[frozenset[Feature]]) -> sparse.csr_array:
    """Unit rows, in which a feature counts towards a similarity by its inverse frequency.

    A product of two rows squares each weight, hence the root. Without it, one rare column or a
    slip of the pen outweighs all that two queries share.
    """
    frequency = Counter(feature for features in feature_sets for feature in features)
    columns = {feature: column for column, feature in enumerate(sorted(frequency))}
    indices = np.array(
        [columns[f] for features in feature_sets for f in sorted(features)], np.int32
    )
    starts = np.cumsum([0, *map(len, feature_sets)], dtype=np.int32)
    rarity = np.sqrt(1 + np.log((1 + len(feature_sets)) / (1 + np.bincount(indices))))
    is_table = np.array([feature.kind == "table" for feature in columns])
    tables, others = (
        normalize(sparse.csr_array(((rarity * part)[indices], indices, starts)))
        for part in (is_table, ~is_table)
    )
    return normalize(TABLE_SHARE**0.5 * tables + (1 - TABLE_SHARE) ** 0.5 * others)


def _pieces(rows: sparse.csr_array, weights: Floats, cut: Cutter) -> Labels:
    """X-means' clusters of a sample, extended to all rows.

    A row is relevant to a cluster if it is similar to the most central member. One that is relevant
    to none is a piece by itself.
    """
    count = rows.shape[0]
    random = np.random.default_rng(0)
    sample = np.sort(random.choice(count, min(count, _SAMPLE), False, weights / weights.sum()))
    members, counts = rows[sample], weights[sample]
    voted = cut(_dense(members, random), counts)
    centrality = (members * _centres(members, counts, voted)[voted]).sum(axis=1)
    ranked = np.argsort(-centrality, kind="stable")
    most_central = ranked[np.unique(voted[ranked], return_index=True)[1]]
    closest = _closest(rows, members[most_central])
    kept = (members * members[most_central][voted]).sum(axis=1) >= SIMILAR
    closest[sample[kept]] = voted[kept]
    pieces = np.where(closest >= 0, closest, len(sample) + np.arange(count))
    return np.unique(pieces, return_inverse=True)[1]


def _dense(rows: sparse.csr_array, random: np.random.Generator) -> Floats:
    """The columns in use, or a random projection of them, which keeps distances."""
    used = rows[:, np.unique(rows.indices)]
    if used.shape[1] <= _DIMENSIONS:
        return used.toarray().astype(np.float32)
    return (used @ random.standard_normal((used.shape[1], _DIMENSIONS))).astype(np.float32)


def _centres(rows: sparse.csr_array, weights: Floats, labels: Labels) -> sparse.csr_array:
    return normalize(sparse.csr_array((weights, (labels, np.arange(len(labels))))) @ rows)


def _join(pieces: sparse.csr_array) -> Labels:
    """Average linkage, a batch at a time so that time and memory stay linear.

    A piece that is like one of the first batch, or of the batch before its own, goes with that.
    """
    groups = np.arange(pieces.shape[0])
    batches = np.split(groups.copy(), range(_BATCH, len(groups), _BATCH))
    for number, batch in enumerate(batches):
        if number:
            earlier = np.union1d(batches[0], batches[number - 1])
            closest = _closest(pieces[batch], pieces[earlier])
            groups[batch[closest >= 0]] = groups[earlier[closest[closest >= 0]]]
            batch = batch[closest < 0]
        if len(batch) > 1:
            similarity = squareform((pieces[batch] @ pieces[batch].T).toarray(), checks=False)
            tree = linkage(np.maximum(1 - similarity, 0), "average")
            groups[batch] = batch[fcluster(tree, 1 - SIMILAR, "distance") - 1]
    return groups


def _closest(rows: sparse.csr_array, centres: sparse.csr_array) -> Labels:
    """Each row's most similar centre, or -1 where none is similar enough."""
    closest = []
    for start in range(0, rows.shape[0], _BATCH):
        similarity = (rows[start : start + _BATCH] @ centres.T).toarray()
        closest.append(np.where(similarity.max(axis=1) >= SIMILAR, similarity.argmax(axis=1), -1))
    return np.concatenate(closest)
