"""How values are spelled for readers."""

from discovery.qos.classes import CLASSES
from discovery.search.facets import LABELS


def label(value: str) -> str:
    """The usual name of a format, protocol or class."""
    return value.capitalize() if value in CLASSES else LABELS.get(value, value)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
