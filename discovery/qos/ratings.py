"""The classes of a set of services, for filtering, and each one's rating, for display."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from discovery.qos.attributes import ATTRIBUTES, NAMES, Floats
from discovery.qos.classes import CLASSES, LOWEST_SCORES, UNRATED
from discovery.qos.eqws import DERIVED, derived_values
from discovery.qos.reference import classes_of, held_back_by, reference_scores
from discovery.qos.settings import Settings
from discovery.qos.thresholds import Threshold
from discovery.qos.wsrf import wsrf_scores

if TYPE_CHECKING:
    from discovery.qos.learning.model import Model


class Origin(NamedTuple):
    description: str = ""
    date: str = ""


class RatedValue(Struct, frozen=True):
    attribute: str
    label: str
    value: float
    unit: str
    text: str
    """The value with its unit."""
    origin: str
    date: str
    """The day it was measured, or else imported. Empty for a declared value."""


class DerivedValue(Struct, frozen=True):
    name: str
    value: float
    meaning: str


class Rating(Struct, frozen=True):
    qos_class: str
    score: float | None
    """From 0 to 1; None when unrated."""
    classifier: str
    """`reference`, `wsrf` or the name of a learner."""
    rests_on: int
    """How many of the nine attributes the class rests on."""
    values: list[RatedValue]
    held_back_by: list[str]
    tree_path: list[str]
    derived: list[DerivedValue]
    notes: list[str]


class Ratings:
    """Every array has one row for each service, in the order given."""

    def __init__(
        self,
        values: Floats,
        settings: Settings,
        model: "Model | None" = None,
        origin: Callable[[int, int], Origin] = lambda row, column: Origin(),
        notes: Callable[[int], list[str]] = lambda row: [],
    ) -> None:
        self.values = values
        self.settings = settings
        self.model = model
        self._origin, self._notes = origin, notes
        measured = ~np.isnan(values).all(axis=1)
        self.any_measured = bool(measured.any())
        self.scores: Floats = np.full(len(values), np.nan)
        self.estimated = np.zeros(len(values), dtype=bool)
        """Which services are classed from estimates, not from measurements."""
        self._learned = np.zeros(len(values), dtype=bool)
        if self.any_measured:
            self.scores[measured] = self._score(values[measured])
        if model and self.any_measured:
            self._apply(model)
        self.classes: NDArray[np.uint8] = classes_of(self.scores)

    def passing(self, thresholds: Iterable[Threshold]) -> NDArray[np.bool_]:
        passing = np.ones(len(self.values), dtype=bool)
        for threshold in thresholds:
            passing &= threshold.met_by(self.values)
        return passing

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.classes, minlength=len(CLASSES))
        return dict(zip(CLASSES, counts.tolist(), strict=True))

    def classifier(self, row: int) -> str:
        if self.model and self._learned[row]:
            return self.model.learner
        return "wsrf" if self.settings.classifier == "wsrf" else "reference"

    def rests_on(self, row: int) -> int:
        used = self.settings.weight_row() > 0
        if self.model and self._learned[row]:
            used = np.isin(NAMES, self.model.features.names)
        return int((used & ~np.isnan(self.values[row])).sum())

    def rating(self, row: int) -> Rating:
        values, classifier = self.values[row], self.classifier(row)
        derived = zip(DERIVED.items(), derived_values(values[None])[0].tolist(), strict=True)
        return Rating(
            qos_class=CLASSES[self.classes[row]],
            score=None if self.classes[row] == UNRATED else round(float(self.scores[row]), 4),
            classifier=classifier,
            rests_on=self.rests_on(row),
            values=[
                RatedValue(a.name, a.label, value, a.unit, a.show(value), *self._origin(row, i))
                for i, (a, value) in enumerate(zip(ATTRIBUTES, values.tolist(), strict=True))
                if not np.isnan(value)
            ],
            held_back_by=held_back_by(values, self.settings) if classifier == "reference" else [],
            tree_path=self._tree_path(row),
            derived=[
                DerivedValue(name, round(value, 6), meaning)
                for (name, meaning), value in derived
                if not np.isnan(value)
            ],
            notes=[*self._notes(row), *self._caveats(row)],
        )

    def _score(self, values: Floats) -> Floats:
        if self.settings.classifier == "wsrf":
            return wsrf_scores(values, self.settings.weight_row())
        return reference_scores(values, self.settings)

    def _apply(self, model: "Model") -> None:
        """Move each score into the band of the learned class, so that the two agree."""
        self._learned = model.features.suffice(self.values)
        if self._learned.any():
            classes = model.predict(self.values[self._learned])
            lowest = np.array(LOWEST_SCORES)
            highest = np.array([1.0, *(lowest[:-1] - 0.01)])
            scores = np.nan_to_num(self.scores[self._learned])
            self.scores[self._learned] = np.clip(scores, lowest[classes], highest[classes])

    def _tree_path(self, row: int) -> list[str]:
        if not (self.model and self.model.tree and self._learned[row]):
            return []
        from discovery.qos.learning.rules import Rules

        return Rules(self.model).path(self.values[row])

    def _caveats(self, row: int) -> list[str]:
        if not self.model or self.classes[row] == UNRATED:
            return []
        if not self._learned[row]:
            return [
                "Classed by the reference levels, because under half of the learned "
                "classifier's attributes are measured."
            ]
        values = dict(zip(NAMES, self.values[row], strict=True))
        lacking = [name for name in self.model.features.attributes if np.isnan(values[name])]
        return [f"Typical values stood in for {', '.join(lacking)}."] if lacking else []
