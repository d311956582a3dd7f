"""The default clustering: communities in the graph of nearest neighbours."""

import math

import numpy as np

from discovery.clustering.louvain import Graph, louvain
from discovery.clustering.neighbours import distinct_rows, nearest_rows
from discovery.clustering.xmeans import Labels
from indexer.embeddings import Vectors

_NEIGHBOURS = 10


class Neighbourhoods:
    """Unit rows with their nearest neighbours, which every seed and the map can share."""

    def __init__(self, points: Vectors) -> None:
        # Copies count once, or they would be each other's only neighbours.
        self.firsts, self.positions = distinct_rows(points)
        self.points = points[self.firsts]
        size = len(self.points)
        self.nearest = nearest_rows(self.points, min(_NEIGHBOURS, math.isqrt(size) // 2 + 1))

    def graph(self) -> Graph:
        size, count = self.nearest.rows.shape
        own, other = np.repeat(np.arange(size), count), self.nearest.rows.ravel()
        weights = self.nearest.similarities.ravel().clip(min=0).astype(float)
        return Graph(size, np.r_[own, other], np.r_[other, own], np.r_[weights, weights])

    def cluster(self, seed: int = 0) -> Labels:
        graph = self.graph()
        if not graph.weights.any():
            return self.positions
        return louvain(graph, 1, np.random.default_rng(seed))[self.positions]
