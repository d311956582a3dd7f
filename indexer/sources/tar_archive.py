"""A tar archive, plain or compressed, read in place."""

import importlib
import lzma
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Self, cast

from indexer.limits import MEGABYTE, Limits
from indexer.sources.archive import Member, damaged, member_entries, over_limit, visible
from indexer.sources.contract import Entry, Seen, SourceUnavailableError
from indexer.sources.folder import file_stamp

_DAMAGE = (
    *(tarfile.TarError, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, ValueError, OverflowError, RecursionError),
)


class TarArchive:
    """Listed to its end before any member is read, so that a damaged one yields nothing.

    A tar has no index, so every member carries the stamp of the whole archive.
    """

    def __init__(self, path: Path, limits: Limits, compression: str) -> None:
        self._path = path
        self._limits = limits
        self._open = importlib.import_module(compression).open if compression else open
        self.location = str(path)
        self.name = path.name

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        limits = self._limits
        try:
            state = f"{file_stamp(self._path.stat())}:{limits.max_file_mb}:{limits.max_archive_mb}"
            # The stamp counts the members, to show that `seen` has every one of them.
            if seen and all(old.stamp == f"{state}:{len(seen)}" for old in seen.values()):
                yield from (Entry(path, old.stamp) for path, old in seen.items())
                return
            with self._open(self._path, "rb") as file:
                members = visible(self._list(file))
                for entry in member_entries(members, {}, limits):
                    yield entry._replace(stamp=f"{state}:{len(members)}")
        except _DAMAGE as error:
            raise damaged(self._path, error) from error

    def _list(self, file: IO[bytes]) -> Iterator[Member]:
        capped = cast(IO[bytes], _CappedReads(file, self._limits.max_file_mb * MEGABYTE))
        archive = tarfile.TarFile(fileobj=capped, tarinfo=_StrictHeader, encoding="utf-8")
        allowance = self._limits.max_archive_mb * MEGABYTE
        for info in archive:
            # Even passing over a member means expanding it, so this limit ends the whole read.
            if info.size < 0 or info.offset_data + info.size > allowance:
                raise SourceUnavailableError(f"{self._path}: {over_limit(self._limits)}")
            if not info.isdir():
                read = partial(_expand, archive, info)
                yield Member(info.name, info.size, info.isfile(), read)
        file.read(MEGABYTE)  # Past the padding lies the compressed stream's checksum.


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a missing or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(str(error)) from error


class _CappedReads:
    """`tarfile` reads an extended header whole, whatever size it claims."""

    def __init__(self, file: IO[bytes], most: int) -> None:
        self._file = file
        self._most = most
        self.seek = file.seek
        self.tell = file.tell
        self.seekable = file.seekable

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._most:
            raise tarfile.ReadError("oversized header")
        return self._file.read(size)


def _expand(archive: tarfile.TarFile, info: tarfile.TarInfo) -> bytes:
    member = archive.extractfile(info)
    return member.read() if member else b""
