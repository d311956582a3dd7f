"""The nine attributes of the QWS dataset (Al-Masri and Mahmoud, 2007), and their units."""

import math
import re
from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from indexer.errors import DiscoveryError

Floats = NDArray[np.float64]
"""Measurements have one column for each of `ATTRIBUTES`, and NaN where there is none."""

LARGEST_VALUE = 1e12

# For each stored unit: how else it may be written, and the factor that converts to it.
CONVERSIONS: dict[str, dict[str, float]] = {
    "ms": {
        **dict.fromkeys(("ms", "msec", "msecs", "millis", "millisecond", "milliseconds"), 1),
        **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1e3),
        **dict.fromkeys(("us", "\u03bcs", "micros", "microseconds"), 1e-3),
        **dict.fromkeys(("ns", "nanos", "nanoseconds"), 1e-6),
        **dict.fromkeys(("min", "minutes"), 6e4),
    },
    "%": {
        **dict.fromkeys(("%", "pct", "percent", "percentage", "0100"), 1),
        **dict.fromkeys(("fraction", "ratio", "01"), 100),
    },
    "/s": {
        **dict.fromkeys(("rps", "tps", "qps", "hz"), 1),
        "rpm": 1 / 60,
        **{
            f"{what}{per}{period}": 1 / seconds
            for what in ("", "1", "req", "requests", "calls", "inv", "invokes", "invocations")
            for per in ("/", "per")
            for seconds, periods in ((1, "s sec second"), (60, "min minute"), (3600, "h hour"))
            for period in periods.split()
        },
    },
}


class Attribute(Struct, frozen=True):
    name: str
    unit: str
    spellings: tuple[str, ...] = ()
    """Other headings that mean it."""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def column(self) -> str:
        """Its heading in the tables that we write."""
        return f"{self.name}_{ {'ms': 'ms', '%': 'pct', '/s': 'per_s'}[self.unit] }"

    @property
    def lower_is_better(self) -> bool:
        return self.unit == "ms"

    def show(self, value: float) -> str:
        digits = f"{value:.6g}" if value < 1e5 else f"{value:.0f}"
        return f"{digits} ms" if self.unit == "ms" else f"{digits}{self.unit}"

    def convert(self, value: float, unit: str = "") -> float:
        """The value in the stored unit. `ValueError` gives the cause if it is impossible."""
        factor = CONVERSIONS[self.unit].get(unit) if unit else 1
        if factor is None:
            raise ValueError(f"{unit!r} is not a unit of {self.label.lower()}. Use {self.unit}.")
        if factor != 1:
            value = float(f"{value * factor:.12g}")
        largest = 100 if self.unit == "%" else LARGEST_VALUE
        if not 0 <= value <= largest:
            cause = "be negative" if value < 0 else f"exceed {self.show(largest)}"
            cause = "be NaN" if math.isnan(value) else cause
            raise ValueError(
                f"{self.label.lower()} cannot {cause}, but is {value:g}. "
                "Correct it or leave it out."
            )
        return float(value)


_TIMES = ("avg response time", "average response time", "mean response time", "resp time", "rt")
ATTRIBUTES = (
    Attribute("response_time", "ms", (*_TIMES, "median response time")),
    Attribute("availability", "%", ("uptime", "avail")),
    Attribute("throughput", "/s"),
    Attribute("successability", "%", ("success rate", "successibility", "success ratio")),
    Attribute("reliability", "%"),
    Attribute("compliance", "%"),
    Attribute("best_practices", "%", ("best practice",)),
    Attribute("latency", "ms", ("avg latency", "average latency", "mean latency")),
    Attribute("documentation", "%"),
)
NAMES = tuple(attribute.name for attribute in ATTRIBUTES)
PAPER_FIVE = NAMES[:5]
"""The attributes on which the decision-tree paper classifies."""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


_BY_SPELLING = {
    _letters(spelling): attribute
    for attribute in ATTRIBUTES
    for spelling in (attribute.name, attribute.column, *attribute.spellings)
}


def find_attribute(name: str) -> Attribute:
    attribute = _BY_SPELLING.get(_letters(name))
    if attribute is None:
        raise DiscoveryError(f"{name[:60]!r} is not a QoS attribute. Use {', '.join(NAMES)}.")
    return attribute


def parse_value(attribute: Attribute, text: str) -> float:
    """One typed value, such as `300`, `0.3 s` or `99,5%`; NaN if it is empty."""
    from discovery.tables.numbers import parse_quantity

    try:
        quantity = parse_quantity(text)
        return attribute.convert(*quantity) if quantity else math.nan
    except ValueError as error:
        raise DiscoveryError(f"{attribute.name}: {error}") from error


def value_row(values: Mapping[str, float | str | None]) -> Floats:
    """Checked values by attribute name, as one row of measurements."""
    row = np.full(len(ATTRIBUTES), np.nan)
    for name, value in values.items():
        attribute = find_attribute(name)
        if value is not None:
            text = value if isinstance(value, str) else f"{value:.15e}"
            row[NAMES.index(attribute.name)] = parse_value(attribute, text)
    return row


def measured_names(values: Floats) -> list[str]:
    """The attributes for which any row has a value."""
    return [name for name, column in zip(NAMES, values.T, strict=True) if (column >= 0).any()]
