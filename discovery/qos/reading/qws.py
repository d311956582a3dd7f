"""The two files of the QWS dataset (Al-Masri and Mahmoud, 2007), which have no header row."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from discovery.qos.addresses import is_address
from discovery.qos.attributes import ATTRIBUTES, NAMES
from discovery.qos.measurements import Layout
from discovery.tables import Row, Table, read_rows

LAYOUTS: dict[Layout, tuple[str, ...]] = {
    "qws1": (*NAMES, "wsrf", "qos_class", "name", "address"),
    "qws2": (*NAMES, "name", "address"),
}
_ROWS_TRIED = 10


def qws_table(path: Path) -> tuple[Layout, Table] | None:
    """Recognised by where the address stands, after a run of numbers."""
    plain = read_rows(path)
    for line, cells in islice(plain, _ROWS_TRIED):
        for layout, names in LAYOUTS.items():
            last = len(names) - 1
            if len(cells) > last and is_address(cells[last]) and cells[0][:1].isdigit():
                return layout, _named(plain, names, line)
    return None


def _named(plain: Table, names: tuple[str, ...], first_line: int) -> Table:
    last = len(names) - 1

    def whole_address(row: Row) -> Row:
        """Addresses are not quoted, even those that hold a comma."""
        if len(row.cells) <= last:
            raise table.error(row, "address", "the row ends early. Complete or remove it.")
        if row.cells[last] and not is_address(row.cells[last]):
            raise table.error(row, "address", "not an address. Check the cells before it.")
        address = plain.delimiter.join(filter(None, row.cells[last:]))
        return Row(row.line, [*row.cells[:last], address])

    def is_data(row: Row) -> bool:
        return row.line >= first_line or (len(row.cells) > 2 and all(row.cells[1:3]))

    table = replace(
        plain,
        rows=lambda: map(whole_address, filter(is_data, plain.rows())),
        header=names,
        columns={name: position for position, name in enumerate(names)},
        units={attribute.name: attribute.unit for attribute in ATTRIBUTES},
    )
    return table
