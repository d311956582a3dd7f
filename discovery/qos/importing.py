"""Turn a file into an import, and say how its rows join the catalogue."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import count
from pathlib import Path

from msgspec import Struct

from discovery.qos.join import Joiner, Match, plain_key
from discovery.qos.measurements import Import, Layout, Measurement
from discovery.qos.reading.files import Reading, read_mapping
from indexer.errors import DiscoveryError


class Candidate(Struct, frozen=True):
    id: str
    name: str
    root: str
    source: str


class JoinedRow(Struct, frozen=True):
    line: int
    key: str
    address: str
    rule: str
    """How it joins; empty when it does not."""
    services: list[Candidate]
    """Those that it rates or, if it is ambiguous, those that it might mean."""


class ImportReport(Struct, frozen=True):
    """How an import joins the services that are indexed now. A log has one row for each target."""

    name: str
    file: str
    layout: Layout
    date: str
    matched: int
    unmatched: int
    ambiguous: int
    services: int
    """How many services the matched rows rate."""
    calls: int
    rules: dict[str, int]
    matched_rows: list[JoinedRow]
    unmatched_rows: list[JoinedRow]
    ambiguous_rows: list[JoinedRow]
    ignored_columns: Sequence[str] = ()
    replaced: bool = False
    """Whether it took the place of an earlier import."""


def rows_to_keep(path: Path, reading: Reading) -> list[Measurement]:
    rows = [row for row in reading.rows if not row.is_empty]
    if not rows:
        raise DiscoveryError(f"{path} holds no measurement. Fill in at least one value.")
    if not any(row.service or row.name or row.address for row in rows):
        raise DiscoveryError(
            f"{path} does not say which services it measures. Add a column named service, "
            "with each one's id, path, address or name."
        )
    return rows


def checked_mapping(path: Path, rows: list[Measurement], joiner: Joiner) -> dict[str, list[str]]:
    mapping = read_mapping(path)
    for key, references in mapping.items():
        for reference in references:
            match = joiner.find(reference)
            if match.ambiguous or not match.rule:
                fits = f"{len(match.services)} services" if match.rule else "no service"
                raise DiscoveryError(
                    f"{path} maps {key!r} to {reference!r}, which fits {fits}. Use an id, as "
                    "`discovery search` shows."
                )
    if mapping.keys().isdisjoint(
        plain_key(k) for r in rows for k in (r.service, r.name, r.address)
    ):
        raise DiscoveryError(f"No key in {path} is a row's service, name or address. Check them.")
    return mapping


def new_import(
    path: Path,
    layout: Layout,
    rows: list[Measurement],
    mapping: dict[str, list[str]] | None,
    name: str | None,
    existing: Sequence[Import],
) -> Import:
    """It takes the name, and unless given one the map, of the import that it repeats."""
    file = _printable(str(path.resolve()))
    name = _printable(name or "") or next((old.name for old in existing if old.file == file), "")
    earlier = {old.name: old for old in existing}
    if not name:
        base = _printable(path.name)
        names = (base if number == 1 else f"{base}-{number}" for number in count(1))
        name = next(name for name in names if name not in earlier)
    if mapping is None:
        mapping = earlier[name].mapping if name in earlier else {}
    return Import(name, file, layout, date.today().isoformat(), rows, mapping)


def report_on(imported: Import, joiner: Joiner) -> ImportReport:
    matched: list[JoinedRow] = []
    unmatched: list[JoinedRow] = []
    ambiguous: list[JoinedRow] = []
    for row in imported.rows:
        match = joiner.match(row, imported.mapping)
        group = ambiguous if match.ambiguous else matched if match.rule else unmatched
        group.append(_joined_row(row, match, joiner))
    return ImportReport(
        name=imported.name,
        file=imported.file,
        layout=imported.layout,
        date=imported.date,
        matched=len(matched),
        unmatched=len(unmatched),
        ambiguous=len(ambiguous),
        services=len({service.id for row in matched for service in row.services}),
        calls=sum(row.calls for row in imported.rows),
        rules=dict(Counter(row.rule for row in matched).most_common()),
        matched_rows=matched,
        unmatched_rows=unmatched,
        ambiguous_rows=ambiguous,
    )


def _joined_row(row: Measurement, match: Match, joiner: Joiner) -> JoinedRow:
    services = (joiner.services[at] for at in match.services)
    candidates = [Candidate(s.id, s.name, s.root, s.source) for s in services]
    return JoinedRow(row.line, row.key, row.address, match.rule or "", candidates)


def _printable(file_name: str) -> str:
    """A file's name need not be valid Unicode, but what is stored must be."""
    return file_name.encode(errors="replace").decode()
