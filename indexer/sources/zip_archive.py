"""A zip archive, read in place."""

import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from indexer.limits import MEGABYTE, Limits
from indexer.sources.archive import Member, MemberError, damaged, member_entries, visible
from indexer.sources.contract import Entry, Seen

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError)
# Deflate reaches 1,030 to 1 on a run of one byte; repetitive descriptions stay below 100.
_BOMB_RATIO = 500
_BOMB_BYTES = 10 * MEGABYTE


class ZipArchive:
    """Members are stamped with their checksums, so only changed ones are expanded."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._path = path
        self._limits = limits
        self.location = str(path)
        self.name = path.name

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        try:
            archive = zipfile.ZipFile(self._path)
        except _DAMAGE as error:
            raise damaged(self._path, error) from error
        with archive:
            members = (
                Member(
                    name=_name(info),
                    size=info.file_size,
                    stamp=f"{info.file_size}:{info.CRC:08x}",
                    is_regular=not stat.S_ISLNK(info.external_attr >> 16),
                    read=partial(_expand, archive, info),
                )
                for info in archive.infolist()
                if not info.filename.endswith(("/", "\\"))
            )
            yield from member_entries(visible(members), seen, self._limits)


def _name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux tools write UTF-8 names without setting the flag that says so."""
    try:
        return (
            info.filename if info.flag_bits & _UTF8_NAME else info.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return info.filename


def _expand(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise MemberError("encrypted", "The member is encrypted. Unpack the archive first.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot bound what the other methods expand to.
        message = "The member is not compressed with deflate. Unpack the archive first."
        raise MemberError("unsupported compression", message)
    if info.file_size > max(_BOMB_BYTES, _BOMB_RATIO * info.compress_size):
        message = (
            f"The member expands more than {_BOMB_RATIO} times, as a zip bomb does. "
            "If it is a description, unpack the archive first."
        )
        raise MemberError("zip bomb", message)
    try:
        with archive.open(info) as member:
            # Asking for a size bounds the memory, even if the listing understates it.
            return member.read(info.file_size + 1)
    except _DAMAGE as error:
        raise MemberError("damaged archive", f"The member is damaged: {error}.") from error
