"""A log's time column, as seconds. Only order and short gaps matter to the analysis."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from discovery.tables import decimal_mark, parse_number

_CLOCK = re.compile(
    r"(?P<date>.*?)[\sT,]*(?<!\d)(\d\d?):(\d\d):(\d\d(?:[.,]\d+)?)\s*(?P<half>[ap]m)?"
    r"\s*(?:(?P<zone>[+-]\d\d(?::?\d\d)?)|[a-z]{1,5})?",
    re.IGNORECASE,
)
_DATES = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%d %B %Y", "%B %d %Y")
_SHORT_YEARS = ("%d %m %y", "%m %d %y", "%d %b %y", "%y%m%d")
_SPREADSHEET_DAYS = re.compile(r"[3-5]\d{4}[.,]\d{7,}")
_LONGEST = 80
_LAST_EPOCH_SECOND = 1e11


class UnreadableTimeError(ValueError):
    def __init__(self, position: int) -> None:
        self.position = position


def read_times(cells: Sequence[str]) -> list[float | None]:
    """Every cell is read in one format; an empty cell is None.

    Where both day-first and month-first fit, they differ only across midnight, and the reading
    that spans less time is taken.
    """
    mark = decimal_mark(cells)
    in_days = any(_SPREADSHEET_DAYS.fullmatch(cell) for cell in cells)
    formats: list[Callable[[str], float | None]] = [
        lambda cell: _seconds(parse_number(cell, mark), in_days),
        *(partial(_clock, layout, {"": 0.0}) for layout in (*_DATES, *_SHORT_YEARS)),
    ]
    readings, furthest = [], 0
    for read in formats:
        times: list[float | None] = []
        with suppress(ValueError):
            times.extend(read(cell) if cell else None for cell in cells)
        furthest = max(furthest, len(times))
        if len(times) == len(cells):
            readings.append(times)
    if not readings:
        raise UnreadableTimeError(furthest)
    return min(readings, key=_span)


def _span(times: list[float | None]) -> float:
    known = [time for time in times if time is not None]
    return max(known, default=0) - min(known, default=0)


def _seconds(number: float | None, in_days: bool) -> float | None:
    """Seconds, milliseconds, microseconds and nanoseconds are told apart by size."""
    if number is not None and in_days:
        return round(number * 86_400, 3)
    while number is not None and number > _LAST_EPOCH_SECOND:
        number /= 1000
    return number


def _clock(layout: str, days: dict[str, float], cell: str) -> float:
    match = _CLOCK.fullmatch(cell) if len(cell) <= _LONGEST else None
    if not match:
        raise ValueError(cell)
    date, hours, minutes, seconds, half, zone = match.groups("")
    if date not in days:
        fields = " ".join(re.findall(r"[^\W_]+", date))
        days[date] = datetime.strptime(fields, layout).replace(tzinfo=UTC).timestamp()
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    offset = int(zone[:3]) * 60 + int(zone[0] + (zone[3:].lstrip(":") or "0")) if zone else 0
    return days[date] + (hour * 60 + int(minutes) - offset) * 60 + float(seconds.replace(",", "."))
