"""Table 6 of Bonab, Tanha and Masdari (2024) on a user's labels, beside supervised baselines."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import structs

from discovery.evaluation.report import (
    Bar,
    BarChart,
    Block,
    Column,
    Figure,
    Figures,
    Paragraph,
    Report,
    Section,
    Table,
)
from discovery.qos.attributes import NAMES, PAPER_FIVE, Floats, measured_names
from discovery.qos.learning.examples import Examples
from discovery.qos.learning.recipe import PAPER_LEARNERS, Recipe
from discovery.qos.learning.trials import (
    METRICS,
    Difference,
    Trial,
    accuracy_difference,
    majority_trial,
    run_trial,
    stratified_splits,
)
from discovery.qos.reference import classes_of
from discovery.qos.wsrf import wsrf_scores
from indexer.build.progress import Progress, silent

SIGNIFICANCE = 0.05
_DEFAULT, _MAJORITY = "Default (auto)", "Commonest class"


class Arm(NamedTuple):
    learner: str
    self_trained: bool
    eqws: bool

    @property
    def features(self) -> str:
        return "EQWS" if self.eqws else "QWS"

    @property
    def training(self) -> str:
        return "Self-trained" if self.self_trained else "Supervised"


def evaluate_qos(
    examples: Examples,
    unlabelled: Floats | None,
    recipe: Recipe,
    *,
    learners: Sequence[str] = (),
    splits: int = 10,
    progress: Progress = silent,
) -> Report:
    """`recipe` gives the seed and the settings of self-training."""
    usable = [name for name in PAPER_LEARNERS if "xgboost" not in name or find_spec("xgboost")]
    names = list(dict.fromkeys(learners or usable))
    parts = stratified_splits(examples, splits, recipe.seed)
    trainings = (False,) if unlabelled is None else (False, True)
    arms = [Arm(*choice) for choice in product(names, trainings, (False, True))]
    trials = {}
    for done, arm in enumerate(arms):
        progress("Training", done, len(arms))
        chosen = structs.replace(recipe, learner=arm.learner, eqws=arm.eqws)
        trials[arm] = run_trial(examples, parts, chosen, unlabelled if arm.self_trained else None)
    baselines = {
        title: run_trial(examples, parts, chosen)
        for title, chosen in _baseline_recipes(examples, recipe.seed).items()
    } | {_MAJORITY: majority_trial(examples, parts)}

    findings = [_headline(trials, baselines), _about_the_labels(examples), *_verdicts(trials)]
    if not learners and len(usable) < len(PAPER_LEARNERS):
        findings.append(Paragraph("XGBoost is left out, as the 'xgboost' extra is not installed."))
    self_training = (
        "No unlabelled rows were given, so nothing is self-trained."
        if unlabelled is None
        else f"Self-training draws on {len(unlabelled):,} unlabelled rows: {recipe.distance} "
        f"distance, threshold {recipe.threshold:g}, at most {recipe.rounds} rounds."
    )
    return Report(
        "QoS classification",
        [
            Section("Findings", findings),
            Section("Baselines", _baseline_blocks(baselines)),
            Section("What each method changes", [_effects(trials, names)]),
            Section("QWS against EQWS", [_table_six(trials, metric) for metric in METRICS]),
        ],
        f"{len(examples.classes):,} labelled rows, {splits} stratified 80/20 splits, seed "
        f"{recipe.seed}. {self_training}",
        _every_figure(trials, baselines),
    )


def _baseline_recipes(examples: Examples, seed: int) -> dict[str, Recipe]:
    measured = measured_names(examples.values)
    recipes = {_DEFAULT: Recipe(seed=seed), "ID3 tree": Recipe(learner="id3", seed=seed)}
    if {*PAPER_FIVE} < {*measured}:
        recipes["ID3 tree, five attributes"] = Recipe(
            learner="id3", attributes=PAPER_FIVE, seed=seed
        )
    return recipes


def _accuracy(trial: Trial) -> float:
    return float(trial.scores["Accuracy"].mean())


def _summary(scores: Floats) -> tuple[float, float, float]:
    return float(scores.mean()), float(scores.max()), float(scores.std(ddof=1))


def _headline(trials: dict[Arm, Trial], baselines: dict[str, Trial]) -> Figures:
    figures = [Figure("Default classifier", _accuracy(baselines[_DEFAULT]), ".1%", "mean accuracy")]
    for training in dict.fromkeys(arm.training for arm in trials):
        best = max(
            (a for a in trials if a.training == training), key=lambda a: _accuracy(trials[a])
        )
        note = f"best: {best.learner} on {best.features}"
        figures.append(Figure(f"Others, {training.lower()}", _accuracy(trials[best]), ".1%", note))
    return Figures([*figures, Figure(_MAJORITY, _accuracy(baselines[_MAJORITY]), ".1%")])


def _about_the_labels(examples: Examples) -> Paragraph:
    by_formula = classes_of(wsrf_scores(examples.values, np.ones(len(NAMES))))
    share = (by_formula == examples.classes).mean()
    meaning = (
        "So the labels are a formula of the attributes: high accuracy means that a classifier "
        "has recovered that formula, and is no evidence about other labels."
        if share >= 0.95
        else "If the labels come from some other formula, accuracy shows only that it is recovered."
    )
    return Paragraph(
        f"The band of WsRF equals the label on {share:.1%} of the rows. {meaning} WsRF itself is "
        "never a feature."
    )


def _changes(trials: dict[Arm, Trial]) -> dict[str, dict[str, Difference]]:
    """For each method, its effect on each learner."""
    comparisons = {
        "Self-training on QWS": ((True, False), (False, False)),
        "Self-training on EQWS": ((True, True), (False, True)),
        "EQWS when supervised": ((False, True), (False, False)),
        "EQWS when self-trained": ((True, True), (True, False)),
    }
    changes = {
        title: {
            arm.learner: accuracy_difference(trial, trials[Arm(arm.learner, *before)])
            for arm, trial in trials.items()
            if arm[1:] == after
        }
        for title, (after, before) in comparisons.items()
    }
    return {title: effects for title, effects in changes.items() if effects}


def _verdicts(trials: dict[Arm, Trial]) -> list[Block]:
    verdicts: list[Block] = []
    for title, effects in _changes(trials).items():
        clear = {name: e.mean for name, e in effects.items() if e.p_value < SIGNIFICANCE}
        helps = [name for name, gain in clear.items() if gain > 0]
        harms = [name for name, gain in clear.items() if gain < 0]
        no_gain = [name for name, effect in effects.items() if effect.mean <= 1e-12]
        mean = 100 * np.mean([effect.mean for effect in effects.values()])
        sentences = [
            f"{title} changes accuracy by {mean:+.1f} points on average.",
            f"It helps {', '.join(helps) or 'no classifier'} beyond chance.",
            f"It does not help {', '.join(no_gain)}." if no_gain else "",
            f"It clearly harms {', '.join(harms)}." if harms else "",
        ]
        verdicts.append(Paragraph(" ".join(filter(None, sentences))))
    return verdicts


def _effects(trials: dict[Arm, Trial], learners: list[str]) -> Table:
    changes = _changes(trials)
    columns = [Column("Classifier")]
    columns += [c for title in changes for c in (Column(title, "+.1%"), Column("p", ".2f"))]
    rows: list[list[str | float]] = [
        [name, *(figure for effects in changes.values() for figure in effects[name])]
        for name in learners
    ]
    note = "p is from a paired t-test, corrected for the overlap of the training sets."
    if any(arm.self_trained for arm in trials):
        columns.append(Column("Rows added", ".0f"))
        for name, row in zip(learners, rows, strict=True):
            row.append(trials[Arm(name, True, False)].pseudo_labelled)
        note += " Self-training adds no rows when a classifier is never confident enough."
    return Table("Change in mean accuracy", columns, rows, note)


def _table_six(trials: dict[Arm, Trial], metric: str) -> Table:
    """In full for the paper's method, which is self-training whenever that was run."""
    full = any(arm.self_trained for arm in trials)
    columns = [Column("Classifier")]
    for features in ("QWS", "EQWS"):
        columns += [
            Column(f"{features} mean", ".1%", "max"),
            Column(f"{features} max", ".1%"),
            Column(f"{features} SD", ".3f"),
        ]
    columns += [Column(f"Supervised {f}", ".1%", "max") for f in ("QWS", "EQWS") if full]
    rows: list[list[str | float]] = []
    for name in dict.fromkeys(arm.learner for arm in trials):
        main = [_summary(trials[Arm(name, full, eqws)].scores[metric]) for eqws in (False, True)]
        beside = [trials[Arm(name, False, e)].scores[metric].mean() for e in (False, True) if full]
        rows.append([name, *main[0], *main[1], *beside])
    note = "" if metric == "Accuracy" else "Weighted by the size of each class."
    return Table(f"{metric}, {'self-trained' if full else 'supervised'}", columns, rows, note)


def _baseline_blocks(baselines: dict[str, Trial]) -> list[Block]:
    bars = [Bar(title, _accuracy(t), muted=title == _MAJORITY) for title, t in baselines.items()]
    columns = [*(Column(metric, ".1%") for metric in METRICS), Column("Accuracy SD", ".3f")]
    rows: list[list[str | float]] = [
        [title, *(t.scores[metric].mean() for metric in METRICS), t.scores["Accuracy"].std(ddof=1)]
        for title, t in baselines.items()
    ]
    return [
        BarChart("Mean accuracy", bars, ".1%"),
        Table("Means, supervised", [Column("Classifier"), *columns], rows),
    ]


def _every_figure(trials: dict[Arm, Trial], baselines: dict[str, Trial]) -> Table:
    arms = trials | {Arm(title, False, False): trial for title, trial in baselines.items()}
    headings = ("classifier", "training", "features", "metric", "mean", "max", "deviation")
    rows: list[list[str | float]] = [
        [arm.learner, arm.training, arm.features, metric, *_summary(trial.scores[metric])]
        for arm, trial in arms.items()
        for metric in METRICS
    ]
    return Table("Every figure", [Column(heading) for heading in headings], rows)
