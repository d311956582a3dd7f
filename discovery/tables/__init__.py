"""Users' tables: delimited text or a workbook in, CSV out.

    table = read_table(path, {"service": ["path", "file"], "label": ["domain", "class"]})
    for row in table:
        print(row.line, table.cell(row, "service"), table.cell(row, "label"))

See `reader` for headers and headerless files, `numbers` for numeric cells and `writer` for output.
"""

from discovery.tables.numbers import Quantity, decimal_mark, parse_number, parse_quantity
from discovery.tables.reader import MissingHeaderError, Table, read_rows, read_table
from discovery.tables.records import Row
from discovery.tables.writer import write_csv

__all__ = [
    "MissingHeaderError",
    "Quantity",
    "Row",
    "Table",
    "decimal_mark",
    "parse_number",
    "parse_quantity",
    "read_rows",
    "read_table",
    "write_csv",
]
