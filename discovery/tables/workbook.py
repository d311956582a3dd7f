"""The rows of a workbook's sheets, as the text that a CSV of them would hold."""

import zipfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from discovery.tables.records import Row, is_remark
from discovery.tables.writer import unguard
from indexer.errors import DiscoveryError

MAX_EXPANDED_MB = 1_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


def sheets(path: Path) -> Iterator[list[Row]]:
    """Each visible sheet, in order."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _refuse_oversized(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    grid = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                    rows = (Row(n, [_text(v) for v in row]) for n, row in enumerate(grid, 1))
                    yield [
                        Row(line, [unguard(cell) for cell in cells])
                        for line, cells in rows
                        if not is_remark(cells)
                    ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DiscoveryError(
            f"{path} is not a readable workbook ({error}). Save it again as .xlsx or CSV."
        ) from error


def _refuse_oversized(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_EXPANDED_MB * 10**6:
                raise DiscoveryError(
                    f"{path} expands to more than {MAX_EXPANDED_MB:,} MB. Save it as CSV."
                )


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g} s"
    return str(value).strip()
