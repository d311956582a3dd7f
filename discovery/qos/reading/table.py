"""A table with one row of measurements for each service, or for each time it was measured."""

from itertools import islice

from discovery.qos.attributes import ATTRIBUTES, NAMES
from discovery.qos.measurements import Measurement
from discovery.qos.reading.columns import (
    DATE,
    KEYS,
    ValueColumn,
    day_reader,
    keys_of,
    mark_of,
)
from discovery.tables import Table
from indexer.errors import DiscoveryError

MAX_ROWS = 1_000_000
COLUMNS = {
    **KEYS,
    **DATE,
    **{attribute.name: attribute.spellings for attribute in ATTRIBUTES},
    "qos_class": ("class", "label", "classification", "service classification", "quality class"),
}
_SAMPLE_ROWS = 1_000
_FEWEST_TO_DOUBT = 3  # One or two very quick services may be just that.
_UNMEASURED = float("nan")


def read_table_rows(table: Table) -> list[Measurement]:
    present = [name for name in NAMES if name in table.columns]
    mark, day_of = mark_of(table, present, rows=MAX_ROWS), day_reader(table, rows=MAX_ROWS)
    readers = [
        ValueColumn(table, a.name, a, mark) if a.name in present else None for a in ATTRIBUTES
    ]
    if times := readers[NAMES.index("response_time")]:
        times.refuse_seconds(rows=_SAMPLE_ROWS, fewest=_FEWEST_TO_DOUBT)
    rows = [
        Measurement(
            row.line,
            tuple(reader.read(row) if reader else _UNMEASURED for reader in readers),
            *keys_of(table, row),
            date=day_of(table.cell(row, "date")),
            label=table.cell(row, "qos_class"),
        )
        for row in islice(table, MAX_ROWS + 1)
    ]
    if len(rows) > MAX_ROWS:
        raise DiscoveryError(f"{table.path} has over {MAX_ROWS:,} rows. Split it into several.")
    _refuse_fractions(table, rows)
    return rows


def _refuse_fractions(table: Table, rows: list[Measurement]) -> None:
    """A column of values such as 0.99, with no unit, may mean 99%."""
    for column, attribute in enumerate(ATTRIBUTES):
        if attribute.unit != "%" or table.units.get(attribute.name) != "":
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
