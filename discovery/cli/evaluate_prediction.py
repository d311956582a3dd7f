"""`discovery evaluate prediction`."""

from pathlib import Path

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option, report_option
from discovery.cli.output import progress_bars
from discovery.evaluation.report import check_report_path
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

    for path in reports:
        check_report_path(path)
    snapshot = catalog.snapshot
    data = measured_dataset(snapshot.generation, snapshot.ratings.values, most=sample, seed=seed)
    with progress_bars() as progress:
        trials = cross_validate(data, range(len(TARGETS)), seed=seed, progress=progress)
    report = prediction_report(data, trials)
    for path in reports:
        report.save(path)
    if as_json:
        click.echo(report.json(), nl=False)
    else:
        report.print()
