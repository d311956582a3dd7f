"""Estimates for unmeasured services, of the attributes that can be predicted at all."""

from datetime import UTC, datetime

import numpy as np
from msgspec import Struct

from discovery.qos.attributes import NAMES, Floats
from discovery.qos.prediction.dataset import MOST_SERVICES, describe, measured_dataset
from discovery.qos.prediction.estimates import (
    COVERAGE,
    Interval,
    ServiceEstimates,
    StoredEstimates,
    write_estimates,
)
from discovery.qos.prediction.learners import Learner
from discovery.qos.prediction.validation import Trial, cross_validate, predictions
from discovery.snapshot import Snapshot
from indexer.build.progress import Progress, silent
from indexer.store import Generation

_FEWEST_OF_A_KIND = 10


class Verdict(Struct, frozen=True):
    """How the best learner fared on one attribute."""

    attribute: str
    learner: str
    error_ratio: float
    p_value: float
    estimated: bool


class Outcome(Struct, frozen=True):
    measured: int
    """How many services were learned from."""
    attributes: list[Verdict]


def predict(
    snapshot: Snapshot, *, most: int = MOST_SERVICES, progress: Progress = silent
) -> Outcome:
    """Replace the stored estimates."""
    generation, values = snapshot.generation, snapshot.ratings.values
    data = measured_dataset(generation, values, most=most)
    trials = cross_validate(data, range(len(NAMES)), progress=progress)
    winners = [(trial, best) for trial in trials if trial.beats_baseline(best := trial.best())]
    rows = _candidates(generation, values) if winners else []
    progress("Estimating", 0, None)
    unseen, _ = describe(generation, rows)
    intervals: list[dict[str, Interval]] = [{} for _ in rows]
    for trial, learner in winners if rows else ():
        column = NAMES.index(trial.target.name)
        known = data.where(~np.isnan(data.targets[:, column]))
        guesses = predictions(known, [column], unseen, [learner])[learner][:, 0]
        for found, numbers in zip(intervals, with_intervals(trial, learner, guesses), strict=True):
            found[trial.target.name] = Interval(*(float(f"{number:.3g}") for number in numbers))
    learners = {trial.target.name: learner.name for trial, learner in winners}
    services = {
        generation.services[row].id: ServiceEstimates(generation.services[row].fingerprint, found)
        for row, found in zip(rows, intervals, strict=True)
    }
    today = datetime.now(UTC).date().isoformat()
    write_estimates(generation.folder, StoredEstimates(today, learners, services))
    return Outcome(len(data.providers), [_verdict(trial) for trial in trials])


def with_intervals(trial: Trial, learner: Learner, guesses: Floats) -> Floats:
    """Rows of guess, low and high. The margin is a quantile of the misses on held-out providers."""
    target = trial.target
    misses = abs(target.forward(trial.predicted[learner]) - target.forward(trial.actual))
    margin = np.quantile(misses, COVERAGE, method="higher")
    ends = target.backward(target.forward(guesses)[:, None] + np.array([0, -margin, margin]))
    return np.clip(ends, 0, 100 if target.unit == "%" else None)


def _candidates(generation: Generation, values: Floats) -> list[int]:
    """What was learned from WSDL says nothing of OpenAPI, or the other way round."""
    unmeasured = np.isnan(values).all(axis=1)
    is_wsdl = np.array([service.format.startswith("wsdl") for service in generation.services])
    examples = np.bincount(is_wsdl[~unmeasured], minlength=2)
    is_known_kind = examples[is_wsdl.astype(int)] >= _FEWEST_OF_A_KIND
    rows = np.flatnonzero(unmeasured & is_known_kind).tolist()
    return [row for row in rows if generation.services[row].operations]


def _verdict(trial: Trial) -> Verdict:
    best = trial.best()
    ratio, p_value = trial.ratio(best), trial.p_value(best)
    return Verdict(trial.target.name, best.name, ratio, p_value, trial.beats_baseline(best))
