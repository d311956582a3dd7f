"""What calamine does not tell of an .xlsx cell: that it shows a percentage, or an error.

A cell that shows 99.5% holds 0.995, and one that shows #DIV/0! would be read as empty. So would a
formula that no spreadsheet has calculated yet.
"""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

PERCENT = "%"
_BUILT_IN_PERCENT_FORMATS = ("9", "10")
_LAST_CELL = re.compile(r'dimension ref="\w+:([A-Z]+)(\d+)"')
_LITERAL_TEXT = re.compile(r'"[^"]*"|\\.')


def extent(archive: ZipFile, sheet: str) -> int:
    """How many cells the sheet says that it spans. Calamine allocates all of them."""
    if "xl/workbook.xml" not in archive.namelist():
        return 0
    with archive.open(_sheet_path(archive, sheet)) as part:
        match = _LAST_CELL.search(part.read(4096).decode(errors="replace"))
    return (_column_of(match[1]) + 1) * int(match[2]) if match else 0


def special_cells(archive: ZipFile, sheet: str) -> Iterator[tuple[int, int, str]]:
    """Row and column, from zero, with `PERCENT` or the text of the error or formula."""
    if "xl/workbook.xml" not in archive.namelist():
        return
    styles, content = _percent_styles(archive), archive.read(_sheet_path(archive, sheet))
    if not styles and b't="e"' not in content and b"<f" not in content:
        return
    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element.findall("{*}c"):
                column = _column_of(cell.get("r", "")) if cell.get("r") else column + 1
                if cell.get("t") == "e":
                    yield row, column, cell.findtext("{*}v", "#N/A")
                elif formula := _uncalculated(cell):
                    yield row, column, f"={formula}"
                elif cell.get("s", "0") in styles:
                    yield row, column, PERCENT
            element.clear()


def _uncalculated(cell: ElementTree.Element) -> str | None:
    has_result = cell.findtext("{*}v") or cell.get("t") == "str"
    return None if has_result else cell.findtext("{*}f")


def _column_of(reference: str) -> int:
    letters = reference.rstrip("0123456789").upper()
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(letters[::-1])) - 1


def _percent_styles(archive: ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {*_BUILT_IN_PERCENT_FORMATS} | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if PERCENT in _LITERAL_TEXT.sub("", custom.get("formatCode", ""))
    }
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number) for number, style in used if style.get("numFmtId") in formats}


def _sheet_path(archive: ZipFile, name: str) -> str:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheet = {entry.get("name"): entry for entry in workbook.iterfind("{*}sheets/{*}sheet")}[name]
    (link,) = (value for key, value in sheet.items() if key.endswith("}id"))
    target = {entry.get("Id"): entry.get("Target", "") for entry in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"
