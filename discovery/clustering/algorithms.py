"""The clustering algorithms by name. Each takes a space of at least two services."""

import math
import warnings
from collections.abc import Callable

import numpy as np

from discovery.clustering.bagging import bagged_xmeans
from discovery.clustering.neighbours import distinct_rows
from discovery.clustering.space import Space
from discovery.clustering.xmeans import Labels, xmeans
from indexer.embeddings import Vectors
from indexer.errors import DiscoveryError

Algorithm = Callable[[Space, int, int], Labels]
"""Called with a space, a number of clusters (0 if none was chosen) and a seed."""

# More damping is slower, but stops the messages from oscillating. Each is tried in turn.
_DAMPINGS = (0.7, 0.9, 0.97)
_ITERATIONS, _STEADY_ITERATIONS = 600, 30
# X-means assumes round clusters of one variance, which many faint dimensions would upset.
_XMEANS_DIMENSIONS = 16
_XMEANS_MOST_CLUSTERS = 50


def communities(space: Space, k: int, seed: int) -> Labels:
    return space.neighbourhoods.cluster(seed)


def affinity_propagation(space: Space, k: int, seed: int) -> Labels:
    """Frey and Dueck (2007), on negated distances, with their median as the preference.

    Copies are passed as one point that weighs as much as all of them: the objective is the same,
    and their ties are the usual cause of oscillation.
    """
    from sklearn import cluster, exceptions

    firsts, positions = distinct_rows(space.distances.astype(np.float32))
    distances = space.distances[np.ix_(firsts, firsts)]
    if len(firsts) < 3:
        return positions
    preference = -np.median(space.distances[space.distances > 0])
    similarities = -distances * np.bincount(positions)[:, None]
    for damping in _DAMPINGS:
        with warnings.catch_warnings(action="ignore"):
            warnings.simplefilter("error", exceptions.ConvergenceWarning)
            try:
                return cluster.affinity_propagation(
                    similarities,
                    preference=preference,
                    damping=damping,
                    max_iter=_ITERATIONS,
                    convergence_iter=_STEADY_ITERATIONS,
                    random_state=seed,
                )[1][positions]
            except exceptions.ConvergenceWarning:
                continue
    raise DiscoveryError(
        f"Affinity propagation did not converge in {_ITERATIONS} iterations, even with damping "
        f"{_DAMPINGS[-1]}, so it has no result. Try another --seed, similarity or algorithm."
    )


def agglomerative(space: Space, k: int, seed: int) -> Labels:
    """Average linkage."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    return fcluster(linkage(squareform(space.distances, checks=False), "average"), k, "maxclust")


def kmeans(space: Space, k: int, seed: int) -> Labels:
    """A service's features are its distances to all others, so that any similarity can serve."""
    from sklearn.cluster import KMeans

    rows = space.distances.astype(np.float32)
    firsts, positions = distinct_rows(rows)
    model = KMeans(min(k, len(firsts)), n_init=5, random_state=seed)
    return model.fit(rows[firsts], sample_weight=np.bincount(positions)).labels_[positions]


def _principal_components(space: Space) -> Vectors:
    """BIC charges for every dimension, and a few services cannot pay for many."""
    return space.coordinates(min(_XMEANS_DIMENSIONS, math.isqrt(len(space.rows)) // 2 + 1))


def _x_means(space: Space, k: int, seed: int) -> Labels:
    points = _principal_components(space)
    return xmeans(points, max_clusters=k or _XMEANS_MOST_CLUSTERS, seed=seed).labels


def _bagged_x_means(space: Space, k: int, seed: int) -> Labels:
    points = _principal_components(space)
    return bagged_xmeans(points, max_clusters=k or _XMEANS_MOST_CLUSTERS, seed=seed).labels


BY_NAME: dict[str, Algorithm] = {
    "auto": communities,
    "ap": affinity_propagation,
    "hac": agglomerative,
    "kmeans": kmeans,
    "xmeans": _x_means,
    "bagged-xmeans": _bagged_x_means,
}
