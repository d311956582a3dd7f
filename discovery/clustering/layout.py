"""A two-dimensional map on which neighbours lie close together.

The forces are UMAP's (McInnes, Healy and Melville, 2018), applied to all points at once. Links
within a cluster pull harder than links between two. Points are complex numbers here.
"""

import numpy as np
from numpy.typing import NDArray

from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.neighbours import cluster_sums
from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors, unit_rows

_STEPS = 120
_PUSHERS, _PUSH = 12, 7
_PULL_BETWEEN_CLUSTERS = 0.08
_GRAVITY = 0.012
_COPIES_APART = 0.004


def lay_out(space: Neighbourhoods, labels: Labels) -> NDArray[np.float32]:
    """An x and a y from 0 to 1 for each point. Labels run from 0, with no gaps."""
    if len(labels) < 2:
        return np.full((len(labels), 2), 0.5, np.float32)
    random = np.random.default_rng(0)
    groups, graph = labels[space.firsts], space.graph
    size, sources, targets = graph.size, graph.sources, graph.targets
    centres = _principal_plane(unit_rows(cluster_sums(space.points, groups)))
    places = centres[groups] * size**0.35 + random.normal(size=(size, 2)) @ [0.5, 0.5j]
    strengths = np.where(groups[sources] == groups[targets], 1, _PULL_BETWEEN_CLUSTERS)
    strengths /= np.bincount(sources, minlength=size)[sources]
    for rate in np.linspace(1, 0.02, _STEPS):
        towards = places[targets] - places[sources]
        pulls = towards * (strengths / (1 + towards.real**2 + towards.imag**2))
        away = places - places[random.integers(size, size=(_PUSHERS, size))]
        squares = away.real**2 + away.imag**2
        places += rate * (
            np.bincount(sources, pulls.real, size)
            + np.bincount(sources, pulls.imag, size) * 1j
            + (away / ((0.05 + squares) * (1 + squares))).mean(axis=0) * _PUSH
            - _GRAVITY * places
        )
    plane = np.column_stack([places.real, places.imag])[space.positions]
    spans = np.ptp(plane, axis=0)
    scaled = np.divide(plane - plane.min(axis=0), spans, np.full_like(plane, 0.5), where=spans > 0)
    return jittered(scaled)


def jittered(positions: NDArray[np.floating]) -> NDArray[np.float32]:
    """Moved a little, so that copies of one service can each be clicked."""
    noise = np.random.default_rng(0).normal(0, _COPIES_APART, positions.shape)
    return (positions + noise).clip(0, 1).astype(np.float32)


def _principal_plane(rows: Vectors) -> NDArray[np.complex128]:
    offsets = rows - rows.mean(axis=0)
    axes = np.linalg.eigh(offsets @ offsets.T)[1]
    return (axes[:, -1] + 1j * axes[:, -min(2, len(rows))]).astype(complex) * len(rows) ** 0.5 / 2
