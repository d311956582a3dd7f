"""What a user can set about classes."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from msgspec import Struct, structs

from discovery.qos.attributes import NAMES, Floats, find_attribute
from indexer.errors import DiscoveryError

ClassifierKind = Literal["reference", "wsrf", "learned"]
CLASSIFIERS: tuple[ClassifierKind, ...] = get_args(ClassifierKind)


class Levels(NamedTuple):
    """The values of one attribute that score nothing, begin each class, and score in full."""

    worst: float
    silver: float
    gold: float
    platinum: float
    best: float


DEFAULT_LEVELS = {
    "response_time": Levels(10_000, 1_000, 500, 200, 50),
    "availability": Levels(50, 80, 90, 99, 100),
    "throughput": Levels(0.1, 2, 5, 15, 50),
    "successability": Levels(50, 80, 90, 98, 100),
    "reliability": Levels(20, 60, 75, 90, 100),
    "compliance": Levels(30, 70, 85, 95, 100),
    "best_practices": Levels(30, 65, 80, 90, 100),
    "latency": Levels(10_000, 500, 150, 30, 5),
    "documentation": Levels(0, 10, 40, 80, 100),
}


class Settings(Struct, frozen=True, omit_defaults=True):
    """Weights and levels hold only the attributes that the user has changed."""

    classifier: ClassifierKind = "reference"
    weights: dict[str, float] = {}
    levels: dict[str, Levels] = {}

    def weight(self, name: str) -> float:
        return self.weights.get(name, 1.0)

    def weight_row(self) -> Floats:
        return np.array([self.weight(name) for name in NAMES], dtype=float)

    def levels_of(self, name: str) -> Levels:
        return self.levels.get(name, DEFAULT_LEVELS[name])

    def adjusted(
        self,
        weights: Mapping[str, float],
        levels: Mapping[str, Sequence[float]],
        classifier: ClassifierKind | None = None,
    ) -> Self:
        if classifier and classifier not in CLASSIFIERS:
            raise DiscoveryError(f"{classifier!r} is not one of {', '.join(CLASSIFIERS)}.")
        adjusted = structs.replace(
            self,
            classifier=classifier or self.classifier,
            weights=self.weights | dict(_checked_weight(*item) for item in weights.items()),
            levels=self.levels | dict(_checked_levels(*item) for item in levels.items()),
        )
        if not adjusted.weight_row().any():
            raise DiscoveryError("Every weight would be zero. Give one attribute a weight.")
        return adjusted


def _checked_weight(name: str, weight: float) -> tuple[str, float]:
    if not 0 <= weight <= 1e6:
        raise DiscoveryError(f"The weight of {name} is {weight:g}. Use 0 to 1,000,000.")
    return find_attribute(name).name, float(weight)


def _checked_levels(name: str, values: Sequence[float]) -> tuple[str, Levels]:
    attribute = find_attribute(name)
    rising = values[::-1] if attribute.lower_is_better else values
    largest = 100 if attribute.unit == "%" else math.inf
    if len(values) != len(Levels._fields) or not all(
        0 <= low < high <= largest and math.isfinite(high) for low, high in pairwise(rising)
    ):
        example = ",".join(f"{level:g}" for level in DEFAULT_LEVELS[attribute.name])
        raise DiscoveryError(
            f"The levels of {attribute.name} must be five values, each better than the last: "
            f"{', '.join(Levels._fields)}. For example: {attribute.name}={example}"
        )
    return attribute.name, Levels(*map(float, values))
