"""Read a log from a table or a `.sql` file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from discovery.sql_log.catalogue import Antipattern, antipatterns_named
from discovery.sql_log.lexer import COMMENT
from discovery.sql_log.statements import UnclosedError, split_statements
from discovery.sql_log.times import UnreadableTimeError, read_times
from discovery.tables import MissingHeaderError, Row, Table, read_table
from indexer.errors import DiscoveryError
from indexer.limits import MEGABYTE

MAX_FILE_MB = 1_000

COLUMNS = {
    "query": [
        *["sql", "sql text", "query text", "statement", "sql query", "sql statement"],
        *["statement text", "sql fulltext", "text data", "argument", "queries", "text"],
    ],
    "id": ["query id", "statement id", "log id", "qid"],
    "label": ["cluster", "group", "class", "category"],
    "antipatterns": ["antipattern", "is antipattern", "has antipattern"],
    "session": ["session id", "connection id", "connection", "thread id", "pid", "spid"],
    "user": ["user id", "user name", "usename", "user host", "client", "client ip", "ip"],
    "timestamp": [
        *["date time", "event time", "start time", "log time", "query start", "started at"],
        *["executed at", "logged at", "created at", "ts"],
    ],
    "time": [],
    "date": [],
}
_STARTS_AS_SQL = re.compile(
    rf"(?:{COMMENT}|[\s(])*+(?:select\s|insert\s+into|update\s+\S+\s+set|delete\s+from|begin\s*;"
    r"|with\s+\w+\s+as|create\s+(?:table|view|or)\s)",
    re.IGNORECASE,
)
_MINUTES_ONLY = re.compile(r"(?:^|[\sT])\d\d?:\d\d(?: ?[ap]m)?$|^\d+[-/.]\w+[-/.]\d+$", re.I)
_EARLIEST_EPOCH_SECOND = 1e8


class Entry(Struct, frozen=True):
    id: str
    sql: str
    session: str | None = ""
    """None where the log has sessions, but not for this query."""
    time: float | None = None
    label: str = ""
    expected: frozenset[Antipattern] | bool | None = None
    """The antipatterns that it is labelled with, or just whether it has one."""


class Log(Struct, frozen=True):
    entries: Sequence[Entry]
    ordered: bool = False
    """Whether times or sessions say which query followed which."""
    notes: Sequence[str] = ()


def read_log(path: Path) -> Log:
    """A query without an id gets its position, from 1."""
    try:
        if path.stat().st_size > MAX_FILE_MB * MEGABYTE:
            raise DiscoveryError(f"{path} is larger than {MAX_FILE_MB:,} MB. Split it.")
        log = _read_script(path) if path.suffix.lower() == ".sql" else _read_unknown(path)
    except OSError as error:
        raise DiscoveryError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not log.entries:
        raise DiscoveryError(f"{path} holds no queries. Check that it is the right file.")
    return log


def _read_unknown(path: Path) -> Log:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        if _STARTS_AS_SQL.match(file.read(10_000)):
            return _read_script(path)
    try:
        return _read_rows(read_table(path, COLUMNS, required=["query"]))
    except MissingHeaderError as error:
        raise DiscoveryError(
            f"{path} has no column named query, sql or statement. Add a header row that names one, "
            "or, if the file holds only SQL, end its name in .sql."
        ) from error


def _read_script(path: Path) -> Log:
    not_text = DiscoveryError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    try:
        script = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_text from error
    if "\0" in script:
        raise not_text
    try:
        return Log([Entry(str(n), sql) for n, sql in enumerate(split_statements(script), 1)])
    except UnclosedError as error:
        raise DiscoveryError(
            f"{path}: the text from {str(error)!r} never closes. Close it."
        ) from error


def _read_rows(table: Table) -> Log:
    everything = list(table)
    rows = [row for row in everything if table.cell(row, "query")]
    notes = []
    if empty := [row.line for row in everything if not table.cell(row, "query")]:
        notes.append(f"Rows with no query were left out: {len(empty):,}, from line {empty[0]}.")
    who = [name for name in ("session", "user") if any(table.cell(row, name) for row in rows)]
    sessions = ["\t".join(table.cell(row, name) for name in who) for row in rows]
    times, doubt = _times(table, rows, sessions)
    labelled = any(table.cell(row, "antipatterns") for row in rows)
    entries = [
        Entry(
            table.cell(row, "id") or str(position),
            table.cell(row, "query"),
            session if session.strip() or not who else None,
            time,
            table.cell(row, "label"),
            _expected(table, row) if labelled else None,
        )
        for position, (row, session, time) in enumerate(zip(rows, sessions, times, strict=True), 1)
    ]
    ordered = bool(who) or any(time is not None for time in times)
    return Log(entries, ordered, [*notes, doubt] if doubt else notes)


def _times(
    table: Table, rows: list[Row], sessions: list[str]
) -> tuple[Sequence[float | None], str]:
    """Each row's time, or none at all and the reason."""
    unknown = [None] * len(rows)
    name = next((name for name in ("timestamp", "time", "date") if name in table.columns), None)
    if name is None:
        return unknown, ""
    unused = f"Column {table.header[table.columns[name]]!r} was not used: "
    cells = [table.cell(row, name) for row in rows]
    if all(_MINUTES_ONLY.search(cell) for cell in cells if cell):
        return unknown, unused + "it has no seconds, so it cannot show which queries ran together."
    if name != "date":
        cells = [
            f"{table.cell(row, 'date')} {cell}".strip() if ":" in cell[:3] else cell
            for row, cell in zip(rows, cells, strict=True)
        ]
    try:
        times = read_times(cells)
    except UnreadableTimeError as error:
        if name == "time" and not any(":" in cell for cell in cells):
            return unknown, unused + "it does not hold times of day."
        cause = f"{cells[error.position][:80]!r} is not a time in the format of the others. "
        raise table.error(
            rows[error.position], name, cause + "Write times as 2024-01-31 09:30:05."
        ) from error
    if name == "time" and ":" not in "".join(cells) and _are_durations(times, sessions):
        return unknown, unused + "it seems to hold durations. If not, rename it to timestamp."
    return times, ""


def _are_durations(times: list[float | None], sessions: list[str]) -> bool:
    """Small numbers that rise and fall within a session are no clock."""
    known = [(s, time) for s, time in zip(sessions, times, strict=True) if time is not None]
    known.sort(key=lambda pair: pair[0])
    small = all(time < _EARLIEST_EPOCH_SECOND for _, time in known)
    return small and any(earlier > later for earlier, later in pairwise(known))


def _expected(table: Table, row: Row) -> frozenset[Antipattern] | bool:
    cell = table.cell(row, "antipatterns")
    if cell.casefold() in ("1", "yes", "y", "true"):
        return True
    if cell.casefold() in ("", "-", "0", "no", "n", "false", "none"):
        return frozenset()
    return antipatterns_named(cell) or True
