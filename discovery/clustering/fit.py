"""How well clusters hold their services, without labels, in time linear in their number."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discovery.clustering.neighbours import cluster_sums
from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors


class Fit(NamedTuple):
    silhouettes: NDArray[np.floating]
    """From -1 to 1. Below 0, a service is nearer to another cluster than to its own."""
    runners_up: Labels
    """The nearest cluster other than each service's own."""


def silhouettes(points: Vectors, labels: Labels) -> Fit:
    """Rousseeuw (1987), by cosine distance between unit rows. Labels run from 0, with no gaps.

    The mean cosine to a cluster's members is the product with their mean, so no pair is visited.
    """
    sizes, everyone = np.bincount(labels), np.arange(len(labels))
    if len(sizes) < 2:
        return Fit(np.zeros(len(labels)), labels)
    products = (points @ cluster_sums(points, labels).T).astype(float)
    peers = sizes[labels] - 1
    with_peers = products[everyone, labels] - np.einsum("ij,ij->i", points, points)
    inside = 1 - with_peers / peers.clip(min=1)
    distances = 1 - products / sizes
    distances[everyone, labels] = np.inf
    outside = distances.min(axis=1)
    scores = (outside - inside) / np.maximum(inside, outside).clip(min=1e-4)
    return Fit(scores.clip(-1, 1) * (peers > 0), distances.argmin(axis=1))


def davies_bouldin(points: Vectors, labels: Labels) -> float | None:
    """Davies and Bouldin (1979); lower is better. None for fewer than two clusters."""
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return None
    centres = cluster_sums(points, labels) / sizes[:, None].astype(points.dtype)
    spreads = np.bincount(labels, np.linalg.norm(points - centres[labels], axis=1)) / sizes
    gaps = np.array([np.linalg.norm(centres - centre, axis=1) for centre in centres])
    ratios = (spreads[:, None] + spreads) / np.where(gaps > 0, gaps, np.inf)
    return float(ratios.max(axis=1).mean())
