"""`discovery evaluate prediction`."""

from pathlib import Path

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import progress_bars
from discovery.cli.reporting import deliver_report, report_option
from discovery.qos.prediction.dataset import (
    FEWEST_SERVICES,
    MOST_SERVICES,
    TARGETS,
    measured_dataset,
)


@click.command()
@click.option(
    "--sample",
    type=click.IntRange(min=FEWEST_SERVICES),
    default=MOST_SERVICES,
    show_default=True,
    help="Use at most this many of the measured services.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the sample and the folds.")
@report_option
@index_option
@json_option
def prediction(
    sample: int, seed: int, reports: tuple[Path, ...], catalog: Catalog, as_json: bool
) -> None:
    """Measure how well interface metrics predict the imported QoS."""
    from discovery.evaluation.prediction import prediction_report
    from discovery.qos.prediction.validation import cross_validate

    snapshot = catalog.snapshot
    data = measured_dataset(snapshot.generation, snapshot.ratings.values, most=sample, seed=seed)
    with progress_bars() as progress:
        trials = cross_validate(data, range(len(TARGETS)), seed=seed, progress=progress)
    deliver_report(prediction_report(data, trials), reports, as_json=as_json)
