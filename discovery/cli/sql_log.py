"""`discovery sql-log`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from discovery.cli.options import existing_file, json_option
from discovery.cli.output import counted, print_json, print_table, say
from discovery.cli.reporting import report_option, save_report

if TYPE_CHECKING:
    from discovery.sql_log.analysis import Analysis

_LONGEST_TEMPLATE = 400


@click.command("sql-log")
@click.argument("file", type=existing_file)
@click.option(
    "--dialect", metavar="NAME", help="Such as postgres, mysql or tsql.  [default: detected]"
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="How many groups to print. JSON holds them all.",
)
@json_option
@report_option
def sql_log(
    file: Path, dialect: str | None, limit: int, as_json: bool, reports: tuple[Path, ...]
) -> None:
    """Group the queries of a SQL log and find their antipatterns.

    FILE is a .sql script, or a table with a column named query, sql or statement. A time or session
    column also reveals wasteful sequences of queries. No query is ever run.
    """
    from discovery.sql_log.analysis import analyse
    from discovery.sql_log.reader import read_log
    from discovery.sql_log.report import build_report

    analysis = analyse(read_log(file), dialect=dialect and dialect.lower())
    if as_json:
        print_json(analysis)
    else:
        _print_groups(analysis, limit)
        _print_totals(analysis)
    for note in analysis.notes:
        say(note, err=True)
    if reports:
        save_report(build_report(analysis, file.name), reports)


def _print_groups(analysis: "Analysis", limit: int) -> None:
    for group in analysis.groups[:limit]:
        templates = counted(len(group.templates), "template")
        say(f"Group {group.cluster}: {_queries(group.queries)}, {templates}", bold=True)
        cut = len(group.template) > _LONGEST_TEMPLATE
        say(f"  {group.template[:_LONGEST_TEMPLATE]}{'...' * cut}")
        for found in group.antipatterns:
            say(f"  {found.name} ({found.queries:,}), as in id {found.example}: {found.evidence}")
        say()
    if len(analysis.groups) > limit:
        say(f"And {counted(len(analysis.groups) - limit, 'smaller group')}; see --limit.")
        say()


def _print_totals(analysis: "Analysis") -> None:
    if analysis.antipatterns:
        rows = [(found.name, found.queries, found.fix) for found in analysis.antipatterns]
        print_table(["Antipattern", "Queries", "Fix"], rows)
        say()
    if scores := analysis.agreement:
        names = ["Groups", "NMI", "ARI", "Accuracy", "Precision", "Recall", "F"]
        say("Against the labels")
        print_table(names, [[figure.value for figure in scores.figures().figures]])
        say()
    if analysis.detection:
        print_table(
            ["Detection of", "Accuracy", "False-positive rate", "Precision", "Recall"],
            [
                (
                    each.antipattern,
                    each.accuracy,
                    each.false_positive_rate,
                    each.precision,
                    each.recall,
                )
                for each in analysis.detection
            ],
        )
        say()
    flagged = sum(bool(query.antipatterns) for query in analysis.queries)
    groups = counted(len(analysis.groups), "group")
    say(f"{_queries(len(analysis.queries))} in {groups}; {flagged:,} with antipatterns.")


def _queries(count: int) -> str:
    return f"{count:,} {'query' if count == 1 else 'queries'}"
