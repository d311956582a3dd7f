"""A report as text in a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from discovery.evaluation.report.blocks import (
    BarChart,
    Block,
    Code,
    Figures,
    HeatMap,
    Paragraph,
    Section,
    Table,
    show,
)
from discovery.printing import printable


def print_sections(
    title: str, summary: str, sections: Sequence[Section], console: Console | None
) -> None:
    console = console or Console()
    console.print(_text(title, "bold"))
    if summary:
        console.print(_text(summary))
    for section in sections:
        parts = [part for block in section.blocks if (part := _renderable(block)) is not None]
        if parts:
            console.print()
            console.print(_text(section.title, "bold underline"))
        for part in parts:
            console.print()
            console.print(part)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text, keep_lines=True), style)


def _renderable(block: Block) -> RenderableType | None:
    match block:
        case Paragraph() | Code():
            return _text(block.text)
        case Figures():
            grid = RichTable.grid(padding=(0, 2))
            for figure in block.figures:
                value = _text(show(figure.value, figure.format), "bold")
                grid.add_row(_text(figure.label), value, _text(figure.note, "dim"))
            return grid
        case HeatMap() | BarChart():
            return _table(block.as_table())
        case Table():
            return _table(block)
    return None


def _table(table: Table) -> RichTable:
    shown = RichTable(
        title=_text(table.title, "italic"),
        caption=_text(table.note, "dim"),
        title_justify="left",
        caption_justify="left",
        min_width=min(60, max(len(table.title), len(table.note))),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for column, numeric in zip(table.columns, table.numeric_columns(), strict=True):
        shown.add_column(
            _text(column.name), justify="right" if numeric else "left", overflow="fold"
        )
    for row in table.shown_rows():
        shown.add_row(*(_text(text, "bold" if best else "") for text, best in row))
    return shown
