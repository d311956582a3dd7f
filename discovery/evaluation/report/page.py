"""A report as one HTML page that needs no script and no other file."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from discovery.evaluation.report.blocks import (
    BarChart,
    HeatMap,
    Point,
    ScatterMap,
    Section,
    is_number,
    show,
)

if TYPE_CHECKING:
    from jinja2 import Environment

_SHADES = 8
_COLOURS = 10
_MAP_WIDTH, _MAP_HEIGHT, _MAP_MARGIN = 800, 500, 16
_LOCAL_LINK = re.compile(r"(#|/(?!/))[^\s\\\x00-\x1f]*")


def render(title: str, summary: str, sections: Sequence[Section]) -> str:
    page = _templates().get_template("page.html")
    return page.render(
        title=title, summary=summary, sections=sections, style=style_sheet(), policy=_policy()
    )


def render_sections(sections: Sequence[Section]) -> str:
    """For another page to show, in an element of class `report`, with `style_sheet`."""
    return _templates().get_template("sections.html").render(sections=sections)


def _policy() -> str:
    """The strictest policy under which a report shows: its own style sheet and nothing else."""
    digest = base64.b64encode(hashlib.sha256(style_sheet().encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"


@cache
def style_sheet() -> str:
    return files(__package__).joinpath("page.css").read_text(encoding="utf-8")


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(show=show, shades=_shades, layout=_layout, spans=_spans)
    return environment


def _share(value: float, low: float, high: float) -> float:
    return 0.5 if low == high else min(1.0, max(0.0, (value - low) / (high - low)))


def _shades(heat: HeatMap) -> list[list[str]]:
    """Each cell's CSS classes."""
    values = [cell.value for row in heat.cells for cell in row if is_number(cell.value)]
    low, high = heat.scale or (min(values, default=0), max(values, default=0))
    diverging = heat.scale is not None and low == -high

    def shade(value: float | None) -> str:
        if not is_number(value):
            return ""
        share = _share(abs(value), 0, abs(high)) if diverging else _share(value, low, high)
        return f"s{round(share * _SHADES)}" + (" negative" if diverging and value < 0 else "")

    return [[shade(cell.value) for cell in row] for row in heat.cells]


def _spans(chart: BarChart) -> list[tuple[float, float]]:
    """Each bar's start and length, as percentages."""
    values = [bar.value if is_number(bar.value) else 0 for bar in chart.bars]
    low, high = min([0, *values]), max([0, *values])
    unit = 100 / ((high - low) or 1)
    return [(round((min(v, 0) - low) * unit, 2), round(abs(v) * unit, 2)) for v in values]


class _Dot(NamedTuple):
    x: float
    y: float
    point: Point
    link: str


class _Layout(NamedTuple):
    dots: list[_Dot]
    marks: dict[str, str]
    """Each group's CSS classes, largest group first."""
    ranges: list[tuple[float, float]]
    width: int = _MAP_WIDTH
    height: int = _MAP_HEIGHT


def _layout(scatter: ScatterMap) -> _Layout:
    points = [point for point in scatter.points if is_number(point.x) and is_number(point.y)]
    ranges = [
        (min(axis, default=0), max(axis, default=0))
        for axis in ([point.x for point in points], [point.y for point in points])
    ]

    def place(share: float, length: int) -> float:
        return round(_MAP_MARGIN + share * (length - 2 * _MAP_MARGIN), 1)

    dots = [
        _Dot(
            place(_share(point.x, *ranges[0]), _MAP_WIDTH),
            place(1 - _share(point.y, *ranges[1]), _MAP_HEIGHT),
            point,
            point.link if _LOCAL_LINK.fullmatch(point.link) else "",
        )
        for point in points
    ]
    groups = Counter(point.group for point in points).most_common()
    # Few colours can be told apart, so they come round again as rings and then with an outline.
    marks = {
        group: f"g{rank % _COLOURS} m{rank // _COLOURS % 3}"
        for rank, (group, _) in enumerate(groups)
    }
    return _Layout(dots, marks, ranges)
