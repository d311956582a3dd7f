"""The rows of a generation's SQLite file, and how values are packed into them."""

import hashlib
from typing import Any, TypeVar

import msgspec
import zstandard

from indexer.formats.contract import Outline
from indexer.model import FormatName, Problem, Protocol, Record, State

T = TypeVar("T")

RECORDS_NAME = "records.sqlite"
SCHEMA = """
CREATE TABLE files (root TEXT, path TEXT, record BLOB NOT NULL, PRIMARY KEY (root, path));
CREATE TABLE contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE services (
    id TEXT PRIMARY KEY, root TEXT NOT NULL, path TEXT NOT NULL, position INTEGER NOT NULL,
    record BLOB NOT NULL, profile BLOB NOT NULL, model BLOB NOT NULL
);
CREATE INDEX services_by_file ON services (root, path, position);
"""


class FileRecord(Record, frozen=True):
    """What the last build learned of one file."""

    stamp: str = ""
    digest: str = ""
    """Of its content; empty when it was not read."""
    listed: bool = True
    outline: Outline | None = None
    recipe: str = ""
    """A digest of all that went into parsing it. While that holds, so does the outcome."""
    state: State = "skipped"
    operations: int = 0
    problems: tuple[Problem, ...] = ()
    uses: tuple[str, ...] = ()
    """The files that it imports, directly or not."""


class ServiceRecord(Record, frozen=True):
    """What listing, filtering and joining need of a service, without its operations and types."""

    id: str
    root: str
    source: str
    name: str
    format: FormatName
    summary: str = ""
    namespace: str = ""
    version: str = ""
    addresses: tuple[str, ...] = ()
    protocols: tuple[Protocol, ...] = ()
    styles: tuple[str, ...] = ()
    operations: int = 0
    interface_only: bool = False
    declared_qos: tuple[tuple[str, str], ...] = ()
    fingerprint: str = ""
    """Changes when the service's model does."""


def digest(content: bytes, length: int = 32) -> str:
    return hashlib.sha256(content).hexdigest()[:length]


def service_id(root: str, path: str, name: str, namesakes_before: int) -> str:
    """Stable while the file keeps its place in its source and the service keeps its name."""
    return digest(msgspec.msgpack.encode((root, path, name, namesakes_before)), 16)


def operation_id(service: str, key: str) -> str:
    return f"{service}-{digest(key.encode(), 12)}"


def compress(content: bytes) -> bytes:
    return zstandard.compress(content, 1)


def decompress(packed: bytes) -> bytes:
    return zstandard.decompress(packed)


def pack(value: Any) -> bytes:
    return compress(msgspec.msgpack.encode(value))


def unpack(packed: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(decompress(packed), type=kind)
