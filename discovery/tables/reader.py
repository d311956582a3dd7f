"""Read a table from UTF-8 text (comma, semicolon, tab or bar) or a workbook, whatever its name.

`read_table(path, columns)` finds the header by the names that the caller expects, so titles and
notes may stand above it. `columns` maps each name to its other spellings, best first:

    table = read_table(path, {"query": ["sql", "statement"], "id": []}, required=["query"])
    for row in table:                      # streams; can be iterated again
        table.cell(row, "id")              # "" when the table has no such column
        raise table.error(row, "query", "is empty. Fill it in or remove the row.")

With `headerless=["service", "label"]`, a file without a header is read as having those columns.
`read_rows(path)` gives the rows of a file and looks for no header at all.

Blank rows and `#` comments are left out, and a quoted cell may span lines. Every problem is a
`DiscoveryError` that names the file and, where there is one, the line.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from discovery.tables import workbook
from discovery.tables.header import Heading, Vocabulary
from discovery.tables.records import QuotingError, Row, numbered_lines, text_rows
from indexer.errors import DiscoveryError

DELIMITERS = ("\t", ";", ",", "|")
HEADER_SEARCH_ROWS = 100
_RULE = re.compile(r"[-=_:+]{3,}|```\w*")


class MissingHeaderError(DiscoveryError):
    """No row names the columns that are needed."""


@dataclass(frozen=True)
class Table:
    """Iterating gives the rows below the header, each at least as wide as it."""

    path: Path
    delimiter: str
    """Empty for a workbook."""
    rows: Callable[[], Iterable[Row]]
    header: Sequence[str] = ()
    """As written."""
    header_line: int = 0
    """The last line of the header; zero when the file has none."""
    columns: Mapping[str, int] = field(default_factory=dict)
    """The position of each expected column that is present."""
    units: Mapping[str, str] = field(default_factory=dict)
    """What follows each one's name, in lower case without spaces: `ms`, `%` or nothing."""

    def __iter__(self) -> Iterator[Row]:
        header, width = list(self.header), len(self.header)
        for row in self.rows():
            line, cells = row
            if line <= self.header_line or _is_rule(cells):
                continue
            if len(cells) != width:
                if width and any(cells[width:]):
                    raise DiscoveryError(
                        f"{self.path}, line {line}: {len(cells)} cells, but the table has {width} "
                        f"columns. Put quotes around any cell that contains {self.delimiter!r}."
                    )
                cells.extend([""] * (width - len(cells)))
            if cells != header:  # Joined files repeat it.
                yield row

    def cell(self, row: Row, name: str) -> str:
        position = self.columns.get(name)
        return "" if position is None else row.cells[position]

    def error(self, row: Row, name: str, cause: str) -> DiscoveryError:
        heading = self.header[self.columns[name]] if name in self.columns else name
        return DiscoveryError(f"{self.path}, line {row.line}, column {heading!r}: {cause}")


class _Candidate(NamedTuple):
    """A row that may be the header."""

    merit: tuple[bool, bool, int]
    table: Table
    row: Row
    headings: list[Heading]


def read_table(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Collection[str] | None = None,
    units: Collection[str] = (),
    headerless: Sequence[str] = (),
    quoted: bool = True,
) -> Table:
    """Every column is required unless `required` names fewer.

    `units` may follow a name without brackets, as in `response_time_ms`. With `quoted=False`,
    quotes are ordinary characters.
    """
    needed = set(columns if required is None else required)
    vocabulary = Vocabulary(columns, units)
    found = [
        candidate
        for table in _readings(path, DELIMITERS, quoted)
        if (candidate := _best_header(table, vocabulary, needed))
    ]
    if found:
        best = max(found, key=lambda candidate: candidate.merit)
        if not best.table.delimiter and sum(other.merit == best.merit for other in found) > 1:
            raise DiscoveryError(
                f"{path} has more than one sheet with these columns. Save each as its own file."
            )
        return _with_units_row(_with_header(best), vocabulary)
    if headerless:
        plain = read_rows(path, quoted=quoted)
        positions = {name: position for position, name in enumerate(headerless)}
        blank = dict.fromkeys(headerless, "")
        return Table(path, plain.delimiter, plain.rows, headerless, 0, positions, blank)
    wanted = ", ".join(name for name in columns if name in needed or not needed)
    raise MissingHeaderError(f"{path} has no header row. Add one that names the columns: {wanted}.")


def read_rows(path: Path, *, delimiter: str | None = None, quoted: bool = True) -> Table:
    """Rows of any width. The delimiter, unless given, is the first that splits most rows."""
    readings = list(_readings(path, (delimiter,) if delimiter else DELIMITERS, quoted))
    for table in readings:
        rows = _first_rows(table)
        split = Counter(len(row.cells) > 1 for row in rows)
        if rows and (split[True] >= split[False] or not table.delimiter):
            return table
    return readings[0] if readings else Table(path, "", list)


def _readings(path: Path, delimiters: Sequence[str], quoted: bool) -> Iterator[Table]:
    """Each way to see the file as rows: one for each sheet, or for each delimiter."""
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise DiscoveryError(f"{path} is a pipe or a device. Save the table to a file first.")
        if workbook.is_workbook(path):
            yield from (Table(path, "", rows.copy) for rows in workbook.sheets(path))
        else:
            for mark in delimiters:
                yield Table(path, mark, partial(text_rows, path, mark, quoted=quoted))
    except OSError as error:
        raise DiscoveryError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _first_rows(table: Table) -> list[Row]:
    rows: list[Row] = []
    with suppress(QuotingError):  # Likely with the wrong delimiter; raised again if it is right.
        rows.extend(islice(table.rows(), HEADER_SEARCH_ROWS))
    return rows


def _best_header(table: Table, vocabulary: Vocabulary, needed: set[str]) -> _Candidate | None:
    rows, candidates = _first_rows(table), []
    for row in [*rows, *_commented_rows(table, rows)]:
        headings = vocabulary.headings(row.cells)
        names = {heading.name for heading in headings}
        if names and names >= needed:
            # A comment that mentions columns must not outdo the header below it.
            merit = len(names) > 1, not row.cells[0].startswith("#"), len(names)
            candidates.append(_Candidate(merit, table, row, headings))
    return max(candidates, key=lambda candidate: candidate.merit, default=None)


def _commented_rows(table: Table, rows: list[Row]) -> Iterator[Row]:
    """A header may start with `#`: as a comment, or as the name of a column of row numbers."""
    if table.delimiter:
        for number, line in islice(numbered_lines(table.path), HEADER_SEARCH_ROWS):
            if line.startswith("#"):
                cells = next(csv.reader([line], delimiter=table.delimiter))
                below = next((row.cells for row in rows if row.line > number), cells)
                if len(cells) == len(below) > 1:
                    yield Row(number, [cell.strip() for cell in cells])


def _with_header(candidate: _Candidate) -> Table:
    _, table, row, headings = candidate
    chosen: dict[str, Heading] = {}
    for heading in sorted(headings):
        first = chosen.setdefault(heading.name, heading)
        if first is not heading and first.rank == heading.rank:
            raise DiscoveryError(
                f"{table.path}, line {row.line}: columns {row.cells[first.position]!r} and "
                f"{row.cells[heading.position]!r} both give {heading.name}. Rename or remove one."
            )
    positions = {name: heading.position for name, heading in chosen.items()}
    units = {name: heading.unit for name, heading in chosen.items()}
    return Table(table.path, table.delimiter, table.rows, row.cells, row.line, positions, units)


def _with_units_row(table: Table, vocabulary: Vocabulary) -> Table:
    """Units may stand in a row of their own under the header."""
    below = next((row for row in _first_rows(table) if row.line > table.header_line), None)
    if below is None or len(below.cells) < len(table.header):
        return table
    found = vocabulary.units_in([table.cell(below, name) for name in table.columns])
    if found is None:
        return table
    units = {
        name: table.units[name] or unit for name, unit in zip(table.columns, found, strict=True)
    }
    return replace(table, header_line=below.line, units=units)


def _is_rule(cells: list[str]) -> bool:
    """A row of dashes, such as people type under a header, or a Markdown fence."""
    first = cells[0] or next(filter(None, cells), " ")
    return first[0] in "-=_:+`" and all(_RULE.fullmatch(cell) for cell in cells if cell)
