"""The table of learners. Each scales, selects and tunes on the training rows alone."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from discovery.qos.attributes import Floats
from discovery.qos.prediction.dataset import Integers
from discovery.qos.prediction.elm import KERNELS, tuned_predictions
from discovery.qos.prediction.selection import component_weights, reduct
from discovery.quality.metrics import BASKI_MISRA, CKJM, METRICS, SNEED

FEATURE_SETS = {
    "AM": "all 37 metrics",
    "OOM": "the 19 of Chidamber and Kemerer",
    "HMS": "Sneed's 12",
    "BMS": "the 6 of Baski and Misra",
    "PCA": "principal components after varimax",
    "RSA": "a rough-set reduct",
}
_SUITES = {"OOM": CKJM, "HMS": SNEED, "BMS": BASKI_MISRA}
_TREES = 100


class Split:
    """Rows to learn from, with any number of targets, and rows to predict."""

    def __init__(
        self, features: Floats, targets: Floats, providers: Integers, unseen: Floats
    ) -> None:
        self.features = features
        self.targets = targets
        self.providers = providers
        self.unseen = unseen

    def feature_set(self, name: str) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Scaled features, targets and unseen rows: once, or for RSA once for each target."""
        known, unseen = damped(self.features), damped(self.unseen)
        if name == "RSA":
            for target, columns in zip(self.targets.T, self._reducts, strict=True):
                yield _scaled(known[:, columns], target[:, None], unseen[:, columns])
        elif name == "PCA":
            weights = component_weights(known)
            yield _scaled(known @ weights, self.targets, unseen @ weights)
        else:
            columns = [at for at, m in enumerate(METRICS) if m.suite == _SUITES.get(name, m.suite)]
            yield _scaled(known[:, columns], self.targets, unseen[:, columns])

    @cached_property
    def _reducts(self) -> list[list[int]]:
        return [reduct(damped(self.features), target) for target in self.targets.T]


class Learner(NamedTuple):
    name: str
    predict: Callable[[Split], Floats]
    kernel: str = ""
    feature_set: str = ""
    """With `kernel`, set only for the paper's learners."""


def damped(features: Floats) -> Floats:
    """The metrics as logarithms: otherwise one huge service would squeeze all others to zero."""
    return np.log1p(features[:, : len(METRICS)])


def _scaled(known: Floats, targets: Floats, unseen: Floats) -> tuple[Floats, Floats, Floats]:
    lowest, span = known.min(axis=0), np.ptp(known, axis=0)
    span = np.where(span > 1e-12, span, np.inf)
    return (known - lowest) / span, targets, np.clip((unseen - lowest) / span, 0, 1)


def _median(split: Split) -> Floats:
    return np.tile(np.median(split.targets, axis=0), (len(split.unseen), 1))


def _elm(split: Split, *, kernel: str, feature_set: str) -> Floats:
    return np.hstack(
        [
            tuned_predictions(kernel, known, targets, split.providers, unseen)
            for known, targets, unseen in split.feature_set(feature_set)
        ]
    )


def _trees(split: Split, *, columns: slice) -> Floats:
    """Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).

    Their median, rather than their mean, is the guess with the least absolute error. Checking the
    input again for each small tree, as scikit-learn's forest does, would take most of the time.
    """
    known, unseen = (
        np.log1p(rows[:, columns]).astype(np.float32) for rows in (split.features, split.unseen)
    )
    medians = []
    for target in split.targets.T:
        tree = ExtraTreeRegressor(max_features=0.5, random_state=np.random.RandomState(0))
        votes = [
            tree.fit(known, target, check_input=False).predict(unseen, check_input=False)
            for _ in range(_TREES)
        ]
        medians.append(np.median(votes, axis=0))
    return np.column_stack(medians)


BASELINE = Learner("median", _median)
LEARNERS = (
    BASELINE,
    *(
        Learner(f"{kernel}/{name}", partial(_elm, kernel=kernel, feature_set=name), kernel, name)
        for kernel in KERNELS
        for name in FEATURE_SETS
    ),
    Learner("trees/AM", partial(_trees, columns=slice(len(METRICS)))),
    Learner("trees/traits", partial(_trees, columns=slice(None))),
)
