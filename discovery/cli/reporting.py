"""The `--report` option, and what commands do with a finished report."""

from collections.abc import Sequence
from pathlib import Path

import click

from discovery.cli.output import say
from discovery.evaluation.report import Report, check_report_path
from indexer.errors import DiscoveryError


def _checked(_context: object, _option: object, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    for path in paths:
        check_report_path(path)
    return paths


report_option = click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_checked,
    help="Write a report: .html, .json or .csv. May be repeated.",
)


def save_report(report: Report, paths: Sequence[Path]) -> None:
    """Never over a file that the command has read, such as a table of labels."""
    given = click.get_current_context().params.values()
    inputs = [Path(value) for value in given if isinstance(value, str | Path)]
    for path in paths:
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise DiscoveryError(f"{path} is one of the inputs. Give the report another name.")
        report.save(path)
        say(f"Wrote {path}", err=True)


def deliver_report(report: Report, paths: Sequence[Path], *, as_json: bool) -> None:
    """Neither a closed pipe nor a file that cannot be written loses the other copy."""
    try:
        save_report(report, paths)
    finally:
        if as_json:
            click.echo(report.json(), nl=False)
        else:
            report.print()
