"""Stored estimates. They are derived, so they live apart from measurements and never mix in."""

import uuid
from collections.abc import Hashable, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from discovery.qos.attributes import ATTRIBUTES, NAMES, Floats
from discovery.qos.classes import UNRATED
from discovery.qos.ratings import Origin, Rating, Ratings
from indexer.errors import IndexUnavailableError
from indexer.store.disk import flush_to_disk, stamp_of
from indexer.store.records import ServiceRecord

FILE_NAME = "qos-estimates.msgpack"
COVERAGE = 0.8
"""The share of services whose true value an interval is meant to hold."""

_NOTE = "Not measured: this class rests only on values estimated from the service's interface."


class Interval(Struct, frozen=True, array_like=True, gc=False):
    value: float
    low: float
    high: float


class ServiceEstimates(Struct, frozen=True, array_like=True):
    fingerprint: str
    intervals: dict[str, Interval]
    """By attribute."""


class StoredEstimates(Struct, frozen=True):
    date: str = ""
    learners: dict[str, str] = {}
    """By attribute."""
    services: dict[str, ServiceEstimates] = {}
    """By id."""


class EstimatedValue(Struct, frozen=True):
    attribute: str
    label: str
    value: float
    low: float
    high: float
    unit: str
    text: str
    """Such as `about 89% (78% to 100%)`."""
    learner: str


class Estimates:
    """Those that still hold: an estimate lapses when its service's interface changes."""

    def __init__(self, stored: StoredEstimates, services: Sequence[ServiceRecord]) -> None:
        self.date = stored.date
        self._learners = stored.learners
        self._intervals = {
            row: found.intervals
            for row, service in enumerate(services if stored.services else ())
            if (found := stored.services.get(service.id))
            and found.fingerprint == service.fingerprint
        }
        self.values: Floats = np.full((len(services), len(ATTRIBUTES)), np.nan)
        for row, intervals in self._intervals.items():
            for name, interval in intervals.items():
                self.values[row, NAMES.index(name)] = interval.value

    def __len__(self) -> int:
        return len(self._intervals)

    def intervals(self, row: int, measured: Ratings) -> list[EstimatedValue]:
        """For display. A service that has since been measured has none."""
        if not np.isnan(measured.values[row]).all():
            return []
        found = []
        for name, interval in self._intervals.get(row, {}).items():
            attribute, numbers = ATTRIBUTES[NAMES.index(name)], msgspec.structs.astuple(interval)
            text = "about {} ({} to {})".format(*map(attribute.show, numbers))
            value, low, high = numbers
            learner = self._learners[name]
            found.append(
                EstimatedValue(
                    name, attribute.label, value, low, high, attribute.unit, text, learner
                )
            )
        return found

    def ratings(self, measured: Ratings) -> "EstimatedRatings":
        """What applies when the user asks for estimates."""
        return EstimatedRatings(measured, self)


class EstimatedRatings(Ratings):
    """Measured services keep their ratings. `estimated` marks those classed from estimates."""

    def __init__(self, measured: Ratings, estimates: Estimates) -> None:
        unmeasured = np.asarray(np.isnan(measured.values).all(axis=1))
        origin = Origin("estimated from the interface", estimates.date)
        super().__init__(
            np.where(unmeasured[:, None], estimates.values, measured.values),
            measured.settings,
            measured.model,
            lambda row, column: origin,
            lambda row: [_NOTE],
        )
        # WsRF is relative to the set, so the estimates would otherwise move measured services.
        self.scores = np.where(unmeasured, self.scores, measured.scores)
        self.classes = np.where(unmeasured, self.classes, measured.classes)
        self.estimated = unmeasured & (self.classes != UNRATED)
        self._measured = measured

    def rating(self, row: int) -> Rating:
        return super().rating(row) if self.estimated[row] else self._measured.rating(row)


def estimates_revision(folder: Path) -> Hashable:
    """Changes whenever the estimates do, and costs one system call."""
    return stamp_of(folder / FILE_NAME)


def read_estimates(folder: Path, services: Sequence[ServiceRecord]) -> Estimates:
    path = folder / FILE_NAME
    try:
        return Estimates(msgspec.msgpack.decode(path.read_bytes(), type=StoredEstimates), services)
    except FileNotFoundError:
        return Estimates(StoredEstimates(), services)
    except (msgspec.DecodeError, ValueError) as error:
        raise IndexUnavailableError(
            f"{path} is damaged ({error}). Run `discovery qos predict` again, or with --clear."
        ) from error


def write_estimates(folder: Path, stored: StoredEstimates) -> None:
    draft = folder / f".{FILE_NAME}.{uuid.uuid4().hex}"
    try:
        draft.write_bytes(msgspec.msgpack.encode(stored))
        flush_to_disk(draft)
        draft.replace(folder / FILE_NAME)
    finally:
        draft.unlink(missing_ok=True)


def clear_estimates(folder: Path) -> None:
    (folder / FILE_NAME).unlink(missing_ok=True)
