"""The features and targets of a catalogue's services."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discovery.qos.attributes import ATTRIBUTES, Floats
from discovery.qos.prediction.traits import traits_of
from discovery.quality.inspector import survey_of
from discovery.quality.metrics import METRICS, QUALITIES, measure
from discovery.quality.providers import provider_groups
from discovery.quality.relatives import family_heads
from discovery.quality.sneed import qualities
from indexer.errors import DiscoveryError
from indexer.store import Generation

Integers = NDArray[np.intp]

FEWEST_SERVICES, FEWEST_PROVIDERS = 30, 10
MOST_SERVICES = 600
"""Fitting a kernel machine takes time cubic in this."""


class Target(NamedTuple):
    name: str
    unit: str = ""
    """Empty for Sneed's qualities."""

    @property
    def is_circular(self) -> bool:
        """Sneed's qualities are computed from the same facts as the features."""
        return not self.unit

    def forward(self, values: Floats) -> Floats:
        """Times and rates span orders of magnitude, so they are learned as logarithms."""
        return np.log1p(values) if self.unit in ("ms", "/s") else values

    def backward(self, learned: Floats) -> Floats:
        return np.expm1(learned) if self.unit in ("ms", "/s") else learned


TARGETS = (*(Target(a.name, a.unit) for a in ATTRIBUTES), *map(Target, QUALITIES))


class Dataset(NamedTuple):
    """Each array has one row for each service."""

    features: Floats
    """The 37 metrics, then the traits."""
    targets: Floats
    """One column for each of `TARGETS`; NaN where it is not measured."""
    providers: Integers

    @property
    def metrics(self) -> Floats:
        return self.features[:, : len(METRICS)]

    def where(self, chosen: NDArray[np.bool_]) -> "Dataset":
        return Dataset(self.features[chosen], self.targets[chosen], self.providers[chosen])

    def can_learn(self, column: int) -> bool:
        known = ~np.isnan(self.targets[:, column])
        return _is_enough(self.providers[known]) and bool(np.ptp(self.targets[known, column]))


def describe(generation: Generation, rows: Sequence[int]) -> tuple[Floats, Floats]:
    """The services' features, and their qualities."""
    features, scores = [], []
    for row in rows:
        survey = survey_of(generation, row)
        metrics = measure(survey)
        features.append([*metrics.values(), *traits_of(survey)])
        scores.append(list(qualities(survey, metrics).values()))
    return np.array(features, dtype=float), np.array(scores, dtype=float)


def measured_dataset(
    generation: Generation, values: Floats, *, most: int = MOST_SERVICES, seed: int = 0
) -> Dataset:
    """The services with any measurement, or a random `most` of them."""
    providers = np.array(provider_groups(generation.services, family_heads(generation)), np.intp)
    rows = np.flatnonzero(~np.isnan(values).all(axis=1))
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
    if not _is_enough(providers[rows]):
        raise DiscoveryError(
            f"Prediction needs measurements of at least {FEWEST_SERVICES} services from "
            f"{FEWEST_PROVIDERS} providers, and has {len(rows)} from "
            f"{len(set(providers[rows]))}. Add more with `discovery qos import FILE`."
        )
    features, scores = describe(generation, rows.tolist())
    return Dataset(features, np.hstack([values[rows], scores]), providers[rows])


def _is_enough(providers: Integers) -> bool:
    return len(providers) >= FEWEST_SERVICES and len(set(providers)) >= FEWEST_PROVIDERS
