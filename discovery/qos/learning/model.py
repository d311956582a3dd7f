"""A trained classifier, with everything needed to apply, explain and store it."""

from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from discovery.qos.attributes import ATTRIBUTES, NAMES, Floats
from discovery.qos.eqws import DERIVED, derived_values
from discovery.qos.learning.predictors import Forest, Integers, Predictor, Tree

TimeScale = Literal["plain", "reciprocal", "logarithm"]


class Features(Struct, frozen=True):
    """How measurements become a classifier's input."""

    names: tuple[str, ...]
    """Attributes, then any derived values."""
    typical: Floats
    """The training rows' medians, which stand in for what a row lacks."""
    shortest: Floats
    """Half the smallest positive training values. Times are raised to it before rescaling."""
    time_scale: TimeScale = "plain"

    @property
    def attributes(self) -> list[str]:
        return [name for name in self.names if name in NAMES]

    def suffice(self, values: Floats) -> NDArray[np.bool_]:
        """With under half of the attributes measured, a row's class would be mostly guesswork."""
        measured = ~np.isnan(values[:, np.isin(NAMES, self.names)])
        return measured.mean(axis=1) >= 0.5

    def __call__(self, values: Floats) -> Floats:
        values = np.where(np.isnan(values), self.typical, values)
        table = np.hstack([values, derived_values(values)])
        if self.time_scale != "plain":
            times = [column for column, a in enumerate(ATTRIBUTES) if a.lower_is_better]
            rescale = np.reciprocal if self.time_scale == "reciprocal" else np.log
            table[:, times] = rescale(np.maximum(values, self.shortest)[:, times])
        return table[:, [(*NAMES, *DERIVED).index(name) for name in self.names]]


class Model(Struct, frozen=True):
    learner: str
    features: Features
    classes: Integers
    """The position in `CLASSES` of each of the predictor's outputs."""
    predictor: Predictor
    labelled: int
    pseudo_labelled: int = 0
    """Rows that self-training added."""

    @property
    def tree(self) -> Tree | None:
        if isinstance(self.predictor, Forest) and len(self.predictor.trees) == 1:
            return self.predictor.trees[0]
        return None

    def predict(self, values: Floats) -> Integers:
        return self.classes[self.predictor.probabilities(self.features(values)).argmax(axis=1)]

    def to_json(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=np.ndarray.tolist)

    @classmethod
    def from_json(cls, document: bytes) -> "Model":
        return msgspec.json.decode(document, type=cls, dec_hook=_array)


def _array(_: type, items: Any) -> NDArray[Any]:
    return np.array(items)
