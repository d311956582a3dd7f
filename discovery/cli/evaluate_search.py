"""`discovery evaluate search`."""

from pathlib import Path
from typing import Literal

import click

from discovery.catalog import Catalog
from discovery.cli.options import existing_file, index_option, json_option
from discovery.cli.reporting import deliver_report, report_option


@click.command()
@click.option("--queries", type=existing_file, help="Queries: id, optional kind, text.")
@click.option(
    "--like",
    metavar="FILE_OR_FOLDER",
    type=click.Path(exists=True, path_type=Path),
    help="Example descriptions, judged under their file names.",
)
@click.option("--qrels", type=existing_file, required=True, help="TREC relevance judgments.")
@click.option("--exclude-self", is_flag=True, help="Leave out each example's own match.")
@click.option("--by", type=click.Choice(["service", "operation"]), default="service")
@click.option("--depth", type=click.IntRange(10), default=1000, help="Results scored per query.")
@click.option(
    "--runs",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each ranker's TREC run here.",
)
@report_option
@index_option
@json_option
def search(
    queries: Path | None,
    like: Path | None,
    qrels: Path,
    exclude_self: bool,
    by: Literal["service", "operation"],
    depth: int,
    runs: Path | None,
    reports: tuple[Path, ...],
    catalog: Catalog,
    as_json: bool,
) -> None:
    """Score the ranker against judgments, beside word-only and embedding-only baselines."""
    from discovery.evaluation.search import evaluate_examples, evaluate_queries
    from discovery.evaluation.search_report import search_report
    from discovery.evaluation.trec import read_judgments, write_run
    from discovery.search.query_files import read_queries

    judgments = read_judgments(qrels)
    if queries and not (like or exclude_self):
        found = evaluate_queries(catalog, read_queries(queries), judgments, by=by, depth=depth)
    elif like and not queries:
        found = evaluate_examples(
            catalog, like, judgments, exclude_self=exclude_self, by=by, depth=depth
        )
    else:
        raise click.UsageError(
            "Give --queries FILE, or else --like with or without --exclude-self."
        )

    if runs:
        runs.mkdir(parents=True, exist_ok=True)
        for name, run in found.runs.items():
            write_run(runs / f"{name}.run", name, run.rankings)
    deliver_report(search_report(found), reports, as_json=as_json)
