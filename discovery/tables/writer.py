"""CSV that a spreadsheet opens as it was meant.

Text that a spreadsheet would run as a formula, or that a reader would take for a comment, gets a
leading apostrophe. `read_table` and `read_rows` take it off again.
"""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

_NEEDS_GUARD = re.compile(r"'*(?:[\t\r]|\s*[=+\-@#\uff1d\uff0b\uff0d\uff20])")


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """None and NaN become empty cells. Open a file with `newline=""` and as UTF-8."""
    writer = csv.writer(stream)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _NEEDS_GUARD.match(value) else value
    if isinstance(value, float):
        return None if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return value
