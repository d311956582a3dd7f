"""How values are spelled for readers."""

from discovery.qos.classes import CLASSES
from discovery.search.facets import LABELS


def label(value: str) -> str:
    """The usual name of a format, protocol or class."""
    return value.capitalize() if value in CLASSES else LABELS.get(value, value)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def abridged(operation: str, most: int = 64) -> str:
    """A long `GET /path` without its first segments, which its neighbours tend to share."""
    method, _, path = operation.partition(" /")
    if len(path) <= most or "/" not in path:
        return operation
    cut = path.find("/", len(path) - most)
    return f"{method} \u2026{path[cut if cut >= 0 else path.rfind('/') :]}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def percent(share: float) -> str:
    """A few among many are never shown as none."""
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"
