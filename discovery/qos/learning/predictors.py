"""Fitted classifiers as plain arrays, so that they are stored as JSON and run on NumPy alone.

Each gives one probability for each class that it was trained on.
"""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from discovery.qos.attributes import Floats

Integers = NDArray[np.intp]
LEAF = -1
_ROWS_AT_ONCE = 256  # Bounds the memory of distances to every stored point.


class Scaling(Struct, frozen=True):
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, features: Floats) -> "Scaling":
        spread = features.std(axis=0)
        return cls(features.mean(axis=0), np.where(spread > 1e-12, spread, 1.0))

    def __call__(self, features: Floats) -> Floats:
        return (features - self.mean) / self.spread


class Tree(Struct, frozen=True):
    """Node 0 is the root. A row goes left when its feature is at most the threshold."""

    feature: Integers
    threshold: Floats
    left: Integers
    right: Integers
    value: Floats
    """Nodes by classes: counts of training rows, or a boosted tree's margins."""

    def step(self, features: Floats, nodes: Integers) -> Integers:
        # Both libraries chose their thresholds among single-precision values.
        tested = features[np.arange(len(nodes)), self.feature[nodes]].astype(np.float32)
        onward = np.where(tested <= self.threshold[nodes], self.left[nodes], self.right[nodes])
        return np.where(onward == LEAF, nodes, onward)

    def leaf_values(self, features: Floats) -> Floats:
        nodes = np.zeros(len(features), dtype=np.intp)
        while (self.left[nodes] != LEAF).any():
            nodes = self.step(features, nodes)
        return self.value[nodes]


class Forest(Struct, frozen=True, tag=True):
    trees: list[Tree]

    def probabilities(self, features: Floats) -> Floats:
        return np.mean([_shares(tree.leaf_values(features)) for tree in self.trees], axis=0)


class Boosted(Struct, frozen=True, tag=True):
    trees: list[Tree]

    def probabilities(self, features: Floats) -> Floats:
        return _softmax(np.sum([tree.leaf_values(features) for tree in self.trees], axis=0))


class Network(Struct, frozen=True, tag=True):
    """Rectified layers and a softmax. With one layer it is logistic regression."""

    scaling: Scaling
    layers: list[tuple[Floats, Floats]]

    def probabilities(self, features: Floats) -> Floats:
        signal = self.scaling(features)
        for weights, bias in self.layers[:-1]:
            signal = np.maximum(signal @ weights + bias, 0)
        weights, bias = self.layers[-1]
        return _softmax(signal @ weights + bias)


class Kernel(Struct, frozen=True, tag=True):
    """Support vector machines with a radial kernel, and a network that reads their margins."""

    scaling: Scaling
    points: Floats
    weights: Floats
    calibration: Network

    def probabilities(self, features: Floats) -> Floats:
        gamma = 1 / features.shape[1]
        margins = [
            np.exp(-gamma * distances) @ self.weights
            for distances in _squared_distances(self.scaling(features), self.points)
        ]
        return self.calibration.probabilities(np.vstack(margins))


class Neighbours(Struct, frozen=True, tag=True):
    scaling: Scaling
    points: Floats
    labels: Integers
    count: int

    def probabilities(self, features: Floats) -> Floats:
        nearest = [
            np.argpartition(distances, self.count - 1)[:, : self.count].copy()
            for distances in _squared_distances(self.scaling(features), self.points)
        ]
        return np.eye(self.labels.max() + 1)[self.labels[np.vstack(nearest)]].mean(axis=1)


class Gaussians(Struct, frozen=True, tag=True):
    means: Floats
    variances: Floats
    priors: Floats

    def probabilities(self, features: Floats) -> Floats:
        misfit = (features[:, None] - self.means) ** 2 / self.variances + np.log(self.variances)
        return _softmax(np.log(self.priors) - misfit.sum(axis=2) / 2)


class Ordinal(Struct, frozen=True, tag=True):
    """One weighted sum, cut into ordered classes (McCullagh's proportional odds, 1980)."""

    scaling: Scaling
    weights: Floats
    cuts: Floats

    def probabilities(self, features: Floats) -> Floats:
        margins = (self.scaling(features) @ self.weights)[:, None] + self.cuts
        worse_than = (1 + np.tanh(margins / 2)) / 2
        return np.maximum(-np.diff(worse_than, prepend=1, append=0), 0)


Predictor = Forest | Boosted | Network | Kernel | Neighbours | Gaussians | Ordinal


def _shares(amounts: Floats) -> Floats:
    return amounts / amounts.sum(axis=1, keepdims=True)


def _softmax(margins: Floats) -> Floats:
    if margins.shape[1] == 1:  # Two-class models give only the margin of the second class.
        margins = np.hstack([np.zeros_like(margins), margins])
    return _shares(np.exp(margins - margins.max(axis=1, keepdims=True)))


def _squared_distances(features: Floats, points: Floats) -> Iterator[Floats]:
    norms = (points**2).sum(axis=1)
    for block in np.array_split(features, len(features) // _ROWS_AT_ONCE + 1):
        yield np.maximum((block**2).sum(axis=1)[:, None] - 2 * block @ points.T + norms, 0)
