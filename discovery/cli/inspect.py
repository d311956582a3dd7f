"""`discovery inspect`."""

import sys
from collections.abc import Sequence

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import counted, print_json, print_table, say
from discovery.quality.antipatterns import ANTIPATTERNS, select
from discovery.quality.inspector import Health, Inspection
from discovery.quality.metrics import METRICS, QUALITIES
from discovery.tables import write_csv

_COLOURS = {"major": "red", "medium": "yellow", "minor": None}
_SHOWN = 10
_TABLE_METRICS = ("OPS", "DW", "DMR", "ME", "FP", "WMC", "CBO")


@click.command()
@click.argument("services", metavar="[SERVICE]...", nargs=-1)
@click.option("--summary", is_flag=True, help="Sum up the catalogue's health instead.")
@click.option(
    "--fail-on",
    metavar="LIST",
    multiple=True,
    help="Exit with status 1 on these antipatterns, or on any of at least this severity: major, "
    "medium or minor. Separate several with commas.",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print every metric as CSV.")
@index_option
@json_option
def inspect(
    services: tuple[str, ...],
    summary: bool,
    fail_on: tuple[str, ...],
    as_csv: bool,
    catalog: Catalog,
    as_json: bool,
) -> None:
    """Measure interfaces and find their antipatterns: those of all services, unless named."""
    if as_csv and as_json:
        raise click.UsageError("Choose one of --csv and --json.")
    if summary and (services or as_csv):
        raise click.UsageError("--summary covers the whole catalogue, as text or with --json.")
    forbidden = select(choice for listed in fail_on for choice in listed.split(","))
    if summary:
        health = catalog.quality.health()
        (print_json if as_json else _print_health)(health)
        _fail_on(forbidden, [(each.source, each.antipatterns) for each in health.worst])
        return
    quality = catalog.quality
    inspections = list(map(quality.inspect, services) if services else quality.inspect_all())
    if as_json:
        print_json({"services": inspections})
    elif as_csv:
        _print_csv(inspections)
    elif services:
        for inspection in inspections:
            _print_inspection(inspection)
    else:
        _print_overview(inspections)
    _fail_on(forbidden, [(each.source, _names(each)) for each in inspections])


def _names(inspection: Inspection) -> list[str]:
    return [finding.name for finding in inspection.antipatterns]


def _fail_on(forbidden: set[str], found: Sequence[tuple[str, list[str]]]) -> None:
    failed = [(source, names) for source, names in found if not forbidden.isdisjoint(names)]
    for source, names in failed:
        say(f"{source}: {', '.join(name for name in names if name in forbidden)}", err=True)
    if failed:
        raise click.ClickException(
            f"{counted(len(failed), 'service')} failed the check. "
            "`discovery inspect SERVICE` gives the evidence and the fix."
        )


def _print_csv(inspections: Sequence[Inspection]) -> None:
    header = ["id", "root", "source", "service", *(metric.name for metric in METRICS), *QUALITIES]
    rows = (
        [
            *(each.id, each.root, each.source, each.service),
            *each.metrics.values(),
            *each.qualities.values(),
            " ".join(_names(each)),
        ]
        for each in inspections
    )
    write_csv(sys.stdout, [*header, "antipatterns"], rows)


def _print_overview(inspections: Sequence[Inspection]) -> None:
    print_table(
        ["Source", *_TABLE_METRICS, "Maintainability", "Antipatterns"],
        (
            [
                each.source,
                *(each.metrics[name] for name in _TABLE_METRICS),
                each.qualities["maintainability"],
                ", ".join(_names(each)),
            ]
            for each in inspections
        ),
    )
    say("Name a service for all its metrics and evidence, or add --csv or --summary.", dim=True)


def _print_inspection(inspection: Inspection) -> None:
    say(f"{inspection.service}  {inspection.source}", bold=True)
    say()
    print_table(
        ["Metric", "Name", "Value", "Suite", "Formula"],
        ([m.name, m.title, inspection.metrics[m.name], m.suite, m.basis] for m in METRICS),
    )
    say()
    print_table(
        ["Quality", "Value", "Meaning"],
        ([name, value, QUALITIES[name]] for name, value in inspection.qualities.items()),
    )
    for finding in inspection.antipatterns:
        say()
        heading = f"{finding.title} ({finding.name}, {finding.severity})"
        say(heading, bold=True, fg=_COLOURS[finding.severity])
        say(f"  {finding.evidence}")
        for example in finding.examples:
            say(f"    {example}")
        if finding.more:
            say(f"    and {finding.more:,} more")
        say(f"  Fix: {finding.fix}")
    if not inspection.antipatterns:
        say()
        say(f"None of the {len(ANTIPATTERNS)} antipatterns was found.")
    say()


def _print_health(health: Health) -> None:
    say(f"{counted(health.services, 'service')}, {health.clean:,} with no finding", bold=True)
    say()
    print_table(
        ["Antipattern", "Severity", "Services", "Share"],
        ([a.name, a.severity, a.services, f"{a.share:5.0%}"] for a in health.antipatterns),
    )
    if health.worst:
        say()
        print_table(
            ["Worst services", "Penalty", "Antipatterns"],
            ([s.source, s.penalty, ", ".join(s.antipatterns)] for s in health.worst[:_SHOWN]),
        )
    if health.duplicates:
        say()
        print_table(
            ["Most duplicated", "Source", "Copies and versions"],
            (
                [group.first.service, group.first.source, len(group.others) + 1]
                for group in health.duplicates[:_SHOWN]
            ),
        )
