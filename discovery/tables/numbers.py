"""Numbers as people write them: `1,234.5`, `1.234,5`, `1 234`, `99.5%`, `120 ms`.

`1,234` alone could be either of two numbers, so first ask what the whole table does:

    mark = decimal_mark((cell for row in table for cell in row.cells), table.delimiter)
    parse_number("1,234", mark)            # None for an empty cell or `n/a`

Both parsers raise `ValueError` with a cause that suits `Table.error`.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

_DASHES = ("-", "--", "\N{EN DASH}", "\N{EM DASH}")
MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "nan", "null", "none", *_DASHES))

_QUANTITY = re.compile(r"([+-]?)([.,]?\d(?:[\d.,' ]*\d)?[.,]?)(e[+-]?\d+)? ?([^\d\s.,()+-]\D*)?")
_SPELLED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|[ ']\d{3})+)(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?"),
}
_LONGEST = 60

DecimalMark = Literal[".", ",", "unshown", "doubtful"]
"""Unshown reads `1.234` with a decimal point; doubtful refuses it. Both refuse `1,234`."""


class Quantity(NamedTuple):
    value: float
    unit: str
    """In lower case without spaces; empty when the cell has none."""


def decimal_mark(cells: Iterable[str], delimiter: str = ",") -> DecimalMark:
    shown: set[str] = set()
    for cell in cells:
        if ("," in cell or "." in cell) and (match := _match(cell)):
            marks = _possible_marks(match[2])
            if len(marks) == 1:
                shown.update(marks)
    if len(shown) == 1:
        return "." if "." in shown else ","
    # Semicolons are how spreadsheets save where `1.234` is over a thousand.
    return "doubtful" if shown or delimiter == ";" else "unshown"


def parse_quantity(text: str, mark: DecimalMark = "unshown") -> Quantity | None:
    if text.strip().casefold() in MISSING:
        return None
    match = _match(text)
    marks = _possible_marks(match[2]) if match else []
    if not match or not marks:
        raise ValueError(f"{text[:_LONGEST]!r} is not a number. Correct it or leave it empty.")
    sign, digits, exponent, unit = match.groups("")
    if len(marks) > 1 and ("," in digits or "." in digits):
        if mark in marks:
            marks = [mark]
        elif "," in digits or mark == "doubtful":
            whole, fraction = re.split("[.,]", digits)
            raise ValueError(
                f"{text!r} could mean {whole}{fraction} or {whole}.{fraction}0. Write one of those."
            )
    whole, _, fraction = digits.partition(marks[0])
    value = float(f"{sign}{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")
    if not math.isfinite(value):
        raise ValueError(f"{text!r} is too large. Correct it or leave it empty.")
    return Quantity(value, unit.replace(" ", ""))


def parse_number(text: str, mark: DecimalMark = "unshown") -> float | None:
    """A number without a unit."""
    quantity = parse_quantity(text, mark)
    if quantity and quantity.unit:
        raise ValueError(f"{text!r} is not a plain number. Remove {quantity.unit!r}.")
    return quantity.value if quantity else None


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    plain = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2019", "'")
    return _QUANTITY.fullmatch(plain.strip().casefold())


def _possible_marks(digits: str) -> list[str]:
    return [mark for mark, pattern in _SPELLED.items() if pattern.fullmatch(digits)]
