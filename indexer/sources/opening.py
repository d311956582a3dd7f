"""Tells what kind of source a user has named."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from indexer.errors import DiscoveryError
from indexer.limits import Limits
from indexer.sources.contract import Source, SourceUnavailableError
from indexer.sources.credentials import split_address
from indexer.sources.folder import Folder
from indexer.sources.refusals import printable

_SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+://")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}
_TAR_MAGIC = (b"ustar\x00", b"ustar ")
_TAR_MAGIC_OFFSET = 257


def open_source(location: str, limits: Limits, *, exclude: Sequence[Path] = ()) -> Source:
    """The folder, file, archive or address at `location`. Folders in `exclude` are passed over."""
    if _SCHEME.match(location):
        from indexer.sources.address import Address

        return Address(location, limits)
    path = Path(location_of(location))
    try:
        if path.is_dir():
            return Folder(path, limits, exclude)
        if path.exists() and not path.is_file():
            raise SourceUnavailableError(f"{path} is a pipe or device. Save it as a file first.")
        return _open_file(path, limits)
    except OSError as error:
        raise SourceUnavailableError(
            f"Cannot read {path}: {error.strerror}. Check its path and permissions. "
            "An address must start with http:// or https://."
        ) from error


def location_of(typed: str) -> str:
    """The `Source.location` of what a user typed, whether or not it still exists."""
    if _SCHEME.match(typed):
        return split_address(typed)[0]
    if not typed:
        raise SourceUnavailableError("A source is empty. Name a folder, file, archive or address.")
    if "@" in typed.partition("/")[0] and ":" in typed.partition("@")[0]:
        raise SourceUnavailableError("An address must start with http:// or https://.")
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises on "~draft"
    # A link such as `current -> v2` keeps its own name, and so stays one source when it moves.
    if path.name in ("", ".."):
        location = os.path.realpath(path)
    else:
        location = str(Path(os.path.realpath(path.parent), path.name))
    if printable(location) != location:
        raise SourceUnavailableError(f"The path {printable(location)} is not UTF-8. Rename it.")
    return location


def read_address_list(path: Path) -> list[str]:
    """One address a line, in order and without repeats. `#` starts a comment."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DiscoveryError(f"Cannot read the address list {path}: {error.strerror}.") from error
    addresses = []
    lines = content.decode(json.detect_encoding(content), "replace").splitlines()
    for number, line in enumerate(lines, start=1):
        if address := _COMMENT.sub("", line).strip().rstrip(",;").strip("\"'"):
            try:
                split_address(address)
            except SourceUnavailableError as error:
                raise DiscoveryError(f"{path}, line {number}: {error}") from None
            addresses.append(address)
    if not addresses:
        raise DiscoveryError(f"{path} lists no address. Write one on each line.")
    return list(dict.fromkeys(addresses))


def _open_file(path: Path, limits: Limits) -> Source:
    with path.open("rb") as file:
        head = file.read(512)
    if head.startswith(_ZIP_STARTS):
        from indexer.sources.zip_archive import ZipArchive

        return ZipArchive(path, limits)
    compression = next(
        (name for start, name in _COMPRESSIONS.items() if head.startswith(start)), ""
    )
    if compression or head.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET):
        from indexer.sources.tar_archive import TarArchive

        return TarArchive(path, limits, compression)
    from indexer.sources.single_file import SingleFile

    return SingleFile(path, limits)
