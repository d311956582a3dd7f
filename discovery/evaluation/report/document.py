"""A whole report, and the files that it can become."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from discovery.evaluation.report import page
from discovery.evaluation.report.blocks import (
    BarChart,
    Block,
    Column,
    Details,
    Figures,
    HeatMap,
    Section,
    Table,
    Value,
    is_number,
)
from indexer.errors import DiscoveryError

if TYPE_CHECKING:
    from rich.console import Console


def check_report_path(path: Path) -> None:
    """Refuse a path that `Report.save` would refuse. Call it before long work."""
    if path.suffix.lower() not in {".html", ".htm", ".json", ".csv"}:
        raise DiscoveryError(f"{path}: end the report's name in .html, .json or .csv.")
    if not path.parent.is_dir():
        raise DiscoveryError(f"{path}: there is no folder {path.parent}. Create it first.")


class Report(msgspec.Struct, frozen=True):
    title: str
    sections: Sequence[Section]
    summary: str = ""
    """A sentence under the title: what was measured, and on what."""
    data: Table | None = None
    """What the CSV holds. Without it, every value in the report gets a row of its own."""

    def html(self) -> str:
        return page.render(self.title, self.summary, self.sections)

    def json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self, enc_hook=_from_numpy)).decode() + "\n"

    def csv(self) -> str:
        from discovery.tables import write_csv

        table = self.data or self._long_table()
        rows = [
            [v if is_number(v) or isinstance(v, str | bool) else "" for v in row]
            for row in table.rows
        ]
        stream = io.StringIO(newline="")
        write_csv(stream, [column.name for column in table.columns], rows)
        return stream.getvalue()

    def save(self, path: Path) -> None:
        """Write HTML, JSON or CSV, as the suffix says."""
        check_report_path(path)
        text = {".json": self.json, ".csv": self.csv}.get(path.suffix.lower(), self.html)()
        try:
            path.write_text(text, encoding="utf-8", errors="replace", newline="")
        except OSError as error:
            raise DiscoveryError(f"{path}: {error.strerror}. Choose another path.") from error

    def print(self, console: "Console | None" = None) -> None:
        """Print all but the scatter maps and details, by default to standard output."""
        from discovery.evaluation.report.terminal import print_sections

        print_sections(self.title, self.summary, self.sections, console)

    def _long_table(self) -> Table:
        columns = [Column(name) for name in ("section", "table", "row", "column", "value")]
        rows = [
            [section.title, *entry]
            for section in self.sections
            for block in section.blocks
            for entry in _entries(block)
        ]
        return Table(self.title, columns, rows)


def _entries(block: Block) -> Iterator[tuple[Value, Value, Value, Value]]:
    match block:
        case Figures():
            yield from (("", figure.label, "", figure.value) for figure in block.figures)
        case HeatMap() | BarChart():
            yield from _entries(block.as_table())
        case Table():
            for name, *values in block.rows:
                for column, value in zip(block.columns[1:], values, strict=True):
                    yield block.title, name, column.name, value
        case Details():
            for inner in block.blocks:
                for table, row, heading, value in _entries(inner):
                    yield f"{block.summary}: {table}", row, heading, value


def _from_numpy(value: Any) -> Any:
    return value.tolist()
