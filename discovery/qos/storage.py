"""The SQLite file that holds what users put in. Builds never touch it.

A write changes a copy and renames it into place. Readers therefore need no lock or journal, work
on a read-only folder, and see all of a change or none of it.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Hashable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from discovery.qos.measurements import Import
from discovery.qos.settings import Settings
from indexer.errors import DiscoveryError, IndexUnavailableError
from indexer.store.disk import flush_to_disk, stamp_of

if TYPE_CHECKING:
    from discovery.qos.learning.model import Model

FILE_NAME = "qos.sqlite"
FORMAT_VERSION = 1
_WAIT_SECONDS = 30
_SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE imports (position INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE classifier (settings BLOB NOT NULL, model BLOB);
"""


class Stored(Struct):
    imports: list[Import] = []
    """Oldest first."""
    settings: Settings = Settings()
    model_json: bytes | None = None


class Storage:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME

    def revision(self) -> Hashable:
        return stamp_of(self.path)

    def read(self) -> Stored:
        if self.revision() is None:
            return Stored()
        address = f"{self.path.absolute().as_uri()}?mode=ro&immutable=1"
        with self._reading(), closing(sqlite3.connect(address, uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise IndexUnavailableError(
                    f"{self.path} has format {version}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade web-service-discovery."
                )
            imports = database.execute("SELECT content FROM imports ORDER BY position")
            ((settings, model),) = database.execute("SELECT settings, model FROM classifier")
            return Stored(
                [msgspec.msgpack.decode(content, type=Import) for (content,) in imports],
                msgspec.json.decode(settings, type=Settings),
                model,
            )

    def model(self, stored: Stored) -> "Model | None":
        if stored.model_json is None:
            return None
        from discovery.qos.learning.model import Model

        with self._reading():
            return Model.from_json(stored.model_json)

    @contextmanager
    def changing(self) -> Iterator[Stored]:
        """What is stored, to change in place. It is saved unless the block raises."""
        import filelock

        try:
            with filelock.FileLock(self.path.with_name(".qos.lock"), timeout=_WAIT_SECONDS):
                stored = self.read()
                yield stored
                self._replace(stored)
        except (OSError, sqlite3.Error) as error:
            raise DiscoveryError(
                f"Cannot write {self.path}: {error}. Check free space and permissions, then run "
                "this again; nothing was changed."
            ) from error

    def _replace(self, stored: Stored) -> None:
        draft = self.path.with_name(f".{FILE_NAME}.new")
        draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as database, database:
                database.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
                contents = enumerate(map(msgspec.msgpack.encode, stored.imports))
                database.executemany("INSERT INTO imports VALUES (?, ?)", contents)
                classifier = msgspec.json.encode(stored.settings), stored.model_json
                database.execute("INSERT INTO classifier VALUES (?, ?)", classifier)
            if self.path.exists():
                shutil.copymode(self.path, draft)
            now = time.time_ns()  # Finer than the file system's clock, so each revision differs.
            os.utime(draft, ns=(now, now))
            flush_to_disk(draft)
            draft.replace(self.path)
            flush_to_disk(self.path.parent)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError, ValueError, TypeError) as error:
            raise IndexUnavailableError(
                f"Cannot read {self.path} ({error}). Restore it from a copy, or move it away and "
                "import your measurements again."
            ) from error
