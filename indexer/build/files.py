"""The staged generation's files, their contents and their services, one source at a time."""

import sqlite3
from collections.abc import Iterable

import msgspec

from indexer.build.tasks import StoredService
from indexer.store.records import FileRecord

_decode = msgspec.msgpack.Decoder(FileRecord).decode


class FileTable:
    """Reads and writes the staged SQLite file."""

    def __init__(self, records: sqlite3.Connection) -> None:
        self._records = records

    def of(self, root: str) -> dict[str, FileRecord]:
        rows = self._records.execute("SELECT path, record FROM files WHERE root = ?", [root])
        return {path: _decode(record) for path, record in rows}

    def replace(self, root: str, files: dict[str, FileRecord]) -> None:
        """Make these the source's files. Services of a file that is no description now leave."""
        self._records.execute("DELETE FROM files WHERE root = ?", [root])
        self._records.executemany(
            "INSERT INTO files VALUES (?, ?, ?)",
            ((root, path, msgspec.msgpack.encode(record)) for path, record in files.items()),
        )
        served = self._records.execute("SELECT DISTINCT path FROM services WHERE root = ?", [root])
        for (path,) in served.fetchall():
            if path not in files or not files[path].recipe:
                self.put_services(root, path, [])

    def put_services(self, root: str, path: str, services: Iterable[StoredService]) -> None:
        self._records.execute("DELETE FROM services WHERE root = ? AND path = ?", (root, path))
        self._records.executemany(
            "INSERT INTO services VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (record.id, root, path, position, msgspec.msgpack.encode(record), profile, model)
                for position, (record, profile, model) in enumerate(services)
            ),
        )

    def packed_content(self, digest: str) -> bytes | None:
        found = self._records.execute("SELECT content FROM contents WHERE digest = ?", [digest])
        return next((content for (content,) in found), None)

    def put_content(self, digest: str, packed: bytes) -> None:
        self._records.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digest, packed))

    def drop_unused_contents(self) -> None:
        """Keep descriptions and what they use; a stray settings file may hold secrets."""
        records = (
            _decode(record) for (record,) in self._records.execute("SELECT record FROM files")
        )
        used = {record.digest for record in records if record.state != "skipped"}
        held = self._records.execute("SELECT digest FROM contents").fetchall()
        unused = [row for row in held if row[0] not in used]
        self._records.executemany("DELETE FROM contents WHERE digest = ?", unused)
