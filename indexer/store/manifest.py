"""The one file that says what an index folder holds. Replacing it publishes a build."""

from pathlib import Path

import msgspec
from msgspec import Struct

from indexer.errors import IndexUnavailableError
from indexer.limits import Limits
from indexer.store.disk import Stamp, flush_to_disk, stamp_of

FORMAT_VERSION = 1
MANIFEST_NAME = "discovery-index.json"


class EmbeddingChoice(Struct, frozen=True):
    """The embedding that built an index."""

    name: str = "sentence"
    model: str = ""
    """The name or path of its model or word vectors; empty for its default."""


class Manifest(Struct, frozen=True, kw_only=True):
    """What the user chose, and which generation holds the outcome."""

    format: int = FORMAT_VERSION
    generation: str = ""
    built: str = ""
    sources: dict[str, str] = {}
    """Each source's location, by its stored name."""
    embedding: EmbeddingChoice = EmbeddingChoice()
    limits: Limits = Limits()
    files: dict[str, tuple[int, int]] = {}
    """The size and CRC-32 of each file of the generation."""


class _Version(Struct):
    format: int


class NewerIndexError(IndexUnavailableError):
    """This release cannot read the index, and must not replace it either."""


def damaged(folder: Path, cause: object) -> IndexUnavailableError:
    return IndexUnavailableError(
        f"The index in {folder} is damaged ({cause}). Run `discovery index --rebuild`, naming "
        "your sources if it asks; imported QoS is kept."
    )


def read_manifest(folder: Path) -> Manifest | None:
    """None where nothing has been published."""
    try:
        content = (folder / MANIFEST_NAME).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        version = msgspec.json.decode(content, type=_Version).format
        if version > FORMAT_VERSION:
            raise NewerIndexError(
                f"The index in {folder} has format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade web-service-discovery, or use another --index folder."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(folder, f"{MANIFEST_NAME}: {error}") from error


def manifest_stamp(folder: Path) -> Stamp:
    """Changes with every publication."""
    return stamp_of(folder / MANIFEST_NAME)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    draft = folder / f".{MANIFEST_NAME}.new"
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
    flush_to_disk(draft)
    draft.replace(folder / MANIFEST_NAME)
    flush_to_disk(folder)
