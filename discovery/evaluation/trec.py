"""TREC's files: judgments in, runs out."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from discovery.tables import read_rows
from indexer.errors import DiscoveryError

Judgments = dict[str, dict[str, int]]
"""Grades by query, then by document."""

# A document's name may hold spaces, as `GET /pets` does.
_SPACED = re.compile(r"(\S+)\s+\S+\s+(.+?)\s+(\S+)")
_GRADE = re.compile(r"(-?\d{1,3})(?:[.,]0+)?")


def read_judgments(path: Path) -> Judgments:
    """Lines of `query 0 document grade`; in a delimited table the second column may be absent."""
    judgments: Judgments = {}
    for line, cells in read_rows(path):
        values = [cell for cell in cells if cell]
        if len(values) < 3 and (spaced := _SPACED.fullmatch(" ".join(values))):
            values = list(spaced.groups())
        grade = _GRADE.fullmatch(values[-1]) if len(values) in (3, 4) else None
        if grade is None:
            if judgments or any(map(str.isdigit, values[-1])):
                raise DiscoveryError(
                    f"{path}, line {line}: expected a query id, 0, a document and a whole grade."
                )
            continue  # A title or a header.
        grades, document = judgments.setdefault(values[0], {}), unquote(values[-2])
        if grades.setdefault(document, int(grade[1])) != int(grade[1]):
            raise DiscoveryError(f"{path}, line {line}: {document} already has another grade.")
    if not judgments:
        raise DiscoveryError(f"{path} holds no judgment. Write lines of: query 0 document grade")
    return judgments


def write_run(path: Path, name: str, rankings: Mapping[str, Sequence[str]]) -> None:
    """Scores fall with rank, so that no tool reorders ties. White space is percent-encoded."""
    with path.open("w", encoding="utf-8") as file:
        for query, documents in rankings.items():
            for rank, document in enumerate(documents, 1):
                score = len(documents) - rank + 1
                file.write(f"{_escaped(query)} Q0 {_escaped(document)} {rank} {score} {name}\n")


def _escaped(name: str) -> str:
    return re.sub(r"[\s%]", lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), name)
