"""The rows of a workbook's sheets, as the text that a CSV of them would hold."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from discovery.tables.records import Row, is_remark
from discovery.tables.writer import unguard
from indexer.errors import DiscoveryError

MAX_EXPANDED_MB = 1_000
MAX_CELLS = 50_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_MALFORMED = (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError)


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4)
    if start == _OLD_EXCEL:
        raise DiscoveryError(
            f"{path} is an old or password-protected workbook. Save it as a plain .xlsx or as CSV."
        )
    return start == _ZIP


def sheets(path: Path) -> Iterator[list[Row]]:
    """Each visible sheet, in order."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with zipfile.ZipFile(path) as archive, path.open("rb") as file:
            if sum(member.file_size for member in archive.infolist()) > MAX_EXPANDED_MB * 10**6:
                raise DiscoveryError(
                    f"{path} expands to more than {MAX_EXPANDED_MB:,} MB. Save it as CSV."
                )
            workbook = CalamineWorkbook.from_filelike(file)
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    yield _rows(path, workbook, sheet.name, archive)
    except (CalamineError, *_MALFORMED) as error:
        raise DiscoveryError(
            f"{path} is not a readable workbook ({error}). Save it again as .xlsx or CSV."
        ) from error


def _rows(path: Path, workbook: Any, name: str, archive: zipfile.ZipFile) -> list[Row]:
    from discovery.tables.cell_formats import PERCENT, extent, special_cells

    if extent(archive, name) > MAX_CELLS:
        raise DiscoveryError(
            f"{path}: sheet {name!r} spans more than {MAX_CELLS:,} cells. Delete stray cells far "
            "from the table, or save it as CSV."
        )
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    grid = sheet.to_python(skip_empty_area=False)
    for row, column, shown in special_cells(archive, name):
        if row < len(grid) and column < len(grid[row]):
            if shown != PERCENT:
                grid[row][column] = shown
            elif isinstance(grid[row][column], int | float):
                grid[row][column] = _number(100 * grid[row][column], 13) + "%"
    texts = enumerate(([_text(value) for value in row] for row in grid), 1)
    return [Row(line, [*map(unguard, cells)]) for line, cells in texts if not is_remark(cells)]


def _text(value: object) -> str:
    if isinstance(value, float):
        return _number(value, 16)
    if isinstance(value, timedelta):
        return _number(value.total_seconds(), 15) + " s"
    return str(value).strip()


def _number(value: float, digits: int) -> str:
    """Beside text with decimal commas, `1.234` would pass for over a thousand; `1.2340` cannot."""
    text = f"{value:.{digits}g}"
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text
