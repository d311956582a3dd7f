"""Reading one build of the index."""

import io
import mmap
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
import zstandard
from numpy.typing import NDArray

from indexer.embeddings import Encoder, Files, Vectors, embedding_named
from indexer.errors import IndexUnavailableError
from indexer.model import Service
from indexer.store.manifest import Manifest, damaged, read_manifest
from indexer.store.records import RECORDS_NAME, FileRecord, ServiceRecord, decompress, unpack
from indexer.store.strings import Strings
from indexer.text.profile import Profile

T = TypeVar("T")

GENERATIONS = "generations"
EMBEDDING_PREFIX = "embedding."


class Generation:
    """An unchanging snapshot, safe to share between threads.

    Every file is opened at once, so the snapshot stays whole after a later build deletes it.
    Services are numbered in order of source and path; `row` below is that number.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.path = folder / GENERATIONS / manifest.generation
        self._maps = {name: map_file(self.path / name) for name in manifest.files}
        self._lock = threading.Lock()
        self._records = self._connect()

    @classmethod
    def open(cls, folder: Path) -> "Generation":
        """The generation that is published in `folder`."""
        while manifest := read_manifest(folder):
            try:
                generation = cls(folder, manifest)
            except (FileNotFoundError, sqlite3.Error) as error:
                if read_manifest(folder) != manifest:
                    continue  # A build replaced it just now.
                raise damaged(folder, error) from error
            for name, (size, _) in manifest.files.items():
                if len(generation.file(name)) != size:
                    raise damaged(folder, f"{name} has the wrong size")
            return generation
        raise IndexUnavailableError(
            f"There is no index in {folder}. Build one with `discovery index SOURCE`, or name "
            "another folder with --index."
        )

    def verify(self) -> "Generation":
        """Read every byte against its checksum, and return the generation."""
        for name, (_, checksum) in self.manifest.files.items():
            if zlib.crc32(map_file(self.path / name)) != checksum:
                raise damaged(self.folder, f"{name} fails its checksum")
        return self

    @cached_property
    def services(self) -> list[ServiceRecord]:
        return self.value("services", list[ServiceRecord])

    @cached_property
    def rows_by_id(self) -> dict[str, int]:
        return {service.id: row for row, service in enumerate(self.services)}

    @cached_property
    def unit_owners(self) -> NDArray[np.int32]:
        """The row of each unit's service."""
        counts = np.diff(self.array("first_units"))
        return np.repeat(np.arange(len(counts), dtype=np.int32), counts)

    @property
    def unit_vectors(self) -> Vectors:
        return self.array("vectors")[: len(self.unit_owners)]

    @property
    def service_vectors(self) -> Vectors:
        """Of the sentence about each service as a whole."""
        return self.array("vectors")[len(self.unit_owners) :]

    @cached_property
    def embedding_files(self) -> Files:
        return {
            name.removeprefix(EMBEDDING_PREFIX): content
            for name, content in self._maps.items()
            if name.startswith(EMBEDDING_PREFIX)
        }

    @cached_property
    def encoder(self) -> Encoder | None:
        """The encoder that built the index; None for TF-IDF."""
        try:
            return embedding_named(self.manifest.embedding.name).load(self.embedding_files)
        except Exception:
            self.verify()
            raise

    def service(self, row: int) -> Service:
        """The whole model of a service, decoded anew on each call."""
        return self._unpacked("model", row, Service)

    def profile(self, row: int) -> Profile:
        """The words and sentences of a service."""
        return self._unpacked("profile", row, Profile)

    def files(self) -> Iterator[tuple[str, str, FileRecord]]:
        """Every file's source name, path and record."""
        for root, path, record in self._query("SELECT * FROM files ORDER BY root, path"):
            yield root, path, msgspec.msgpack.decode(record, type=FileRecord)

    def file_record(self, root: str, path: str) -> FileRecord:
        rows = self._query("SELECT record FROM files WHERE root = ? AND path = ?", (root, path))
        return msgspec.msgpack.decode(rows[0][0], type=FileRecord)

    def original(self, root: str, path: str) -> bytes:
        """The bytes of a description, or of a file that one uses, as they were indexed."""
        key = self.file_record(root, path).digest
        return decompress(self._query("SELECT content FROM contents WHERE digest = ?", [key])[0][0])

    def has(self, name: str) -> bool:
        """Whether an array, strings or a value were saved under the name."""
        return any(name + suffix in self._maps for suffix in (".npy", ".txt", ".msgpack"))

    def file(self, name: str) -> memoryview:
        if name not in self._maps:
            raise damaged(self.folder, f"it has no {name}")
        return self._maps[name]

    def array(self, name: str) -> NDArray[Any]:
        """A read-only, memory-mapped array."""
        content = self.file(f"{name}.npy")
        header = io.BytesIO(content[:4096])
        try:
            np.lib.format.read_magic(header)
            shape, _, dtype = np.lib.format.read_array_header_1_0(header)
            return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape)
        except ValueError as error:
            raise damaged(self.folder, f"{name}: {error}") from error

    def strings(self, name: str) -> Strings:
        return Strings(self.file(f"{name}.txt"), self.array(f"{name}.offsets"))

    def value(self, name: str, kind: type[T]) -> T:
        try:
            return msgspec.msgpack.decode(self.file(f"{name}.msgpack"), type=kind)
        except ValueError as error:
            raise damaged(self.folder, f"{name}: {error}") from error

    def _connect(self) -> sqlite3.Connection:
        address = f"{(self.path / RECORDS_NAME).absolute().as_uri()}?immutable=1&mode=ro"
        return sqlite3.connect(address, uri=True, check_same_thread=False)

    def _query(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            with self._lock:
                return self._records.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise damaged(self.folder, error) from error

    def _unpacked(self, column: str, row: int, kind: type[T]) -> T:
        found = self._query(f"SELECT {column} FROM services WHERE id = ?", [self.services[row].id])
        try:
            return unpack(found[0][0], kind)
        except (zstandard.ZstdError, ValueError) as error:
            raise damaged(self.folder, error) from error

    def __del__(self) -> None:
        if hasattr(self, "_records"):
            self._records.close()


def map_file(path: Path) -> memoryview:
    with path.open("rb") as file:
        if not file.seek(0, io.SEEK_END):  # mmap refuses an empty file.
            return memoryview(b"")
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
