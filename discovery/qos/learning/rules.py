"""A decision tree in words: all its rules, or the path that one service takes."""

from collections.abc import Iterator

import numpy as np

from discovery.qos.attributes import NAMES, Floats, find_attribute
from discovery.qos.classes import CLASSES
from discovery.qos.learning.model import Model
from discovery.qos.learning.predictors import LEAF, Tree
from indexer.errors import DiscoveryError


class Rules:
    def __init__(self, model: Model) -> None:
        if model.tree is None:
            raise DiscoveryError(
                f"The {model.learner} classifier is not a tree. Train one with --classifier id3."
            )
        self.tree: Tree = model.tree
        self._model = model

    def is_leaf(self, node: int) -> bool:
        return bool(self.tree.left[node] == LEAF)

    def children(self, node: int) -> tuple[int, int]:
        return int(self.tree.left[node]), int(self.tree.right[node])

    def condition(self, node: int, *, left: bool = True) -> str:
        name = self._model.features.names[self.tree.feature[node]]
        return f"{name} {'<=' if left else '>'} {_shown(name, self.tree.threshold[node])}"

    def outcome(self, node: int) -> str:
        return CLASSES[self._model.classes[self.tree.value[node].argmax()]]

    def support(self, node: int) -> str:
        counts = self.tree.value[node]
        return f"{counts.max():.0f} of {counts.sum():.0f}"

    def __iter__(self) -> Iterator[str]:
        """One rule for each leaf, with only the tightest bound on each side of an attribute."""
        pending: list[tuple[int, dict[tuple[int, bool], str]]] = [(0, {})]
        while pending:
            node, bounds = pending.pop()
            if self.is_leaf(node):
                conditions = " AND ".join(bounds.values()) or "always"
                yield f"IF {conditions} THEN {self.outcome(node)} ({self.support(node)} rows)"
                continue
            for child, left in zip(self.children(node)[::-1], (False, True), strict=True):
                side = int(self.tree.feature[node]), left
                pending.append((child, bounds | {side: self.condition(node, left=left)}))

    def walk(self) -> Iterator[tuple[int, int]]:
        """Each node with its depth: parents first, and left before right."""
        pending = [(0, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            if not self.is_leaf(node):
                pending.extend((child, depth + 1) for child in reversed(self.children(node)))

    def visited(self, row: Floats) -> list[int]:
        features, nodes = self._model.features(row[None]), [0]
        while not self.is_leaf(nodes[-1]):
            nodes.append(int(self.tree.step(features, np.array(nodes[-1:]))[0]))
        return nodes

    def path(self, row: Floats) -> list[str]:
        *forks, leaf = nodes = self.visited(row)
        steps = [
            self.condition(node, left=onward == self.tree.left[node])
            for node, onward in zip(forks, nodes[1:], strict=True)
        ]
        return [*steps, f"{self.outcome(leaf)} ({self.support(leaf)} training rows)"]


def _shown(name: str, value: float) -> str:
    return find_attribute(name).show(value) if name in NAMES else f"{value:.6g}"
