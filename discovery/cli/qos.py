"""`discovery qos`: measurements in and out, and the settings of the classes."""

import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

import click

from discovery.catalog import Catalog
from discovery.cli.main import LazyGroup
from discovery.cli.options import existing_file, index_option, json_option
from discovery.cli.output import counted, print_json, print_table, say
from discovery.qos.attributes import ATTRIBUTES, NAMES, find_attribute, parse_value
from discovery.qos.importing import ImportReport, JoinedRow
from discovery.qos.settings import CLASSIFIERS, ClassifierKind, Levels
from indexer.errors import DiscoveryError

COMMANDS = {
    "predict": "qos_predict:predict",
    "classify": "qos_learning:classify",
    "train": "qos_learning:train",
    "tree": "qos_learning:tree",
}
_ROWS_SHOWN = 10


def _pairs(texts: Sequence[str], example: str) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} should look like {example}.")
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in texts)]


def _weights(_context: object, _option: object, texts: Sequence[str]) -> dict[str, float]:
    try:
        return {name: float(text) for name, text in _pairs(texts, "availability=3")}
    except ValueError as error:
        raise click.BadParameter("a weight is a number, as in availability=1.5.") from error


def _levels(_context: object, _option: object, texts: Sequence[str]) -> dict[str, list[float]]:
    return {
        name: [parse_value(find_attribute(name), level) for level in text.split(",")]
        for name, text in _pairs(texts, "response_time=5000,800,300,100,20")
    }


weight_option = click.option(
    "--weight",
    "weights",
    metavar="ATTRIBUTE=N",
    multiple=True,
    callback=_weights,
    help="How much an attribute counts; 0 leaves it out.  [default: 1]",
)
levels_option = click.option(
    "--levels",
    metavar="ATTRIBUTE=W,S,G,P,B",
    multiple=True,
    callback=_levels,
    help="An attribute's worst, silver, gold, platinum and best values.",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this new file, not to standard output.",
)


def write_table(output: Path | None, write: Callable[[TextIO], None]) -> None:
    """Never over an existing file, which may be a template that someone has filled in."""
    table = io.StringIO(newline="")
    write(table)
    if output is None:
        sys.stdout.buffer.write(table.getvalue().encode())
    elif output.exists():
        raise DiscoveryError(f"{output} already exists. Remove it, or choose another name.")
    else:  # Without the byte order mark, Excel does not read it as UTF-8.
        output.write_text(table.getvalue(), encoding="utf-8-sig", newline="")


@click.group(cls=LazyGroup, table=COMMANDS)
def qos() -> None:
    """Import measurements, and class services by them."""


@qos.command()
@output_option
@index_option
def template(catalog: Catalog, output: Path | None) -> None:
    """Write a table of the indexed services, to fill in and import."""
    write_table(output, catalog.qos.template)


@qos.command("import")
@click.argument("file", type=existing_file)
@click.option("--map", "mapping", type=existing_file, help="A table of row keys and services.")
@click.option("--name", help="What to call the import. It replaces any other of that name.")
@index_option
@json_option
def import_file(
    catalog: Catalog, file: Path, mapping: Path | None, name: str | None, as_json: bool
) -> None:
    """Import a table of measurements, a QWS file or a log of calls.

    Either every row is stored or none. Importing a file again replaces its earlier rows.
    """
    report = catalog.qos.import_file(file, mapping=mapping, name=name)
    if as_json:
        print_json(report)
        return
    say(f"{'Replaced' if report.replaced else 'Imported'} {report.name}.", bold=True)
    _print_report(report, _ROWS_SHOWN)
    counts = catalog.qos.ratings().counts()
    say(f"The catalogue has {', '.join(f'{n:,} {name}' for name, n in counts.items())}.")


@qos.command()
@click.argument("name", required=False)
@index_option
@json_option
def imports(catalog: Catalog, name: str | None, as_json: bool) -> None:
    """List the imports or, given a NAME, its unmatched and ambiguous rows."""
    reports = catalog.qos.imports(name)
    if as_json:
        print_json({"imports": reports})
    elif name:
        _print_report(reports[0], None)
    elif reports:
        print_table(
            ["Name", "Imported", "Layout", "Matched", "Unmatched", "Ambiguous", "Services"],
            [
                (r.name, r.date, r.layout, r.matched, r.unmatched, r.ambiguous, r.services)
                for r in reports
            ],
        )
    else:
        say("Nothing is imported. `discovery qos template` writes a table to fill in.")


@qos.command()
@click.argument("name", required=False)
@output_option
@index_option
def export(catalog: Catalog, name: str | None, output: Path | None) -> None:
    """Write each measured service's values and class or, given a NAME, that import's rows."""
    write_table(output, lambda stream: catalog.qos.export(stream, name))


@qos.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@index_option
def remove(catalog: Catalog, names: tuple[str, ...]) -> None:
    """Remove imports, by name or by file."""
    catalog.qos.remove(*names)
    say(f"Removed {', '.join(names)}.")


@qos.command()
@click.argument("service")
@index_option
@json_option
def show(catalog: Catalog, service: str, as_json: bool) -> None:
    """Explain a service's class: its values, their origins and what holds it back."""
    rating = catalog.service(service).qos
    if as_json:
        print_json(rating)
        return
    if rating.score is None:
        say("unrated. `discovery qos template` writes a table to fill in.")
    else:
        basis = f"{counted(rating.rests_on, 'attribute')}, {rating.classifier} classifier"
        say(f"{rating.qos_class}, score {rating.score:.3f} ({basis})", bold=True)
    if rating.values:
        rows = [(value.label, value.text, value.date, value.origin) for value in rating.values]
        print_table(["Attribute", "Value", "Date", "Origin"], rows)
    for title, lines in (
        ("Held back by", rating.held_back_by),
        ("Path through the tree", rating.tree_path),
        ("Derived", [f"{d.name} {d.value:.4g} ({d.meaning})" for d in rating.derived]),
        ("Notes", rating.notes),
    ):
        if lines:
            say(title, bold=True)
            for line in lines:
                say(f"  {line}")


@qos.command()
@click.option("--classifier", type=click.Choice(CLASSIFIERS), help="What classes the catalogue.")
@weight_option
@levels_option
@click.option("--reset", is_flag=True, help="Go back to the defaults first.")
@index_option
@json_option
def settings(
    catalog: Catalog,
    classifier: ClassifierKind | None,
    weights: dict[str, float],
    levels: dict[str, list[float]],
    reset: bool,
    as_json: bool,
) -> None:
    """Show or change the classifier, the weights and the reference levels."""
    if classifier or weights or levels or reset:
        catalog.qos.configure(classifier=classifier, weights=weights, levels=levels, reset=reset)
    current = catalog.qos.settings()
    if as_json:
        print_json(
            {
                "classifier": current.classifier,
                "weights": {name: current.weight(name) for name in NAMES},
                "levels": {name: current.levels_of(name)._asdict() for name in NAMES},
            }
        )
        return
    learner = f" ({catalog.qos.model().learner})" if current.classifier == "learned" else ""
    say(f"Classifier: {current.classifier}{learner}")
    print_table(
        ["Attribute", "Weight", *map(str.capitalize, Levels._fields)],
        [
            (a.name, f"{current.weight(a.name):g}", *map(a.show, current.levels_of(a.name)))
            for a in ATTRIBUTES
        ],
    )


def _print_report(report: ImportReport, limit: int | None) -> None:
    if report.calls:
        say(f"{counted(report.calls, 'call')}, summed up into one row for each service called.")
    rules = ", ".join(f"{count:,} by {rule}" for rule, count in report.rules.items())
    say(
        f"{counted(report.matched, 'row')} matched {counted(report.services, 'service')}"
        f"{f' ({rules})' if rules else ''}; "
        f"{report.unmatched:,} unmatched, {report.ambiguous:,} ambiguous."
    )
    if report.ignored_columns:
        say(f"Columns not used: {', '.join(report.ignored_columns)}.")
    for title, rows in (("Unmatched", report.unmatched_rows), ("Ambiguous", report.ambiguous_rows)):
        if rows:
            say(f"{title}:", bold=True)
            for row in rows[:limit]:
                _print_row(row, limit)
            if limit and len(rows) > limit:
                say(f"  and {len(rows) - limit:,} more: `discovery qos imports {report.name}`")
    if report.unmatched or report.ambiguous:
        say("These rows are kept but rate nothing. To settle them, import again with --map FILE.")


def _print_row(row: JoinedRow, limit: int | None) -> None:
    say(f"  line {row.line}: {row.key}  {row.address if row.address != row.key else ''}".rstrip())
    for service in row.services[:limit]:
        say(f"    could be {service.id}  {service.name}  {service.root}/{service.source}")
