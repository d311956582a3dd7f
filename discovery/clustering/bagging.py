"""Bagged X-means: many clusterings of bootstrap samples vote on each row's cluster.

The voting is BagClust1 (Dudoit and Fridlyand, 2003). Confidence and the tie rule are our own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from discovery.clustering.xmeans import Floats, Labels, as_weighted_rows, nearest, xmeans


class Vote(NamedTuple):
    labels: Labels
    """From 0, with no gaps."""
    confidence: Floats
    """The share of the bags that voted for each row's cluster."""


def bagged_xmeans(
    rows: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    bags: int = 10,
    max_clusters: int = 50,
    seed: int = 0,
) -> Vote:
    """Cluster `rows` (n by d). A row of weight w counts as w copies; weights are positive.

    X-means on all rows names the clusters, and settles tied votes.
    """
    points, mass = as_weighted_rows(rows, weights)
    reference = xmeans(points, mass, max_clusters=max_clusters, seed=seed)
    if len(reference.centres) < 2:
        return Vote(reference.labels, np.ones(len(points)))
    random = np.random.default_rng(seed)
    everyone = np.arange(len(points))
    votes = np.zeros((len(points), len(reference.centres)))
    for _ in range(bags):
        drawn = random.multinomial(round(mass.sum()), mass / mass.sum())
        sample = drawn > 0
        bag = xmeans(
            points[sample],
            drawn[sample],
            max_clusters=max_clusters,
            seed=random.integers(2**32).item(),
        )
        ballots = align(nearest(points, bag.centres), reference.labels, mass)
        votes[everyone[ballots >= 0], ballots[ballots >= 0]] += 1
    with_tie_break = votes.copy()
    with_tie_break[everyone, reference.labels] += 0.5
    winners = with_tie_break.argmax(axis=1)
    return Vote(np.unique(winners, return_inverse=True)[1], votes[everyone, winners] / bags)


def align(labels: Labels, reference: Labels, mass: Floats) -> Labels:
    """Rename clusters one to one for the greatest overlap; a cluster left over becomes -1."""
    from scipy.optimize import linear_sum_assignment

    overlap = np.zeros((labels.max() + 1, reference.max() + 1))
    np.add.at(overlap, (labels, reference), mass)
    ours, theirs = linear_sum_assignment(overlap, maximize=True)
    shared = overlap[ours, theirs] > 0
    names = np.full(len(overlap), -1)
    names[ours[shared]] = theirs[shared]
    return names[labels]
