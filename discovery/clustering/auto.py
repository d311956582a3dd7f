"""The default clustering, of our own design: small communities of neighbours, merged into topics.

Louvain's method alone favours clusters of one size, so it cuts large topics up and lumps small ones
together. Here it only finds small, pure groups, and those that are most alike are then merged.
"""

import math

import numpy as np

from discovery.clustering.louvain import Graph, louvain, renumbered
from discovery.clustering.neighbours import cluster_sums, distinct_rows, nearest_rows
from discovery.clustering.xmeans import Floats, Labels
from indexer.embeddings import Vectors, unit_rows

_NEIGHBOURS = 6
# Below this many services, Louvain's own communities are small enough already.
_FEWEST_TO_MERGE = 256
_FINE_RESOLUTION = 4
# Times the root of the number of services; close to the usual rule of thumb, the root of n / 2.
_CLUSTERS_PER_ROOT = 0.75
# Merging holds all pairs of groups. With no more than this, that is linear in the services.
_GROUPS_PER_CLUSTER = 8
# Two groups that share more of their links than this are one, however few clusters remain.
_INSEPARABLE = 0.2
# So that groups with no link in common can still merge, by their likeness alone.
_UNLINKED = 0.02


class Neighbourhoods:
    """Unit rows with the graph of their nearest neighbours, which every seed and the map share."""

    def __init__(self, points: Vectors) -> None:
        # Copies count once, or they would be each other's only neighbours.
        self.firsts, self.positions = distinct_rows(points)
        self.points = points[self.firsts]
        nearest = nearest_rows(self.points, min(_NEIGHBOURS, math.isqrt(len(self.points)) + 1))
        size, count = nearest.rows.shape
        own, other = np.repeat(np.arange(size), count), nearest.rows.ravel()
        weights = nearest.similarities.ravel().clip(min=0) ** 2
        self.graph = Graph(size, np.r_[own, other], np.r_[other, own], np.r_[weights, weights])

    def cluster(self, seed: int = 0) -> Labels:
        """Labels from 0, with no gaps."""
        graph, random = self.graph, np.random.default_rng(seed)
        if not graph.weights.any():
            return self.positions
        if graph.size < _FEWEST_TO_MERGE:
            return self._merged(louvain(graph, 1, random), graph.size)[self.positions]
        most = int(_CLUSTERS_PER_ROOT * math.sqrt(graph.size))
        return self._merged(self._groups(_GROUPS_PER_CLUSTER * most, random), most)[self.positions]

    def _groups(self, most: int, random: np.random.Generator) -> Labels:
        """Many families of near copies are as many islands, so their centres are grouped again."""
        labels = louvain(self.graph, _FINE_RESOLUTION, random)
        while (count := labels.max() + 1) > most:
            centres = Neighbourhoods(unit_rows(cluster_sums(self.points, labels)))
            labels = louvain(centres.graph, _FINE_RESOLUTION, random)[centres.positions[labels]]
            if labels.max() + 1 == count:
                break
        return labels

    def _merged(self, labels: Labels, most: int) -> Labels:
        coarse, sums = self.graph.contracted(labels), cluster_sums(self.points, labels)
        links: Floats = np.zeros((coarse.size, coarse.size))
        links[coarse.sources, coarse.targets] = coarse.weights
        products: Floats = (sums @ sums.T).astype(float)
        while len(links) > 1:
            shared, alike = (
                _scaled(links, links.sum(axis=1)),
                _scaled(products, products.diagonal()),
            )
            scores = _affinity(shared, alike, np.bincount(labels))
            if len(links) <= most:
                scores[shared < _INSEPARABLE] = -np.inf
            np.fill_diagonal(scores, -np.inf)
            if scores.max() == -np.inf:
                break
            kept, gone = np.unravel_index(scores.argmax(), scores.shape)
            links, products = _folded(links, kept, gone), _folded(products, kept, gone)
            labels = renumbered(np.where(labels == gone, kept, labels))
        return labels


def _affinity(shared: Floats, alike: Floats, sizes: Labels) -> Floats:
    """The share of links in common, times the cosine of the centres. Small groups go first."""
    return (shared + _UNLINKED) * alike * (1 / sizes[:, None] + 1 / sizes) ** 0.25


def _scaled(pairs: Floats, totals: Floats) -> Floats:
    return pairs / np.sqrt(np.outer(totals, totals)).clip(min=1e-12)


def _folded(pairs: Floats, kept: np.intp, gone: np.intp) -> Floats:
    pairs[kept] += pairs[gone]
    pairs[:, kept] += pairs[:, gone]
    return np.delete(np.delete(pairs, gone, axis=0), gone, axis=1)
