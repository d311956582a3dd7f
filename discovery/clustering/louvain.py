"""Communities of a weighted graph, by Louvain's method (Blondel et al., 2008).

Every build runs this, so it is written on arrays: NetworkX takes longer to import than this takes
to finish. Nodes choose their moves together, and a random share of them then makes the move.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discovery.clustering.xmeans import Labels

_MOST_ROUNDS = 40
# If all moved at once, neighbours would swap places for ever.
_MOVING_SHARE = 0.6


class Graph(NamedTuple):
    """Each edge is listed once in each direction."""

    size: int
    sources: Labels
    targets: Labels
    weights: NDArray[Any]

    def merged(self, sources: Labels, targets: Labels) -> "Graph":
        """With these ends for its edges, and parallel edges added up. Sorted by source."""
        keys, edges = np.unique(sources * self.size + targets, return_inverse=True)
        return Graph(self.size, *np.divmod(keys, self.size), np.bincount(edges, self.weights))

    def contracted(self, labels: Labels) -> "Graph":
        """With one node for each label. Labels run from 0, with no gaps."""
        merged = self.merged(labels[self.sources], labels[self.targets])
        return merged._replace(size=int(labels.max()) + 1)

    def degrees(self) -> NDArray[Any]:
        return np.bincount(self.sources, self.weights, self.size)


def louvain(graph: Graph, resolution: float, random: np.random.Generator) -> Labels:
    """Labels from 0, with no gaps. A lower resolution gives fewer, larger communities."""
    labels = _move_nodes(graph, np.arange(graph.size), resolution, random)
    if len(set(labels)) == graph.size:
        return labels
    coarse = louvain(graph.contracted(labels), resolution, random)
    # Moving single nodes again on the way back is Rotta and Noack's refinement (2011).
    return _move_nodes(graph, coarse[labels], resolution, random)


def renumbered(labels: NDArray[np.integer]) -> Labels:
    return np.unique(labels, return_inverse=True)[1]


def _move_nodes(
    graph: Graph, labels: Labels, resolution: float, random: np.random.Generator
) -> Labels:
    degrees, total = graph.degrees(), graph.weights.sum()
    between = graph.sources != graph.targets
    graph = Graph(graph.size, *(column[between] for column in graph[1:]))
    for _ in range(_MOST_ROUNDS if between.any() else 0):
        _, nodes, offered, links = graph.merged(graph.sources, labels[graph.targets])
        volumes, pull = np.bincount(labels, degrees), resolution * degrees / total
        staying = np.bincount(nodes, links * (offered == labels[nodes]), graph.size)
        staying -= pull * (volumes[labels] - degrees)
        gains = links - pull[nodes] * volumes[offered] - staying[nodes]
        best = np.full(graph.size, 1e-9)
        np.maximum.at(best, nodes, gains)
        wanted = np.flatnonzero(gains == best[nodes])
        if not len(wanted):
            break
        moving = wanted[random.random(graph.size)[nodes[wanted]] < _MOVING_SHARE]
        labels[nodes[moving]] = offered[moving]
    return renumbered(labels)
