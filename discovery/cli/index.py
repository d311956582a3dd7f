"""`discovery index` and `discovery forget`."""

import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, get_args

import click

from discovery.catalog import Catalog
from discovery.cli.options import existing_file, index_option, json_option
from discovery.cli.output import counted, print_json, progress_bars, say
from indexer.build.report import BuildReport, FileReport
from indexer.embeddings import EMBEDDINGS
from indexer.limits import Limits
from indexer.model import Problem, State
from indexer.sources import read_address_list

_EXAMPLES_PER_CAUSE = 2
_LIMITS = {
    "max_file_mb": "Largest file, in megabytes.",
    "max_archive_mb": "Most that an archive may expand to, in megabytes.",
    "max_nesting": "Deepest nesting within a file.",
    "max_fields": "Most fields in one message or type.",
    "timeout_seconds": "Longest wait for an address.",
}


def _limit_options(command: Any) -> Any:
    for name, purpose in reversed(_LIMITS.items()):
        text = f"{purpose}  [default: {getattr(Limits(), name)}]"
        flag = f"--{name.replace('_', '-')}"
        command = click.option(flag, type=click.IntRange(1), metavar="N", help=text)(command)
    return command


@click.command()
@click.argument("sources", nargs=-1)
@click.option("--addresses", type=existing_file, help="A file of addresses to index, one a line.")
@click.option("--embedding", type=click.Choice(list(EMBEDDINGS)), help="[default: sentence]")
@click.option("--model", metavar="NAME_OR_FOLDER", help="Another ONNX sentence model.")
@click.option("--vectors", metavar="NAME_OR_FILE", help="Word vectors, for word2vec or glove.")
@click.option("--rebuild", is_flag=True, help="Read every file again; also repairs the index.")
@click.option("--strict", is_flag=True, help="Exit non-zero if any file failed.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Parse and embed on this Dask cluster.")
@_limit_options
@index_option
@json_option
def index(
    sources: tuple[str, ...],
    addresses: Path | None,
    embedding: str | None,
    model: str | None,
    vectors: str | None,
    rebuild: bool,
    strict: bool,
    jobs: int | None,
    scheduler: str | None,
    catalog: Catalog,
    as_json: bool,
    **limits: int | None,
) -> None:
    """Add or refresh folders, files, archives and addresses.

    With no SOURCES, refresh all that the index has. It remembers its embedding, model and limits.
    """
    if model and (vectors or embedding not in (None, "sentence")):
        raise click.UsageError(
            "--model goes with the sentence embedding; word vectors take --vectors."
        )
    if vectors and embedding not in ("word2vec", "glove"):
        raise click.UsageError("--vectors needs --embedding word2vec or --embedding glove.")
    started = time.perf_counter()
    with progress_bars() as progress:
        report = catalog.index(
            *sources,
            *(read_address_list(addresses) if addresses else ()),
            embedding="sentence" if model else embedding,
            model=model or vectors,
            limits={name: value for name, value in limits.items() if value is not None},
            rebuild=rebuild,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        print_json(report)
    else:
        print_summary(report, time.perf_counter() - started)
    for cause in report.unavailable:
        say(f"Error: {cause}", err=True, fg="red")
    if report.unavailable or (strict and any(file.state == "failed" for file in report.files)):
        raise SystemExit(1)


@click.command()
@click.argument("sources", nargs=-1, required=True)
@index_option
@json_option
def forget(sources: tuple[str, ...], catalog: Catalog, as_json: bool) -> None:
    """Remove sources, by name or location. Imported QoS stays."""
    with progress_bars() as progress:
        report = catalog.forget(*sources, progress=progress)
    if as_json:
        print_json(report)
    else:
        say(f"Removed {counted(report.removed, 'description')}. {_holdings(report)}")


def print_summary(report: BuildReport, seconds: float) -> None:
    states = Counter(file.state for file in report.files)
    outcome = ", ".join(f"{states[state]:,} {state}" for state in get_args(State) if states[state])
    say(f"{counted(len(report.files), 'file')}{': ' + outcome if outcome else ''}.", bold=True)
    _print_problems(report.files)
    work = (
        f"Parsed {counted(report.parsed, 'description')}, embedded "
        f"{counted(report.embedded, 'text')} and removed {report.removed:,}"
    )
    say(f"{work if report.changed else 'Found nothing changed'} in {seconds:.1f} s.")
    say(_holdings(report))


def _print_problems(files: list[FileReport]) -> None:
    causes: defaultdict[str, dict[tuple[str, str], Problem]] = defaultdict(dict)
    for file in files:
        for problem in file.problems:
            causes[problem.cause].setdefault((file.root, file.source), problem)
    if not causes:
        return
    say("Problems by cause (--json lists them all):")
    for cause, found in sorted(causes.items(), key=lambda item: -len(item[1])):
        say(f"  {cause}: {counted(len(found), 'file')}", fg="yellow")
        for (_, source), problem in list(found.items())[:_EXAMPLES_PER_CAUSE]:
            place = f"{source}:{problem.line}" if problem.line else source
            say(f"    {place}: {problem.message[:200]}", dim=True)


def _holdings(report: BuildReport) -> str:
    services = counted(report.services, "service")
    return f"The index holds {services} with {counted(report.operations, 'operation')}."
