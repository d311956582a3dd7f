"""A table with one row of measurements for each service, or for each time it was measured."""

from collections.abc import Iterator
from itertools import islice

from discovery.qos.attributes import ATTRIBUTES, NAMES
from discovery.qos.measurements import Measurement
from discovery.qos.reading.columns import DATE, KEYS, UNITS, ValueColumn, day_of, keys_of, mark_of
from discovery.tables import Row, Table
from discovery.tables.header import squash
from indexer.errors import DiscoveryError

MAX_ROWS = 1_000_000
COLUMNS = {
    **KEYS,
    **DATE,
    **{attribute.name: attribute.spellings for attribute in ATTRIBUTES},
    "qos_class": ("class", "label", "classification", "service classification", "quality class"),
}
_UNMEASURED = float("nan")


def read_table_rows(table: Table) -> list[Measurement]:
    present = [name for name in NAMES if name in table.columns]
    units, mark = _units(table, present), mark_of(table, present, rows=MAX_ROWS)
    readers = [
        ValueColumn(table, a.name, a, mark, units[a.name]) if a.name in present else None
        for a in ATTRIBUTES
    ]
    rows = [
        Measurement(
            row.line,
            tuple(reader.read(row) if reader else _UNMEASURED for reader in readers),
            *keys_of(table, row),
            date=day_of(table.cell(row, "date")),
            label=table.cell(row, "qos_class"),
        )
        for row in islice(_body(table, present), MAX_ROWS + 1)
    ]
    if len(rows) > MAX_ROWS:
        raise DiscoveryError(f"{table.path} has over {MAX_ROWS:,} rows. Split it into several.")
    _refuse_fractions(table, units, rows)
    return rows


def _is_units_row(table: Table, row: Row, present: list[str]) -> bool:
    cells = [squash(table.cell(row, name)) for name in present]
    return any(cells) and all(cell in UNITS for cell in cells if cell)


def _units(table: Table, present: list[str]) -> dict[str, str]:
    """From the header, or from a row of units under it."""
    units = {name: table.units[name] for name in present}
    for row in islice(table, 1):
        if _is_units_row(table, row, present):
            return {name: squash(table.cell(row, name)) or units[name] for name in present}
    return units


def _body(table: Table, present: list[str]) -> Iterator[Row]:
    for number, row in enumerate(table):
        if number or not _is_units_row(table, row, present):
            yield row


def _refuse_fractions(table: Table, units: dict[str, str], rows: list[Measurement]) -> None:
    """A column of values such as 0.99, with no unit, may mean 99%."""
    for column, attribute in enumerate(ATTRIBUTES):
        if attribute.unit != "%" or units.get(attribute.name) != "":
            continue
        values = [row.values[column] for row in rows if row.values[column] > 0]
        is_share = attribute.name != "documentation" or any(value < 1 for value in values)
        if values and max(values) <= 1 and is_share:
            for row in table:
                cell = table.cell(row, attribute.name)
                if cell[-1:].isdigit() and cell.strip("0.,"):
                    raise table.error(
                        row,
                        attribute.name,
                        f"{cell} could be a percentage or a fraction of 1, as no value is above "
                        "1. End the column's heading with (%) or (fraction).",
                    )
