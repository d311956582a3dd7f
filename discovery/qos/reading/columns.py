"""The headings and cells that tables of measurements and logs of calls have in common."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from statistics import median

from discovery.qos.attributes import CONVERSIONS, Attribute
from discovery.qos.reading.dates import day_comes_first, day_of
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
DATE = {"date": ("timestamp", "datetime", "measured", "measured at", "measured on", "ts", "time")}
UNITS = [unit for spellings in CONVERSIONS.values() for unit in spellings]
_FEWEST_LIKELY_MS, _MOST_LIKELY_SECONDS = 5, 600


def keys_of(table: Table, row: Row) -> tuple[str, str, str]:
    """Service, name and address. An `id` column serves when no other names the service."""
    service, name, address = (table.cell(row, key) for key in ("service", "name", "address"))
    if address.casefold() in MISSING:
        address = ""
    return service or _id_of(table.cell(row, "id"), name or address), name, address


def _id_of(cell: str, other_key: str) -> str:
    return "" if other_key and not re.fullmatch("[0-9a-f]{16}", cell) else cell


def day_reader(table: Table, *, rows: int) -> Callable[[str], str]:
    cells = (table.cell(row, "date") for row in islice(table, rows * ("date" in table.columns)))
    return partial(day_of, day_first=day_comes_first(cells))


def mark_of(table: Table, columns: Iterable[str], *, rows: int) -> DecimalMark:
    positions = [table.columns[name] for name in columns]
    cells = (row.cells[position] for row in islice(table, rows) for position in positions)
    return decimal_mark(cells, table.delimiter)


class ValueColumn:
    """Reads one column's cells in the attribute's stored unit."""

    def __init__(self, table: Table, name: str, attribute: Attribute, mark: DecimalMark) -> None:
        self._table, self._name, self._attribute = table, name, attribute
        self._mark, self._unit = mark, table.units[name]
        self._reads_points = mark in (".", "unshown")
        self._position = table.columns[name]
        try:
            attribute.convert(0, self._unit)
        except ValueError as error:
            raise table.error(Row(table.header_line, []), name, str(error)) from error

    def read(self, row: Row) -> float:
        cell = row.cells[self._position]
        try:
            if (cell.replace(".", "", 1) if self._reads_points else cell).isdecimal():
                return self._attribute.convert(float(cell), self._unit)  # The usual case, quickly.
            quantity = parse_quantity(cell, self._mark)
            if quantity is None:
                return float("nan")
            return self._attribute.convert(quantity.value, squash(quantity.unit) or self._unit)
        except ValueError as error:
            raise self._table.error(row, self._name, str(error)) from error

    def refuse_seconds(self, *, rows: int, fewest: int = 1) -> None:
        """Small times with no unit are seconds as often as milliseconds."""
        if self._unit:
            return
        bare = [
            row for row in islice(self._table, rows) if row.cells[self._position][-1:].isdigit()
        ]
        times = [time for row in bare if (time := self.read(row))]
        if len(times) < fewest or max(times) > _MOST_LIKELY_SECONDS:
            return
        if median(times) < _FEWEST_LIKELY_MS:
            raise self._table.error(
                bare[0],
                self._name,
                "values this small could be seconds or milliseconds. End the column's heading with "
                "(s) or (ms).",
            )
