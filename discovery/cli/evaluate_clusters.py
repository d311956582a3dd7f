"""`discovery evaluate clusters`."""

from pathlib import Path
from typing import Any

import click

from discovery.catalog import Catalog
from discovery.cli.cluster import chosen_method, method_options
from discovery.cli.options import index_option, json_option
from discovery.cli.output import progress_bars
from discovery.cli.reporting import deliver_report, report_option


@click.command()
@click.option(
    "--labels",
    metavar="[FILE_OR_FOLDER]",
    is_flag=False,
    flag_value="folders",
    help="A table of services and their labels, or the folder whose subfolders name them. "
    "Alone, or as `folders`, it labels every service by its folder.",
)
@click.option("--grid", is_flag=True, help="Also run every embedding, similarity and algorithm.")
@click.option("--word2vec", metavar="NAME_OR_FILE", help="The grid's Word2Vec vectors.")
@click.option("--glove", metavar="NAME_OR_FILE", help="The grid's GloVe vectors.")
@method_options
@report_option
@index_option
@json_option
def clusters(
    catalog: Catalog,
    labels: str | None,
    grid: bool,
    word2vec: str | None,
    glove: str | None,
    reports: tuple[Path, ...],
    as_json: bool,
    **choices: Any,
) -> None:
    """Judge the stored clusters, or those of the method that the options describe."""
    vectors = {name: model for name, model in (("word2vec", word2vec), ("glove", glove)) if model}
    if vectors and not grid:
        raise click.UsageError(
            "--word2vec and --glove are for --grid. For one method, use --vectors."
        )
    with progress_bars() as progress:
        report = catalog.clusters.evaluate(
            chosen_method(choices), labels=labels, grid=vectors if grid else None, progress=progress
        )
    deliver_report(report, reports, as_json=as_json)
