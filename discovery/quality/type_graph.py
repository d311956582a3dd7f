"""How large a service's types are when written out, found without writing them out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from indexer.model import Field, Type

LARGEST = 10**15
"""Shared types can double a size at each level. Sizes stop here, where floats are still exact."""


class Extent(NamedTuple):
    """The tree beneath some fields."""

    weight: int = 0
    leaves: int = 0
    mean_depth: float = 0.0
    """Of the leaves, where the fields themselves are at depth 1."""
    depth: int = 0
    has_wildcard: bool = False


class TypeGraph:
    """A field or base that leads back to its owner weighs nothing, so that every tree ends."""

    def __init__(self, types: Sequence[Type]) -> None:
        self._types = types
        self._uses = [[*kind.bases, *[member.type for member in kind.fields]] for kind in types]
        self._cycles = strong_components(self._uses)
        self._cycle_of = {at: number for number, cycle in enumerate(self._cycles) for at in cycle}
        self._extents = [Extent(has_wildcard=kind.kind == "any") for kind in types]
        for number, cycle in enumerate(self._cycles):
            for at in cycle:
                if self._uses[at]:
                    self._extents[at] = self._extent(types[at].fields, types[at].bases, number)
            if len(cycle) > 1 and any(self._extents[at].has_wildcard for at in cycle):
                for at in cycle:
                    self._extents[at] = self._extents[at]._replace(has_wildcard=True)

    def extent(self, fields: Iterable[Field]) -> Extent:
        """The tree of a message's parts."""
        return self._extent(fields, (), None)

    def mean_overlap(self, roots: Sequence[Iterable[int]]) -> float:
        """The mean Jaccard index between the declared types that each two sets of roots reach."""
        reached_by = [0] * len(self._cycles)
        for bit, positions in enumerate(roots):
            for at in positions:
                reached_by[self._cycle_of[at]] |= 1 << bit
        masks: Counter[int] = Counter()
        for number in reversed(range(len(self._cycles))):
            mask = reached_by[number]
            for at in self._cycles[number] if mask else ():
                if is_declared(self._types[at]):
                    masks[mask] += 1
                for used in self._uses[at]:
                    reached_by[self._cycle_of[used]] |= mask
        if not masks:
            return 0.0
        count = len(roots)
        packed = b"".join(mask.to_bytes((count + 7) // 8, "little") for mask in masks)
        rows = np.frombuffer(packed, np.uint8).reshape(len(masks), -1)
        reach = np.unpackbits(rows, axis=1, count=count, bitorder="little").astype(float)
        shared = (reach.T * list(masks.values())) @ reach
        sizes = shared.diagonal()
        jaccard = shared / np.maximum(sizes[:, None] + sizes - shared, 1)
        return float(jaccard.sum() - jaccard.trace()) / (count * (count - 1))

    def _extent(self, fields: Iterable[Field], bases: Iterable[int], cycle: int | None) -> Extent:
        weight = leaves = depth = 0
        depths, has_wildcard = 0.0, False
        for base in bases:
            if self._cycle_of[base] != cycle:
                inherited = self._extents[base]
                weight, leaves = weight + inherited.weight, leaves + inherited.leaves
                depths += inherited.mean_depth * inherited.leaves
                depth = max(depth, inherited.depth)
                has_wildcard = has_wildcard or inherited.has_wildcard
        for member in fields:
            if self._cycle_of[member.type] == cycle:
                continue
            inner = self._extents[member.type]
            has_wildcard = has_wildcard or inner.has_wildcard
            if self._types[member.type].kind in ("record", "array"):
                is_nested = cycle is not None and inner.weight > 0
                weight += 1 + inner.weight + is_nested
                leaves += inner.leaves
                depths += (inner.mean_depth + 1) * inner.leaves
            else:
                weight, leaves, depths = weight + 1, leaves + 1, depths + 1
            if inner.depth >= depth:
                depth = inner.depth + 1
        mean_depth = depths / leaves if leaves else 0.0
        return Extent(min(weight, LARGEST), min(leaves, LARGEST), mean_depth, depth, has_wildcard)


def is_declared(kind: Type) -> bool:
    """Whether the description defines the type, rather than taking it from its language."""
    return kind.kind in ("record", "array") or (bool(kind.name) and kind.origin != "builtin")


def strong_components(edges: Sequence[Sequence[int]]) -> list[list[int]]:
    """Tarjan's algorithm (1972), without recursion. Each component follows those it points to."""
    done = len(edges) + 1
    lowest = [0] * len(edges)
    components: list[list[int]] = []
    unplaced: list[int] = []
    for root in range(len(edges)):
        if lowest[root]:
            continue
        unplaced.append(root)
        lowest[root] = 1
        path = [(root, 1, iter(edges[root]))]
        while path:
            node, height, targets = path[-1]
            for target in targets:
                if not lowest[target]:
                    unplaced.append(target)
                    lowest[target] = len(unplaced)
                    path.append((target, len(unplaced), iter(edges[target])))
                    break
                if lowest[target] < lowest[node]:
                    lowest[node] = lowest[target]
            else:
                path.pop()
                if lowest[node] == height:
                    components.append(unplaced[height - 1 :])
                    del unplaced[height - 1 :]
                    for member in components[-1]:
                        lowest[member] = done
                elif lowest[node] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[node]
    return components
