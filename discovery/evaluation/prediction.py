"""The report on QoS prediction: the tables of Kumar, Rath and Sureka (2016), beside a baseline."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from discovery.evaluation.report import (
    Block,
    Column,
    Details,
    Figure,
    Figures,
    HeatCell,
    HeatMap,
    Paragraph,
    Report,
    Section,
    Table,
)
from discovery.qos.attributes import Floats
from discovery.qos.prediction.dataset import TARGETS, Dataset, Target
from discovery.qos.prediction.elm import KERNELS
from discovery.qos.prediction.learners import BASELINE, FEATURE_SETS, LEARNERS, Learner, damped
from discovery.qos.prediction.selection import reduct, rotated_components
from discovery.qos.prediction.validation import (
    FOLDS,
    LARGEST_P,
    LARGEST_RATIO,
    Errors,
    Trial,
    paired_p,
)
from discovery.quality.metrics import CKJM, METRICS

PAPER_LEARNERS = [learner for learner in LEARNERS if learner.kernel]
_METRIC_NAMES = [metric.name for metric in METRICS]
_ERROR_COLUMNS = [
    Column("MAE", best="min"),
    Column("MMRE", best="min"),
    Column("RMSE", best="min"),
    Column("r", best="max"),
    Column("MAE / baseline's", ".2f"),
]
_STRONG_LOADING = 0.7


def prediction_report(data: Dataset, trials: Sequence[Trial]) -> Report:
    measured = [trial for trial in trials if not trial.target.is_circular]
    circular = [trial for trial in trials if trial.target.is_circular]
    wins = sum(trial.beats_baseline(trial.best()) for trial in measured)
    figures = [
        Figure("Measured services", len(data.providers)),
        Figure("Providers", len(set(data.providers))),
        Figure("Predictable", f"{wins} of {len(measured)}", note="attributes"),
    ]
    results: list[Block] = [
        Figures(figures),
        _summary(
            "Measured attributes: error as a share of the median's",
            measured,
            "The baseline always guesses the median. A learner wins at an MAE ratio "
            f"of at most {LARGEST_RATIO}, with p < {LARGEST_P} in a paired t-test over the folds. "
            "The best learner is picked on these same folds, which flatters it slightly.",
        ),
        _best_errors(measured),
        _summary(
            "Sneed's qualities (circular)",
            circular,
            "These are computed from the same description as the metrics. Predicting them only "
            "recovers our own formulas, and says nothing of how a service runs.",
        ),
    ]
    tried = {trial.target for trial in trials}
    if left_out := [target.name for target in TARGETS if target not in tried]:
        results.append(Paragraph(f"Measured too seldom, or constant: {', '.join(left_out)}."))
    results.append(Details("Every learner, side by side", [_ratio_map(trials)]))
    results += map(_details, trials)
    sections = [
        Section("Results", results),
        Section("Paired t-tests", _t_tests(trials)),
        Section("The metrics", [_components(data), _reducts(data, trials), _correlations(data)]),
    ]
    return Report(
        "QoS prediction",
        sections,
        f"Interface metrics against QoS, by {FOLDS}-fold cross-validation. No provider is split "
        "between folds, and scaling, selection and tuning happen inside each.",
        Table(
            "Errors",
            [Column("Target"), Column("Circular"), Column("Learner"), *_ERROR_COLUMNS],
            [
                [trial.target.name, trial.target.is_circular, *_row(trial, learner)]
                for trial in trials
                for learner in LEARNERS
            ],
        ),
    )


def _name(target: Target) -> str:
    return target.name.replace("_", " ").capitalize()


def _label(target: Target) -> str:
    return f"{_name(target)} ({target.unit or 'circular'})"


def _row(trial: Trial, learner: Learner) -> list[str | float]:
    errors = trial.errors(learner)
    # The median differs a little between folds, which would pass for a correlation.
    shown = errors._replace(r=np.nan) if learner is BASELINE else errors
    return [learner.name, *shown, trial.ratio(learner)]


def _summary(title: str, trials: Sequence[Trial], note: str) -> Table:
    columns = [Column("Target"), Column("Best ELM", ".2f"), Column("Best of all", ".2f")]
    columns += [Column("Learner"), Column("p"), Column("Wins")]
    rows: list[list[str | float]] = [
        [
            _name(trial.target),
            trial.ratio(trial.best(PAPER_LEARNERS)),
            trial.ratio(best := trial.best()),
            best.name,
            trial.p_value(best),
            trial.beats_baseline(best),
        ]
        for trial in trials
    ]
    return Table(title, columns, rows, note)


def _best_errors(trials: Sequence[Trial]) -> Table:
    names = ("Target", "Baseline", "Constant", "MAE", "MMRE", "RMSE", "r")
    return Table(
        "Errors of the best learner",
        [Column(name, ",.2f") for name in names],
        [
            [_label(t.target), t.errors(BASELINE).mae, t.best_constant_mae, *t.errors(t.best())]
            for t in trials
        ],
        "Baseline is the MAE of the training folds' median, and Constant that of the median of "
        "all folds. A winner must clear both.",
    )


def _ratio_map(trials: Sequence[Trial]) -> Block:
    measured = [trial for trial in trials if not trial.target.is_circular] or trials
    return HeatMap(
        "MAE as a share of the baseline's",
        [learner.name for learner in LEARNERS[1:]],
        [_name(trial.target) for trial in measured],
        [[HeatCell(trial.ratio(learner)) for trial in measured] for learner in LEARNERS[1:]],
        ".2f",
        scale=(1.0, 0.4),
        corner="Learner",
        note="Above 1, the median wins. An ELM is named by its kernel and its features. "
        + "; ".join(f"{name}: {meaning}" for name, meaning in FEATURE_SETS.items())
        + ". Traits are our own: bindings, styles and the amount of documentation.",
    )


def _details(trial: Trial) -> Details:
    rows = [_row(trial, learner) for learner in LEARNERS]
    title = f"Errors on {len(trial.actual):,} services"
    return Details(_label(trial.target), [Table(title, [Column("Learner"), *_ERROR_COLUMNS], rows)])


def _t_tests(trials: Sequence[Trial]) -> list[Block]:
    """As in the paper, a pair is one target with one choice of the other factor."""
    if not trials:
        return []
    by_set = {name: [x for x in PAPER_LEARNERS if x.feature_set == name] for name in FEATURE_SETS}
    by_kernel = {name: [x for x in PAPER_LEARNERS if x.kernel == name] for name in KERNELS}
    measured = [trial for trial in trials if not trial.target.is_circular]
    blocks: list[Block] = [
        Paragraph(
            "Differences are first minus second, with MAE and RMSE as shares of each target's "
            "range. The pairs share their services, so these p-values run low."
        ),
        _comparison("Kernels", by_kernel, trials),
        Details("Feature sets", [_comparison("Feature sets", by_set, trials)]),
    ]
    if measured:
        tables = [
            _comparison("Kernels", by_kernel, measured),
            _comparison("Feature sets", by_set, measured),
        ]
        blocks.append(Details("Without the circular targets", tables))
    return blocks


def _comparison(title: str, groups: dict[str, list[Learner]], trials: Sequence[Trial]) -> Table:
    def scaled(trial: Trial, errors: Errors) -> list[float]:
        span = float(np.ptp(trial.actual))
        return [errors.mae / span, errors.mmre, errors.rmse / span]

    samples: dict[str, Floats] = {
        name: np.array([scaled(t, t.errors(learner)) for t in trials for learner in learners])
        for name, learners in groups.items()
    }
    columns = [Column("Pair")]
    for name in ("MAE", "MMRE", "RMSE"):
        columns += [Column(name, "+.4f"), Column(f"p ({name})")]
    rows = []
    for first, second in combinations(groups, 2):
        row: list[str | float] = [f"{first} and {second}"]
        for ours, theirs in zip(samples[first].T, samples[second].T, strict=True):
            row += [float((ours - theirs).mean()), paired_p(ours, theirs)]
        rows.append(row)
    return Table(title, columns, rows)


def _components(data: Dataset) -> Details:
    eigenvalues, loadings = rotated_components(damped(data.features))
    variances = (loadings**2).sum(axis=0)
    rows: list[list[str | float]] = [
        [
            f"PC{number}",
            variances[at],
            variances[at] / len(METRICS),
            ", ".join(np.array(_METRIC_NAMES)[abs(loadings[:, at]) >= _STRONG_LOADING]),
        ]
        for number, at in enumerate(np.argsort(-variances), start=1)
    ]
    columns = [Column("Component"), Column("Variance", ".2f"), Column("Share", ".1%")]
    table = Table(
        f"The {len(eigenvalues)} components with an eigenvalue above 1, after varimax",
        [*columns, Column(f"Loadings beyond {_STRONG_LOADING}")],
        rows,
        "Fitted to all services, for display. Each fold fits its own.",
    )
    return Details("Principal components", [table])


def _reducts(data: Dataset, trials: Sequence[Trial]) -> Details:
    rows = []
    for trial in trials:
        known = data.where(~np.isnan(data.targets[:, TARGETS.index(trial.target)]))
        chosen = reduct(damped(known.features), trial.actual)
        rows.append([_label(trial.target), ", ".join(_METRIC_NAMES[at] for at in sorted(chosen))])
    note = "Found on all services, for display. Each fold finds its own."
    table = Table("Metrics kept", [Column("Target"), Column("Metrics")], rows, note)
    return Details("Rough-set reducts", [table])


def _correlations(data: Dataset) -> Details:
    with np.errstate(invalid="ignore", divide="ignore"):
        matrix = np.asarray(np.corrcoef(data.metrics.T))
    # In two halves, so that each fits the page.
    first_of_classes = [metric.suite for metric in METRICS].index(CKJM)
    halves = {"interface": slice(first_of_classes), "class": slice(first_of_classes, None)}
    pictures = [
        HeatMap(
            f"Pearson's r between the 37 metrics and the {name} metrics",
            _METRIC_NAMES,
            _METRIC_NAMES[half],
            [[HeatCell(value) for value in row[half]] for row in matrix.tolist()],
            "z.1f",
            scale=(-1, 1),
            corner="Metric",
            note="A metric that is the same for every service has no correlation.",
        )
        for name, half in halves.items()
    ]
    return Details("Correlation between the metrics", pictures)
