"""The day on which something was measured. It is shown, and decides nothing."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_DAY_THEN_NAME = re.compile(r"(?P<day>\d\d?)[-/ .]+(?P<month>[A-Za-z]{3,9})[-/ .,]+(?P<year>\d{4})")
_NAME_THEN_DAY = re.compile(r"(?P<month>[A-Za-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}){0,3}(?:[.,]\d+)?")
_SPREADSHEET_DAY = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST = 60


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """As the first date that can be read only one way shows; None if there is none."""
    for cell in cells:
        if match := _YEAR_LAST.match(cell):
            if int(match[1]) > 12 or match[2] == ".":
                return True
            if int(match[3]) > 12:
                return False
    return None


def day_of(cell: str, day_first: bool | None) -> str:
    """An ISO date. `01/02/2024` stays as written unless the order is known; a non-date is empty."""
    try:
        if match := _YEAR_LAST.match(cell):
            order = day_comes_first([cell]) if day_first is None else day_first
            if order is None:
                return match[0]
            day, month = (match[1], match[3]) if order else (match[3], match[1])
            return date(int(match[4]), int(month), int(day)).isoformat()
        found = _unambiguous_day(cell[:_LONGEST])
    except ValueError:
        return ""
    return found.isoformat() if found else ""


def _unambiguous_day(cell: str) -> date | None:
    if match := _YEAR_FIRST.match(cell):
        return date(*map(int, match.groups()))
    if match := _EPOCH.fullmatch(cell):
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    if match := _SPREADSHEET_DAY.fullmatch(cell):
        return date(1899, 12, 30) + timedelta(int(match[1]))
    if match := _DAY_THEN_NAME.search(cell) or _NAME_THEN_DAY.search(cell):
        month = _MONTHS.index(match["month"][:3].lower()) + 1
        return date(int(match["year"]), month, int(match["day"]))
    return None
