"""Writing the next generation, out of readers' sight until it is published."""

import shutil
import sqlite3
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock
import msgspec
import numpy as np
from numpy.typing import NDArray

from indexer.errors import DiscoveryError
from indexer.store.disk import flush_to_disk
from indexer.store.generation import GENERATIONS, Generation, map_file
from indexer.store.manifest import Manifest, write_manifest
from indexer.store.records import RECORDS_NAME, SCHEMA
from indexer.store.strings import pack_strings


class Staged(Generation):
    """A generation under construction. What has been saved can be read back at once."""

    def __init__(self, folder: Path, manifest: Manifest, previous: Generation | None) -> None:
        self.previous = previous
        self.published = False
        name = f"build-{uuid.uuid4().hex[:12]}"
        (folder / GENERATIONS / name).mkdir(parents=True)
        super().__init__(folder, msgspec.structs.replace(manifest, generation=name, files={}))

    @property
    def records(self) -> sqlite3.Connection:
        return self._records

    def save_file(self, name: str, content: bytes | memoryview) -> None:
        (self.path / name).write_bytes(content)
        self._maps[name] = map_file(self.path / name)

    def save_array(self, name: str, array: NDArray[Any]) -> None:
        path = self.path / f"{name}.npy"
        np.save(path, np.ascontiguousarray(array), allow_pickle=False)
        self._maps[path.name] = map_file(path)

    def save_strings(self, name: str, strings: Iterable[str]) -> None:
        text, offsets = pack_strings(strings)
        self.save_file(f"{name}.txt", text)
        self.save_array(f"{name}.offsets", offsets)

    def save_value(self, name: str, value: object) -> None:
        self.save_file(f"{name}.msgpack", msgspec.msgpack.encode(value))

    def keep_previous(self) -> None:
        """Carry over every file of the previous generation that has not been saved anew."""
        if self.previous:
            for name in self.previous.manifest.files.keys() - {*self._maps, RECORDS_NAME}:
                self.save_file(name, self.previous.file(name))

    def publish(self) -> None:
        """Put everything on disk, then switch readers over with one rename."""
        self._records.commit()
        files = {}
        for path in sorted(self.path.iterdir()):
            flush_to_disk(path)
            content = map_file(path)
            files[path.name] = (len(content), zlib.crc32(content))
        flush_to_disk(self.path)
        flush_to_disk(self.path.parent)
        built = datetime.now(UTC).isoformat(timespec="seconds")
        self.manifest = msgspec.structs.replace(self.manifest, files=files, built=built)
        self.published = True
        write_manifest(self.folder, self.manifest)
        _remove_generations(self.folder, keep=self.manifest.generation)

    def _connect(self) -> sqlite3.Connection:
        path = self.path / RECORDS_NAME
        if self.previous:
            shutil.copyfile(self.previous.path / RECORDS_NAME, path)
        records = sqlite3.connect(path, check_same_thread=False)
        # An interrupted generation is thrown away, so it needs no journal.
        records.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;"
        )
        if not self.previous:
            records.executescript(f"PRAGMA auto_vacuum = FULL; {SCHEMA}")
        return records


@contextmanager
def writer_lock(folder: Path) -> Iterator[None]:
    """Keep other builds out, and report a failed write for what it is."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / ".build.lock", timeout=0):
            yield
    except filelock.Timeout as error:
        raise DiscoveryError(
            f"Another build is writing the index in {folder}. Run this again when it has finished."
        ) from error
    except (OSError, sqlite3.OperationalError) as error:
        raise DiscoveryError(
            f"Cannot write the index in {folder}: {error}. Check free space and permissions, then "
            "run this again; the last index is whole."
        ) from error


@contextmanager
def staging(folder: Path, manifest: Manifest, previous: Generation | None) -> Iterator[Staged]:
    """A new generation that is deleted unless it gets published. Hold `writer_lock` around it."""
    _remove_generations(folder, keep=manifest.generation)
    staged = None
    try:
        staged = Staged(folder, manifest, previous)
        yield staged
    finally:
        if not (staged and staged.published):
            _remove_generations(folder, keep=manifest.generation)


def _remove_generations(folder: Path, *, keep: str) -> None:
    for path in (folder / GENERATIONS).glob("build-" + "[0-9a-f]" * 12):
        if path.name != keep:
            shutil.rmtree(path, ignore_errors=True)
