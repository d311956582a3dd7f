"""Printing. Text from users' files never reaches a terminal as markup or control codes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
import msgspec

from discovery.printing import printable
from indexer.build.progress import Progress


def say(text: object = "", *, err: bool = False, **style: Any) -> None:
    """Print one line, styled as `click.style` would."""
    click.secho(printable(text), err=err, **style)


def print_json(value: object) -> None:
    """Print one line of JSON. Structs and dataclasses become objects, and NaN becomes null."""
    click.echo(msgspec.json.encode(value))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with numbers to the right."""
    body = [list(row) for row in rows]
    numeric = [any(isinstance(row[at], int | float) for row in body) for at in range(len(header))]
    cells = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = (
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        )
        click.secho("  ".join(padded).rstrip(), bold=number == 0)


def counted(number: int, noun: str) -> str:
    """`1 file`, `1,236 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per step on standard error, shown only on a terminal."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[count]}"),
        rich.TimeElapsedColumn(),
    )
    bars = rich.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    steps: dict[str, rich.TaskID] = {}

    def advance(step: str, done: int, total: int | None) -> None:
        if step not in steps:
            for earlier in steps.values():
                bars.update(earlier, total=1, completed=1)
            steps[step] = bars.add_task(step, total=total, count="")
        count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
        bars.update(steps[step], completed=done, total=total, count=count)

    with bars:
        yield advance


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(value)
