"""Files of queries: an id first, the text last, and optionally the query's kind between them."""

from pathlib import Path
from typing import NamedTuple

from discovery.tables import MissingHeaderError, Row, read_rows, read_table
from indexer.errors import DiscoveryError

_HEADINGS = {
    "id": ["query_id", "qid", "topic"],
    "kind": ["type", "category"],
    "text": ["query", "query_text", "question"],
}


class NamedQuery(NamedTuple):
    id: str
    kind: str
    text: str


def read_queries(path: Path) -> list[NamedQuery]:
    """A file with a single column takes its line numbers as ids."""
    # Between tabs a quotation mark is part of the query, unless a spreadsheet quoted the cell.
    quoted = read_rows(path, quoted=False).delimiter != "\t"
    try:
        table = read_table(path, _HEADINGS, required=["id", "text"], quoted=quoted)
        rows = [Row(row.line, [table.cell(row, name) for name in _HEADINGS]) for row in table]
    except MissingHeaderError:
        rows = _without_empty_columns(list(read_rows(path, quoted=quoted)))
    if not rows:
        raise DiscoveryError(f"{path} holds no query. Write one a line: id, a tab, the text.")

    queries: dict[str, NamedQuery] = {}
    for line, cells in rows:
        is_cut = quoted or 1 in (len(cells), len(rows[0].cells)) or cells[-1].count('"') % 2 == 1
        if len(cells) != len(rows[0].cells) and is_cut:
            raise DiscoveryError(
                f"{path}, line {line}: {len(cells)} columns where the first query has "
                f"{len(rows[0].cells)}. Write id, a tab, then the text."
            )
        name, *kind, text = map(_unquoted, cells if len(cells) > 1 else [str(line), *cells])
        if not (name and text):
            raise DiscoveryError(f"{path}, line {line}: a query needs both an id and a text.")
        if quoted and " " in name:
            raise DiscoveryError(
                f"{path}, line {line}: {name!r} is no id. Write id, a tab, then the text."
            )
        if name in queries:
            raise DiscoveryError(f"{path}, line {line}: the id {name!r} is used twice.")
        queries[name] = NamedQuery(name, kind[0] if kind else "", text)
    return list(queries.values())


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    width = max((at + 1 for row in rows for at, cell in enumerate(row.cells) if cell), default=0)
    return [Row(line, cells[:width]) for line, cells in rows]


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
