"""`discovery evaluate qos`."""

from pathlib import Path
from typing import Any

import click

from discovery.cli.options import existing_file, json_option
from discovery.cli.output import progress_bars
from discovery.cli.qos_learning import self_training_options
from discovery.cli.reporting import deliver_report, report_option
from discovery.qos.learning.examples import read_labelled, read_unlabelled
from discovery.qos.learning.recipe import LEARNER_NAMES, Recipe


@click.command()
@click.argument("labelled", type=existing_file)
@self_training_options
@click.option(
    "--classifier",
    "learners",
    multiple=True,
    type=click.Choice(LEARNER_NAMES),
    help="Compare only these. May be repeated.  [default: the paper's nine]",
)
@click.option("--splits", type=click.IntRange(2, 1000), default=10, show_default=True)
@report_option
@json_option
def qos(
    labelled: Path,
    unlabelled: Path | None,
    learners: tuple[str, ...],
    splits: int,
    reports: tuple[Path, ...],
    as_json: bool,
    **choices: Any,
) -> None:
    """Compare classifiers on a labelled table: QWS against EQWS, supervised and self-trained."""
    examples, pool = read_labelled(labelled), read_unlabelled(unlabelled)
    from discovery.evaluation.qos import evaluate_qos

    with progress_bars() as progress:
        report = evaluate_qos(
            examples, pool, Recipe(**choices), learners=learners, splits=splits, progress=progress
        )
    deliver_report(report, reports, as_json=as_json)
