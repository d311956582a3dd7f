"""X-means: k-means that chooses its own k (Pelleg and Moore, 2000).

Memory is linear in the number of rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Labels = NDArray[np.intp]

_SPLIT_ATTEMPTS = 3
_ITERATIONS = 30
_VARIANCE_FLOOR = 1e-6
"""As a share of the variance of all rows. It keeps the likelihood of identical rows finite."""


class Partition(NamedTuple):
    labels: Labels
    """From 0, with no gaps."""
    centres: Floats


def xmeans(
    rows: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    max_clusters: int = 50,
    seed: int = 0,
) -> Partition:
    """Cluster `rows` (n by d). A row of weight w counts as w copies; weights are positive.

    Each round splits in two the clusters whose BIC gains by it, then refits all centres. One split
    of many evenly spread groups gains nothing though several would, so a round without a gain
    splits anyway, twice at most. The answer is the round with the best BIC over all rows.
    """
    points, mass = as_weighted_rows(rows, weights)
    if not len(points):
        return Partition(np.zeros(0, np.intp), points)
    origin = np.average(points, axis=0, weights=mass).astype(points.dtype)
    points = points - origin  # Far from the origin, distances by dot product lose their digits.
    random = np.random.default_rng(seed)
    best = current = _whole(points, mass)
    floor = (
        _VARIANCE_FLOOR * _squared_error(points, mass, best) / (mass.sum() * points.shape[1] or 1)
    )
    if not floor:
        return Partition(best.labels, best.centres + origin)
    best_score, setbacks = bic(points, mass, best, floor), 0
    while len(current.centres) < max_clusters and setbacks < 3:
        centres = _split_centres(points, mass, current, max_clusters, floor, random)
        if len(centres) == len(current.centres):
            break
        current = _lloyd(points, mass, centres)
        score = bic(points, mass, current, floor)
        setbacks += 1
        if score > best_score:
            best, best_score, setbacks = current, score, 0
    return Partition(best.labels, best.centres + origin)


def as_weighted_rows(rows: ArrayLike, weights: ArrayLike | None) -> tuple[Floats, Floats]:
    points = np.asarray(rows)
    points = points if points.dtype == np.float32 else points.astype(float, copy=False)
    mass = np.ones(len(points)) if weights is None else np.asarray(weights, dtype=float)
    if points.ndim != 2 or not np.isfinite(points).all():
        raise ValueError("Rows must be a matrix of finite numbers")
    if mass.shape != (len(points),) or not (mass > 0).all():
        raise ValueError("Each row needs one positive weight")
    return points, mass


def nearest(points: Floats, centres: Floats) -> Labels:
    origin = centres.mean(axis=0)
    offsets = centres - origin
    return (points @ offsets.T - (offsets * (origin + offsets / 2)).sum(axis=1)).argmax(axis=1)


def bic(points: Floats, mass: Floats, partition: Partition, floor: float = 0.0) -> float:
    """The Bayesian information criterion of spherical Gaussians with one variance; high is good."""
    count, (clusters, dimensions) = mass.sum(), partition.centres.shape
    if count <= clusters:
        return -math.inf
    freedom = dimensions * (count - clusters)
    variance = max(_squared_error(points, mass, partition) / freedom, floor)
    sizes = np.bincount(partition.labels, mass)
    likelihood = (
        sizes @ np.log(sizes / count)
        - count * dimensions / 2 * math.log(2 * math.pi * variance)
        - freedom / 2
    )
    return float(likelihood - clusters * (dimensions + 1) / 2 * math.log(count))


def _split_centres(
    points: Floats,
    mass: Floats,
    current: Partition,
    max_clusters: int,
    floor: float,
    random: np.random.Generator,
) -> Floats:
    gains: dict[int, float] = {}
    halves: dict[int, Floats] = {}
    for cluster in range(len(current.centres)):
        inside = current.labels == cluster
        members, shares = points[inside], mass[inside]
        if (members == members[0]).all():
            continue
        tries = [_bisect(members, shares, random) for _ in range(_SPLIT_ATTEMPTS)]
        score, split = max(((bic(members, shares, t, floor), t) for t in tries), key=lambda t: t[0])
        gains[cluster] = score - bic(members, shares, _whole(members, shares), floor)
        halves[cluster] = split.centres
    ranked = sorted(gains, key=gains.__getitem__, reverse=True)
    worthwhile = [cluster for cluster in ranked if gains[cluster] > 0] or ranked
    chosen = worthwhile[: max_clusters - len(current.centres)]
    return np.vstack([np.delete(current.centres, chosen, axis=0), *(halves[c] for c in chosen)])


def _bisect(points: Floats, mass: Floats, random: np.random.Generator) -> Partition:
    """2-means, seeded as k-means++ is (Arthur and Vassilvitskii, 2007)."""
    first = random.choice(len(points), p=mass / mass.sum())
    pull = mass * _squared_norms(points - points[first]) + np.finfo(float).tiny
    second = random.choice(len(points), p=pull / pull.sum())
    return _lloyd(points, mass, points[[first, second]])


def _lloyd(points: Floats, mass: Floats, centres: Floats) -> Partition:
    # Thousands of small fits are made, and scikit-learn's set-up would cost more than each fit.
    labels = np.full(len(points), -1)
    for _ in range(_ITERATIONS):
        previous, labels = labels, nearest(points, centres)
        if (labels == previous).all():
            break
        labels = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
        shares = np.zeros((labels.max() + 1, len(points)), points.dtype)
        shares[labels, np.arange(len(points))] = mass / np.bincount(labels, mass)[labels]
        centres = shares @ points
    return Partition(labels, centres)


def _whole(points: Floats, mass: Floats) -> Partition:
    centre = (mass / mass.sum()).astype(points.dtype) @ points
    return Partition(np.zeros(len(points), np.intp), centre[None])


def _squared_error(points: Floats, mass: Floats, partition: Partition) -> float:
    return float(mass @ _squared_norms(points - partition.centres[partition.labels]))


def _squared_norms(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors)
