"""The rows of a delimited text file, before any of them is known to be a header."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from discovery.tables.writer import unguard
from indexer.errors import DiscoveryError

MAX_LINE_CHARACTERS = 10_000_000
_NOT_TEXT = 'this is not UTF-8 text. Save it as "CSV UTF-8" or as an .xlsx workbook.'
_COMMENT = re.compile(r" *#(?!N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)")


class Row(NamedTuple):
    line: int
    """Where the row starts, counting from 1 as an editor or a spreadsheet does."""
    cells: list[str]
    """Without surrounding spaces."""


class QuotingError(DiscoveryError):
    """The quotes do not pair up, at least with this delimiter."""


def is_remark(cells: list[str]) -> bool:
    """An empty row, or a comment that a spreadsheet has padded with empty cells."""
    return not any(cells) or (cells[0][:1] == "#" and not any(cells[1:]))


def text_rows(path: Path, delimiter: str, *, quoted: bool = True) -> Iterator[Row]:
    """Rows without blank lines and comments."""
    start = 0  # Zero between rows, so that `#` within a quoted cell is not a comment.

    def lines() -> Iterator[str]:
        nonlocal start
        for number, line in numbered_lines(path):
            if not start:
                if "#" in line and _COMMENT.match(line):
                    continue
                start = number
            yield line

    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(
        lines(),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for record in reader:
            cells = [*map(str.strip, record)]
            if not is_remark(cells):
                yield Row(start, [*map(unguard, cells)] if "'" in "".join(cells) else cells)
            start = 0
    except csv.Error as error:
        raise QuotingError(
            f"{path}, line {start}: a cell opens with a quote that does not close at its end "
            f'({error}). Put the whole cell in quotes, and write a quote inside it as "".'
        ) from error


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS), "")
            for number, line in enumerate(lines, 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise DiscoveryError(
                        f"{path}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters. "
                        "Check that the file is a table."
                    )
                if "\0" in line:
                    raise DiscoveryError(f"{path}, line {number}: {_NOT_TEXT}")
                yield number, line
    except UnicodeDecodeError as error:
        raise DiscoveryError(f"{path}: {_NOT_TEXT}") from error
