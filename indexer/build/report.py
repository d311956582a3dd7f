"""What a build says of itself."""

from collections.abc import Iterable

from msgspec import Struct

from indexer.model import Problem, State
from indexer.store.records import FileRecord


class FileReport(Struct, frozen=True):
    """The state in which one file ended."""

    root: str
    source: str
    state: State
    operations: int
    problems: tuple[Problem, ...]


class BuildReport(Struct, kw_only=True):
    """The files of the sources that were refreshed, and the work that it took."""

    files: list[FileReport] = []
    unavailable: list[str] = []
    """Why a source, or part of one, could not be refreshed. What it held is still there."""
    parsed: int = 0
    embedded: int = 0
    removed: int = 0
    changed: bool = False
    services: int = 0
    operations: int = 0


def file_reports(files: Iterable[tuple[str, str, FileRecord]]) -> list[FileReport]:
    """Files that merely lie beside a single indexed file are left out, unless it uses them."""
    return [
        FileReport(root, path, file.state, file.operations, file.problems)
        for root, path, file in files
        if file.listed or file.state == "support"
    ]
