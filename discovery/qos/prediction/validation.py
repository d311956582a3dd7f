"""Ten-fold cross-validation of every learner, grouped by provider."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

from discovery.qos.attributes import Floats
from discovery.qos.prediction.dataset import TARGETS, Dataset, Integers, Target
from discovery.qos.prediction.folds import grouped_folds, held_out
from discovery.qos.prediction.learners import BASELINE, LEARNERS, Learner, Split
from indexer.build.progress import Progress, silent

FOLDS = 10
# The best of twenty learners beats the baseline a little by luck alone, so a win must be clear.
LARGEST_RATIO, LARGEST_P = 0.9, 0.01


class Errors(NamedTuple):
    mae: float
    mmre: float
    """Over the services whose true value is not zero."""
    rmse: float
    r: float


class Trial(NamedTuple):
    """One target's true values, and what each learner predicted while they were held out."""

    target: Target
    actual: Floats
    folds: Integers
    predicted: dict[Learner, Floats]

    def errors(self, learner: Learner) -> Errors:
        return errors_of(self.actual, self.predicted[learner])

    def ratio(self, learner: Learner) -> float:
        """Its MAE as a share of the baseline's."""
        return self.errors(learner).mae / self.errors(BASELINE).mae

    def p_value(self, learner: Learner) -> float:
        """Of a one-sided paired t-test over the folds, that its MAE is below the baseline's."""
        ours, baseline = (
            np.array([misses[test].mean() for test in held_out(self.folds)])
            for misses in (abs(self.predicted[each] - self.actual) for each in (learner, BASELINE))
        )
        return paired_p(ours, baseline, alternative="less")

    def best(self, among: Sequence[Learner] = LEARNERS[1:]) -> Learner:
        return min(among, key=lambda learner: self.errors(learner).mae)

    @property
    def best_constant_mae(self) -> float:
        """A median that flips between two common values from fold to fold is too easy to beat."""
        return float(abs(self.actual - np.median(self.actual)).mean())

    def ratio_to_any_constant(self, learner: Learner) -> float:
        return self.errors(learner).mae / self.best_constant_mae

    def beats_baseline(self, learner: Learner) -> bool:
        ratio = max(self.ratio(learner), self.ratio_to_any_constant(learner))
        return ratio <= LARGEST_RATIO and self.p_value(learner) < LARGEST_P


def errors_of(actual: Floats, predicted: Floats) -> Errors:
    misses, nonzero = abs(predicted - actual), actual != 0
    varies = np.ptp(predicted) > 1e-9 and np.ptp(actual) > 1e-9
    return Errors(
        float(misses.mean()),
        float((misses[nonzero] / actual[nonzero]).mean()) if nonzero.any() else np.nan,
        float(np.sqrt((misses**2).mean())),
        float(np.corrcoef(actual, predicted)[0, 1]) if varies else np.nan,
    )


def paired_p(first: Floats, second: Floats, *, alternative: str = "two-sided") -> float:
    if np.allclose(first, second):
        return 1.0
    return float(stats.ttest_rel(first, second, alternative=alternative).pvalue)


def predictions(
    data: Dataset, columns: Sequence[int], unseen: Floats, learners: Sequence[Learner]
) -> dict[Learner, Floats]:
    """Learn some targets that every row of `data` has. No guess leaves the range that was seen."""
    learned = np.column_stack([TARGETS[at].forward(data.targets[:, at]) for at in columns])
    split, found = Split(data.features, learned, data.providers, unseen), {}
    # These matrices are so small that threads only get in each other's way.
    with threadpool_limits(1):
        for learner in learners:
            guesses = np.clip(learner.predict(split), learned.min(axis=0), learned.max(axis=0))
            found[learner] = np.column_stack(
                [TARGETS[at].backward(guess) for at, guess in zip(columns, guesses.T, strict=True)]
            )
    return found


def cross_validate(
    data: Dataset,
    columns: Sequence[int],
    *,
    learners: Sequence[Learner] = LEARNERS,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Trial]:
    """One trial for each of the targets that is measured often enough, and varies."""
    # Targets that are known for the same services share their kernels and factorisations.
    batches = defaultdict(list)
    for column in filter(data.can_learn, columns):
        batches[np.isnan(data.targets[:, column]).tobytes()].append(column)
    trials = {}
    for number, batch in enumerate(batches.values()):
        known = data.where(~np.isnan(data.targets[:, batch[0]]))
        folds = grouped_folds(known.providers, FOLDS, seed)
        predicted = {learner: np.empty((len(folds), len(batch))) for learner in learners}
        for done, test in enumerate(held_out(folds)):
            progress("Cross-validating", number * FOLDS + done, len(batches) * FOLDS)
            found = predictions(known.where(~test), batch, known.features[test], learners)
            for learner, guesses in found.items():
                predicted[learner][test] = guesses
        for at, column in enumerate(batch):
            own = {learner: guesses[:, at] for learner, guesses in predicted.items()}
            trials[column] = Trial(TARGETS[column], known.targets[:, column], folds, own)
    return [trials[column] for column in sorted(trials)]
