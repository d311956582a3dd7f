"""Finding out which of a source's files changed, and outlining those."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from indexer.build.files import FileTable
from indexer.build.progress import Progress
from indexer.build.tasks import outline_files
from indexer.build.workers import Workers, in_batches
from indexer.limits import MEGABYTE, Limits
from indexer.model import Problem
from indexer.sources.contract import Entry, Source, SourceUnavailableError
from indexer.store.records import FileRecord, decompress, digest


@dataclass
class Scan:
    """A source's files as they are now. Those that changed still have to be planned."""

    files: dict[str, FileRecord] = field(default_factory=dict)
    stale: dict[str, tuple[Problem, ...]] = field(default_factory=dict)
    """Why a file could not be refreshed, and so stays as it was."""


@dataclass(frozen=True, slots=True)
class _Seen:
    stamp: str
    digest: str
    table: FileTable

    def content(self) -> bytes | None:
        packed = self.table.packed_content(self.digest)
        return None if packed is None else decompress(packed)


@dataclass
class Scanner:
    table: FileTable
    workers: Workers
    limits: Limits
    progress: Progress
    reread: bool
    """Trust no stamp and no earlier outcome."""

    def scan(self, source: Source, known: Mapping[str, FileRecord], inner: tuple[str, ...]) -> Scan:
        """Files under the `inner` paths belong to other sources, and serve only as imports."""
        seen = {
            path: _Seen("" if self.reread else record.stamp, record.digest, self.table)
            for path, record in known.items()
        }
        scan = Scan()
        entries = (
            entry._replace(listed=False) if f"{entry.path}/".startswith(inner) else entry
            for entry in source.entries(seen)
        )
        changed = self._changed(entries, known, scan)
        batches = in_batches(changed, lambda file: len(file[2]), 16 * MEGABYTE)
        for outlined in self.workers.run(outline_files, self.limits, batches):
            for path, key, outline, packed in outlined:
                scan.files[path] = replace(scan.files[path], outline=outline)
                if packed:
                    self.table.put_content(key, packed)
        if not scan.files or (_describes(known.values()) and not _describes(scan.files.values())):
            raise SourceUnavailableError(f"{source.location} holds no service description.")
        return scan

    def _changed(
        self, entries: Iterable[Entry], known: Mapping[str, FileRecord], scan: Scan
    ) -> Iterator[tuple[str, str, bytes]]:
        for count, entry in enumerate(entries, 1):
            self.progress("Reading files", count, None)
            before = known.get(entry.path, FileRecord())
            if entry.refusal:
                scan.files[entry.path] = FileRecord(
                    entry.stamp, listed=entry.listed, state=entry.refusal, problems=entry.problems
                )
            elif entry.content is None:
                scan.files[entry.path] = replace(before, listed=entry.listed)
                if entry.problems:
                    scan.stale[entry.path] = entry.problems
            elif (key := digest(entry.content)) == before.digest and not self.reread:
                scan.files[entry.path] = replace(before, stamp=entry.stamp, listed=entry.listed)
            else:
                scan.files[entry.path] = FileRecord(entry.stamp, key, entry.listed)
                yield entry.path, key, entry.content


def _describes(files: Iterable[FileRecord]) -> bool:
    """Whether any of the files is a description, or was meant to be one."""
    return any(
        file.outline.kind not in ("other", "data") if file.outline else file.state == "failed"
        for file in files
        if file.listed
    )
