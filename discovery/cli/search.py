"""`discovery search`."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Unpack

import click

from discovery.catalog import Catalog
from discovery.cli.options import Command, existing_file, index_option, json_option
from discovery.cli.output import print_json, say
from discovery.printing import printable
from discovery.search.marking import mark
from discovery.search.options import Filters, SearchKeywords
from discovery.search.results import Answer, Hit

_CLASS_COLOURS = {"platinum": "bright_cyan", "gold": "yellow", "silver": "white", "bronze": "red"}


def _listed(flag: str, name: str, metavar: str, text: str) -> Callable[[Command], Command]:
    """An option whose values may be repeated or separated by commas."""

    def split(
        _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
    ) -> list[str]:
        return [part.strip() for value in given for part in value.split(",") if part.strip()]

    return click.option(flag, name, multiple=True, metavar=metavar, callback=split, help=text)


# An unknown option passes as a word, so that -fax needs no quotes.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--queries", type=existing_file, help="A file of queries: id, a tab, plain text.")
@click.option(
    "--like",
    metavar="FILE_OR_FOLDER",
    type=click.Path(exists=True, path_type=Path),
    help="Search by example descriptions.",
)
@click.option("--exclude-self", is_flag=True, help="Leave out each example's own match.")
@click.option("--by", type=click.Choice(["service", "operation"]), default="service")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True)
@_listed("--class", "classes", "CLASSES", "platinum, gold, silver, bronze or unrated.")
@_listed("--where", "thresholds", "THRESHOLDS", "QoS thresholds, such as 'response_time<300'.")
@_listed("--format", "formats", "FORMATS", "wsdl11, wsdl20, swagger2, openapi3; wsdl or openapi.")
@_listed("--protocol", "protocols", "PROTOCOLS", "soap11, soap12, http, rest, other; or soap.")
@_listed("--style", "styles", "STYLES", "Such as document/literal or rpc/encoded.")
@click.option("--source", "sources", multiple=True, help="A source's name, or a path within one.")
@click.option("--cluster", "clusters", multiple=True, type=int, metavar="ID", help="A cluster.")
@click.option("--estimates", is_flag=True, help="Let estimated QoS pass the QoS filters.")
@click.option(
    "--qos-weight",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="How far QoS reorders the relevant results.  [default: 0]",
)
@click.option(
    "--nearest-clusters",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Search only the N clusters nearest the query.",
)
@click.option("--repair/--no-repair", default=True, help="Repair misspellings.  [default: repair]")
@index_option
@json_option
def search(
    words: tuple[str, ...],
    queries: Path | None,
    like: Path | None,
    exclude_self: bool,
    catalog: Catalog,
    as_json: bool,
    **given: Any,
) -> None:
    """Find operations by what they do.

    QUERY may hold "a phrase", -word, input:word and output:word.
    """
    if mistyped := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(mistyped[0])
    query = " ".join(words)
    if sum(map(bool, (query.strip(), queries, like))) != 1:
        raise click.UsageError("Give one of a QUERY, --queries FILE or --like FILE_OR_FOLDER.")
    if exclude_self and not like:
        raise click.UsageError("--exclude-self goes with --like.")
    filters = Filters(**{name: given.pop(name) for name in Filters.__dataclass_fields__})
    options: Any = {**given, "filters": filters, "fold": not as_json}

    answers: Iterable[Answer]
    if like:
        answers = catalog.like(like, exclude_self=exclude_self, **options)
    elif queries:
        answers = _answer_each(catalog, queries, **options)
    else:
        answers = [catalog.search(query, **options)]
    for answer in answers:
        if as_json:
            print_json(answer)
        else:
            _print_answer(answer)


def _answer_each(
    catalog: Catalog, path: Path, **options: Unpack[SearchKeywords]
) -> Iterator[Answer]:
    from discovery.search.query_files import read_queries

    options["operators"] = False
    for query in read_queries(path):
        answer = catalog.search(query.text, **options)
        answer.query_id = query.id
        yield answer


def _print_answer(answer: Answer) -> None:
    if answer.query_id:
        say(f"{answer.query_id}: {answer.query}", bold=True, underline=True)
    if answer.repaired:
        say(f"Searched for: {answer.repaired}  (--no-repair keeps what you typed)", fg="yellow")
    for note in answer.notes:
        say(note, fg="yellow")
    if not answer.results:
        say("No results.")
    elif answer.weak:
        say("Nothing matches well. These are the nearest.", fg="yellow")
    for rank, hit in enumerate(answer.results, 1):
        _print_hit(rank, hit, answer.words)


def _print_hit(rank: int, hit: Hit, words: list[str]) -> None:
    def marked(text: str) -> str:
        pieces = mark(printable(text), words)
        return "".join(click.style(piece, bold=True) if found else piece for piece, found in pieces)

    title = marked(hit.service) + (f" · {marked(hit.operation)}" if hit.operation else "")
    rating = f"{hit.qos_class} (estimated)" if hit.qos_estimated else hit.qos_class
    rating = click.style(
        rating, fg=_CLASS_COLOURS.get(hit.qos_class), dim=hit.qos_class == "unrated"
    )
    click.echo(f"{rank:>2}. {title}  {rating}  {hit.score:.2f}")
    if summary := (hit.operations and hit.operations[0].summary) or hit.summary:
        click.echo(f"    {marked(summary)}")
    copies = f"  +{len(hit.copies)} like it" if hit.copies else ""
    say(f"    {hit.source}  {hit.service_id}{copies}", dim=True)
    if hit.why:
        say(f"    {'; '.join(hit.why)}", dim=True)
