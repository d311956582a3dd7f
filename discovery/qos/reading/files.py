"""Tell which kind of file a user has given, and read it."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from discovery.qos.addresses import is_address
from discovery.qos.attributes import NAMES
from discovery.qos.join import Joiner, plain_key
from discovery.qos.measurements import Layout, Measurement
from discovery.qos.reading import calls
from discovery.qos.reading.columns import KEYS, UNITS
from discovery.qos.reading.qws import qws_table
from discovery.qos.reading.table import COLUMNS, read_table_rows
from discovery.tables import MissingHeaderError, Table, read_table
from discovery.tables.header import words
from indexer.errors import DiscoveryError

_TIMES = {"response_time", "latency"}
_DURATION = re.compile(r"\d{1,4}(?:[.,]\d+)? ?[^\W\d]*")  # Longer numbers may be dates.
_ROWS_TRIED = 10


class Reading(NamedTuple):
    layout: Layout
    rows: list[Measurement]
    ignored_columns: list[str]


def read_measurements(path: Path, joiner: Joiner | None = None) -> Reading:
    """`joiner` lets a log's calls be grouped by the service that they reached."""
    try:
        table = read_table(path, COLUMNS | calls.COLUMNS, required=(), units=UNITS)
    except MissingHeaderError:
        table = None
    if table and any(map(is_address, table.header)):  # A QWS row for a service named "Latency".
        table = None
    table = table and _with_time_as_duration(table)
    if table and _is_log(table):
        rows = calls.read_calls(table, joiner or Joiner([]))
        return Reading("calls", rows, _ignored(table, COLUMNS | calls.COLUMNS))
    if table and table.columns.keys() & NAMES:
        return Reading("table", read_table_rows(table), _ignored(table, COLUMNS))
    if found := qws_table(path):
        return Reading(found[0], read_table_rows(found[1]), [])
    raise DiscoveryError(
        f"{path} has no header row that names a QoS attribute ({', '.join(NAMES)}), or a call's "
        "service, duration and status. `discovery qos template` writes a table to fill in."
    )


def _with_time_as_duration(table: Table) -> Table:
    """A column named `time` says when a call was made, or else how long it took."""
    if "date" not in table.columns or words(table.header[table.columns["date"]])[0] != "time":
        return table
    if not any(_DURATION.fullmatch(table.cell(row, "date")) for row in islice(table, _ROWS_TRIED)):
        return table
    columns = dict(table.columns)
    columns.setdefault("duration", columns.pop("date"))
    return replace(table, columns=columns, units={"duration": table.units["date"], **table.units})


def _ignored(table: Table, known: Collection[str]) -> list[str]:
    used = {position for name, position in table.columns.items() if name in known}
    return [heading for at, heading in enumerate(table.header) if heading and at not in used]


def _is_log(table: Table) -> bool:
    """Calls have an outcome or a duration and, of the attributes, at most a time."""
    names = table.columns.keys()
    attributes = names & NAMES
    if not (names & KEYS and attributes <= _TIMES):
        return False
    if not names & {"status", "success"}:
        return "duration" in names and not attributes
    if "duration" in names or not attributes:
        return True
    # A table of services may have a status too, such as "retired".
    return calls.starts_with_an_outcome(table)


def read_mapping(path: Path) -> dict[str, list[str]]:
    """From a row's key to the services it means. A key may stand on several lines."""
    columns = {
        "key": ("row", "from", "name", "service name", "alias", "address", "url"),
        "service": ("id", "service id", "path", "source", "file", "to"),
    }
    table = read_table(path, columns, headerless=list(columns))
    mapping: dict[str, list[str]] = {}
    for row in table:
        key, service = table.cell(row, "key"), table.cell(row, "service")
        if key and service:
            mapping.setdefault(plain_key(key), []).append(service)
    if not mapping:
        raise DiscoveryError(f"{path} maps no row. Give it two columns: key and service.")
    return mapping
