"""The headings and cells that tables of measurements and logs of calls have in common."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import islice

from discovery.qos.attributes import CONVERSIONS, Attribute
from discovery.tables import Row, Table, decimal_mark, parse_quantity
from discovery.tables.header import squash
from discovery.tables.numbers import MISSING, DecimalMark

KEYS = {
    "service": (
        *("service id", "path", "source", "file", "file name", "service path", "wsdl file"),
        *("web service", "api"),
    ),
    "address": (
        *("endpoint", "url", "wsdl address", "wsdl url", "service address", "service url"),
        *("endpoint url", "endpoint address", "request url", "uri", "wsdl"),
    ),
    "name": ("service name", "api name"),
    "id": (),
}
DATE = {"date": ("timestamp", "time", "datetime", "measured", "measured at", "measured on", "ts")}
UNITS = [unit for spellings in CONVERSIONS.values() for unit in spellings]

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}){0,3}(?:\.\d+)?")


def keys_of(table: Table, row: Row) -> tuple[str, str, str]:
    """Service, name and address. An `id` column serves when no other names the service."""
    service, name, address = (table.cell(row, key) for key in ("service", "name", "address"))
    if address.casefold() in MISSING:
        address = ""
    return service or _id_of(table.cell(row, "id"), name or address), name, address


def _id_of(cell: str, other_key: str) -> str:
    return "" if other_key and not re.fullmatch("[0-9a-f]{16}", cell) else cell


def day_of(cell: str) -> str:
    """An ISO date, or nothing: `01/02/2024` is not guessed at."""
    with suppress(ValueError):
        if match := _YEAR_FIRST.match(cell):
            return date(*map(int, match.groups())).isoformat()
    if match := _EPOCH.fullmatch(cell):
        return datetime.fromtimestamp(int(match[1]), UTC).date().isoformat()
    return ""


def mark_of(table: Table, columns: Iterable[str], *, rows: int | None = None) -> DecimalMark:
    positions = [table.columns[name] for name in columns]
    cells = (row.cells[position] for row in islice(table, rows) for position in positions)
    return decimal_mark(cells, table.delimiter)


class ValueColumn:
    """Reads one column's cells in the attribute's stored unit."""

    def __init__(
        self, table: Table, name: str, attribute: Attribute, mark: DecimalMark, unit: str
    ) -> None:
        self._table, self._name, self._attribute = table, name, attribute
        self._mark, self._unit = mark, unit
        self._position = table.columns[name]
        try:
            attribute.convert(0, unit)
        except ValueError as error:
            raise table.error(Row(table.header_line, []), name, str(error)) from error

    def read(self, row: Row) -> float:
        try:
            quantity = parse_quantity(row.cells[self._position], self._mark)
            if quantity is None:
                return float("nan")
            return self._attribute.convert(quantity.value, squash(quantity.unit) or self._unit)
        except ValueError as error:
            raise self._table.error(row, self._name, str(error)) from error
