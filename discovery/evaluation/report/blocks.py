"""What a report can hold. All text is plain text, and numbers may be NumPy's.

A `format` is a Python format specification such as ".1%". Without one, integers get thousands
separators and floats three decimals. None and NaN show as a dash, and are null in JSON.
"""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Literal, TypeGuard

from msgspec import Struct

Value = str | int | float | None


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def show(value: Value, spec: str = "") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not is_number(value):
        return "\N{EN DASH}"
    return format(value, spec or ("," if isinstance(value, Integral) else ",.3f"))


class _Block(Struct, frozen=True, tag=str.lower):
    pass


class Paragraph(_Block, frozen=True):
    text: str


class Code(_Block, frozen=True):
    """Text in a fixed-width font, with its line breaks kept."""

    text: str


class Figure(Struct, frozen=True):
    label: str
    value: Value
    format: str = ""
    note: str = ""


class Figures(_Block, frozen=True):
    """A row of key figures."""

    figures: Sequence[Figure]


class Column(Struct, frozen=True):
    name: str
    format: str = ""
    best: Literal["max", "min"] | None = None
    """Which end of the column to mark as its best value."""


class Table(_Block, frozen=True):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    note: str = ""

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Each row of {self.title!r} needs {len(self.columns)} values")

    def numeric_columns(self) -> list[bool]:
        return [any(is_number(row[at]) for row in self.rows) for at in range(len(self.columns))]

    def shown_rows(self) -> list[list[tuple[str, bool]]]:
        """Each cell's text, and whether it is the best of its column."""
        best = [self._best(at) for at in range(len(self.columns))]
        return [
            [
                (show(value, column.format), top is not None and value == top)
                for value, column, top in zip(row, self.columns, best, strict=True)
            ]
            for row in self.rows
        ]

    def _best(self, at: int) -> float | None:
        numbers = [value for row in self.rows if is_number(value := row[at])]
        end = self.columns[at].best
        if end is None or len(numbers) < 2:
            return None
        return max(numbers) if end == "max" else min(numbers)


class HeatCell(Struct, frozen=True):
    value: float | None = None
    label: str = ""
    """Small text under the value, such as a run time."""
    refused: str = ""
    """Why there is no value. The reasons are listed under the map."""


class HeatMap(_Block, frozen=True):
    """`cells[row][column]`, shaded from the lowest value to the highest, or across `scale`.

    A scale may run downwards, for errors. One such as (-1, 1), centred on zero, shades by
    magnitude, with negative values in a second colour.
    """

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[HeatCell]]
    format: str = ""
    scale: tuple[float, float] | None = None
    corner: str = ""
    """The heading above the rows' names."""
    note: str = ""

    def __post_init__(self) -> None:
        if [len(row) for row in self.cells] != [len(self.columns)] * len(self.rows):
            raise ValueError(f"{self.title!r} needs one cell for each row and column")

    def reasons(self) -> list[str]:
        return list(dict.fromkeys(c.refused for row in self.cells for c in row if c.refused))

    def as_table(self) -> Table:
        return Table(
            self.title,
            [Column(self.corner), *(Column(name, self.format) for name in self.columns)],
            [
                [name, *("refused" if cell.refused else cell.value for cell in cells)]
                for name, cells in zip(self.rows, self.cells, strict=True)
            ],
            " ".join([self.note, *self.reasons()]).strip(),
        )


class Point(Struct, frozen=True):
    x: float
    y: float
    group: str = ""
    title: str = ""
    """Shown on hover."""
    link: str = ""
    """A fragment or path on the same site, such as "#cluster-3". Anything else is not linked."""


class ScatterMap(_Block, frozen=True):
    """Points coloured by group. With `axes`, the names of x and y, their ranges are shown too."""

    title: str
    points: Sequence[Point]
    axes: tuple[str, str] | None = None
    note: str = ""


class Bar(Struct, frozen=True):
    label: str
    value: float
    muted: bool = False
    """Grey rather than coloured, as suits a baseline."""


class BarChart(_Block, frozen=True):
    """Horizontal bars from zero, which may be negative."""

    title: str
    bars: Sequence[Bar]
    format: str = ""
    note: str = ""

    def as_table(self) -> Table:
        columns = [Column("Name"), Column("Value", self.format)]
        return Table(self.title, columns, [[bar.label, bar.value] for bar in self.bars], self.note)


class Details(_Block, frozen=True):
    """Blocks that stay folded until opened, and are left out of the terminal."""

    summary: str
    blocks: Sequence["Block"]
    anchor: str = ""
    """Lets a point link here as "#anchor"."""


Block = Paragraph | Code | Figures | Table | HeatMap | ScatterMap | BarChart | Details


class Section(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]
