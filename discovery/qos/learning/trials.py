"""Score ways of training on the same seeded, stratified 80/20 splits."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import StratifiedShuffleSplit
from threadpoolctl import threadpool_limits

from discovery.qos.attributes import Floats
from discovery.qos.learning.examples import Examples
from discovery.qos.learning.predictors import Integers
from discovery.qos.learning.recipe import Recipe
from discovery.qos.learning.training import train
from indexer.errors import DiscoveryError

TEST_SHARE = 0.2
METRICS = ("F1", "Accuracy", "Precision")
Split = tuple[Integers, Integers]


class Trial(NamedTuple):
    scores: dict[str, Floats]
    """For each of `METRICS`, one score for each split."""
    pseudo_labelled: float = 0
    """The mean number of rows that self-training added."""


class Difference(NamedTuple):
    mean: float
    p_value: float


def stratified_splits(examples: Examples, count: int, seed: int) -> list[Split]:
    splitter = StratifiedShuffleSplit(count, test_size=TEST_SHARE, random_state=seed)
    try:
        return list(splitter.split(*examples))
    except ValueError as error:
        raise DiscoveryError(
            "There are too few labelled rows to hold a fifth of each class back for testing. "
            "Label at least five rows of each class."
        ) from error


def run_trial(
    examples: Examples, splits: list[Split], recipe: Recipe, unlabelled: Floats | None = None
) -> Trial:
    """Everything that is learned, scaling and choice of learner included, sees no test row."""
    values, classes = examples
    with threadpool_limits(1):  # The matrices are so small that threads only wait for each other.
        models = [
            train(values[seen], classes[seen], recipe, _without(unlabelled, values[held]))
            for seen, held in splits
        ]
        guesses = (m.predict(values[held]) for m, (_, held) in zip(models, splits, strict=True))
        scores = _scores(examples, splits, guesses)
    return Trial(scores, float(np.mean([model.pseudo_labelled for model in models])))


def majority_trial(examples: Examples, splits: list[Split]) -> Trial:
    guesses = (
        np.full(len(held), np.bincount(examples.classes[seen]).argmax()) for seen, held in splits
    )
    return Trial(_scores(examples, splits, guesses))


def accuracy_difference(after: Trial, before: Trial) -> Difference:
    """A paired t-test, corrected for overlapping training sets (Nadeau and Bengio, 2003)."""
    gains = after.scores["Accuracy"] - before.scores["Accuracy"]
    variance = gains.var(ddof=1) * (1 / len(gains) + TEST_SHARE / (1 - TEST_SHARE))
    t = abs(gains.mean()) / np.sqrt(max(variance, 1e-18))
    return Difference(float(gains.mean()), float(2 * stats.t.sf(t, len(gains) - 1)))


def _without(pool: Floats | None, held: Floats) -> Floats | None:
    """A file of unlabelled rows often holds the labelled ones too."""
    if pool is None:
        return None
    tested = {row.tobytes() for row in held}
    return pool[np.array([row.tobytes() not in tested for row in pool], dtype=bool)]


def _scores(
    examples: Examples, splits: list[Split], guesses: Iterator[Integers]
) -> dict[str, Floats]:
    """F1 and precision are weighted by the size of each class."""
    rows = []
    for (_, held), guessed in zip(splits, guesses, strict=True):
        truth = examples.classes[held]
        precision, _, f1, _ = precision_recall_fscore_support(
            truth, guessed, average="weighted", zero_division=0
        )
        rows.append((f1, accuracy_score(truth, guessed), precision))
    return dict(zip(METRICS, np.array(rows).T, strict=True))
