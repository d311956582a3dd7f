"""QoS prediction on the crawl joined to QWS 2: every learner's MAE as a share of the median's.

Usage: python -m benchmarks.prediction DATA_DIR
"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from discovery import Catalog
from discovery.qos.attributes import NAMES
from discovery.qos.prediction.dataset import measured_dataset
from discovery.qos.prediction.folds import held_out
from discovery.qos.prediction.learners import BASELINE, LEARNERS
from discovery.qos.prediction.predictor import with_intervals
from discovery.qos.prediction.validation import Trial, cross_validate


def coverage(trial: Trial) -> float:
    """The share of true values inside intervals whose margin came from the other folds."""
    best, inside = trial.best(), 0
    guesses = trial.predicted[best]
    for test in held_out(trial.folds):
        others = trial._replace(actual=trial.actual[~test], predicted={best: guesses[~test]})
        _, low, high = with_intervals(others, best, guesses[test]).T
        inside += int(((low <= trial.actual[test]) & (trial.actual[test] <= high)).sum())
    return inside / len(guesses)


def print_row(title: str, cells: Iterable[str]) -> None:
    print(f"| {title} | {' | '.join(cells)} |")


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        catalog = Catalog(folder)
        catalog.index(data / "crawl" / "services", embedding="tfidf", jobs=1)
        catalog.qos.import_file(data / "qws" / "qws2.txt")
        measured = measured_dataset(catalog.snapshot.generation, catalog.snapshot.ratings.values)
    columns = range(len(NAMES))
    trials = cross_validate(measured, columns)
    count = len(measured.providers)
    print(f"{count} services of {len(set(measured.providers))} providers.\n")
    print_row("Learner", (trial.target.name for trial in trials))
    print(f"|---|{'--:|' * len(trials)}")
    print_row("The median's MAE", (f"{trial.errors(BASELINE).mae:.1f}" for trial in trials))
    for learner in LEARNERS[1:]:
        print_row(learner.name, (f"{trial.ratio(learner):.2f}" for trial in trials))
    print_row("p of the best", (f"{trial.p_value(trial.best()):.3f}" for trial in trials))
    print_row("Estimated", ("yes" if t.beats_baseline(t.best()) else "no" for t in trials))
    print_row("Within the 80% interval", (f"{coverage(trial):.0%}" for trial in trials))
    print_row(
        "Best, against the median of all folds",
        (f"{trial.ratio_to_any_constant(trial.best()):.2f}" for trial in trials),
    )
    controls = {
        "The same, if folds split providers": measured._replace(providers=np.arange(count)),
        "The same, on shuffled measurements": measured._replace(
            targets=np.random.default_rng(0).permutation(measured.targets)
        ),
    }
    for title, control in controls.items():
        rerun = cross_validate(control, columns)
        print_row(title, (f"{t.ratio_to_any_constant(t.best()):.2f}" for t in rerun))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
