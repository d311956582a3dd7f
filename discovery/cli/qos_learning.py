"""`discovery qos classify`, `train` and `tree`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from msgspec import structs

from discovery.catalog import Catalog
from discovery.cli.options import existing_file, index_option, json_option
from discovery.cli.output import counted, print_json, print_table, say
from discovery.cli.qos import levels_option, output_option, weight_option, write_table
from discovery.lookup import find_service
from discovery.qos.attributes import measured_names
from discovery.qos.classifying import ClassifiedRow, classify_rows
from discovery.qos.learning.drawing import tree_svg
from discovery.qos.learning.examples import train_on_files
from discovery.qos.learning.model import Model
from discovery.qos.learning.recipe import DISTANCES, LEARNER_NAMES, Recipe, parse_attributes
from discovery.qos.learning.rules import Rules
from discovery.qos.measurements import value_matrix
from discovery.qos.reading.files import read_measurements
from discovery.qos.settings import Settings
from discovery.tables import write_csv
from indexer.errors import DiscoveryError

Command = Callable[..., None]
_DEFAULT = Recipe()
_FORMULAS = ("reference", "wsrf")


def self_training_options(command: Command) -> Command:
    """`unlabelled`, and the fields of `Recipe` that govern self-training."""
    for option in (
        click.option("--seed", type=click.IntRange(0, 2**31), default=_DEFAULT.seed),
        click.option(
            "--threshold",
            type=click.FloatRange(0, 1, min_open=True),
            default=_DEFAULT.threshold,
            show_default=True,
            help="The least confidence at which self-training accepts a row.",
        ),
        click.option(
            "--rounds",
            type=click.IntRange(1, 1000),
            default=_DEFAULT.rounds,
            show_default=True,
            help="The most rounds of self-training.",
        ),
        click.option(
            "--distance",
            type=click.Choice(DISTANCES),
            default=_DEFAULT.distance,
            show_default=True,
            help="How self-training selects rows.",
        ),
        click.option("--unlabelled", type=existing_file, help="Self-train on these rows as well."),
    ):
        command = option(command)
    return command


attributes_option = click.option(
    "--attributes",
    metavar="LIST",
    default="",
    callback=lambda _context, _option, text: parse_attributes(text),
    help="`paper` for its five, `all`, or names with commas.  [default: those measured]",
)
eqws_option = click.option("--eqws", is_flag=True, help="Add the four derived EQWS features.")


@click.command()
@click.argument("file", type=existing_file)
@click.option("--train", "labelled", type=existing_file, help="Learn from this labelled table.")
@click.option(
    "--classifier",
    metavar="NAME",
    type=click.Choice((*_FORMULAS, *LEARNER_NAMES), case_sensitive=False),
    help=f"{' or '.join(_FORMULAS)}; with --train, one of {', '.join(LEARNER_NAMES)}.  "
    "[default: reference, or auto]",
)
@weight_option
@levels_option
@attributes_option
@eqws_option
@self_training_options
@click.option("--explain", is_flag=True, help="Say what holds each row back, or its tree path.")
@output_option
@json_option
def classify(
    file: Path,
    labelled: Path | None,
    unlabelled: Path | None,
    classifier: str | None,
    weights: dict[str, float],
    levels: dict[str, list[float]],
    explain: bool,
    output: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Class each row of a file. It needs no index, and stores nothing."""
    settings = Settings().adjusted(weights, levels, "wsrf" if classifier == "wsrf" else None)
    (_, measurements, ignored), model = read_measurements(file), None
    if not measurements:
        raise DiscoveryError(f"{file} has no rows under its header. Add some measurements.")
    if ignored:
        say(f"Columns not used: {', '.join(ignored)}.", err=True)
    if labelled and classifier in _FORMULAS:
        raise click.UsageError(f"The {classifier} classifier learns nothing. Leave out --train.")
    if labelled:
        recipe = Recipe(learner=classifier or "auto", **choices)
        available = measured_names(value_matrix(measurements))
        model = train_on_files(labelled, unlabelled, recipe, available)
        say(_describe(model, unlabelled), err=True)
    elif classifier in LEARNER_NAMES or _any_given("unlabelled", *choices):
        raise click.UsageError("Learning needs labels. Add --train LABELLED_FILE.")
    rows = classify_rows(measurements, settings, model)
    if output:
        cells = [(*structs.astuple(row)[:-1], "; ".join(row.why)) for row in rows]
        write_table(output, lambda to: write_csv(to, ClassifiedRow.__struct_fields__, cells))
    if as_json:
        print_json({"rows": rows})
    elif not output:
        print_table(
            ["Service", "Class", "Score", "Attributes", "Classifier", *["Why"] * explain],
            [(*structs.astuple(row)[:5], *[" | ".join(row.why)] * explain) for row in rows],
        )


@click.command()
@click.argument("labelled", type=existing_file)
@click.option("--classifier", "learner", type=click.Choice(LEARNER_NAMES), default="auto")
@attributes_option
@eqws_option
@self_training_options
@index_option
def train(catalog: Catalog, labelled: Path, unlabelled: Path | None, **choices: Any) -> None:
    """Learn classes from a labelled table, and class the catalogue with the result."""
    model = catalog.qos.train(labelled, unlabelled=unlabelled, recipe=Recipe(**choices))
    say(_describe(model, unlabelled))
    say("It now classes the catalogue. To go back: `discovery qos settings --classifier reference`")


@click.command()
@click.argument("service", required=False)
@click.option("--train", "labelled", type=existing_file, help="Grow a tree from this table.")
@attributes_option
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Draw it here.")
@index_option
@json_option
def tree(
    catalog: Catalog,
    service: str | None,
    labelled: Path | None,
    attributes: tuple[str, ...],
    svg: Path | None,
    as_json: bool,
) -> None:
    """Print the trained tree's rules or, given a SERVICE, its path through the tree."""
    if labelled:
        model = train_on_files(labelled, None, Recipe(learner="id3", attributes=attributes))
    elif attributes:
        raise click.UsageError("--attributes applies to a new tree. Add --train LABELLED_FILE.")
    else:
        model = catalog.qos.model()
    rules = Rules(model)
    key, lines, taken = "rules", list(rules), []
    if service:
        values = catalog.qos.ratings().values[find_service(catalog.snapshot.generation, service)]
        if not model.features.suffice(values[None])[0]:
            raise DiscoveryError(
                f"{service} is measured on under half of the tree's attributes. Import more."
            )
        key, lines, taken = "path", rules.path(values), rules.visited(values)
    if svg:
        svg.write_text(tree_svg(rules, taken), encoding="utf-8")
    if as_json:
        print_json({key: lines})
    else:
        for line in lines:
            say(line)


def _any_given(*names: str) -> bool:
    source = click.get_current_context().get_parameter_source
    return any(source(name) is ParameterSource.COMMANDLINE for name in names)


def _describe(model: Model, unlabelled: Path | None) -> str:
    added = f" and {model.pseudo_labelled:,} that it labelled itself" if unlabelled else ""
    return (
        f"Trained {model.learner} on {counted(model.labelled, 'labelled row')}{added}, "
        f"using {', '.join(model.features.names)}."
    )
