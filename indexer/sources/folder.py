"""A folder and everything beneath it."""

import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from indexer.limits import MEGABYTE, Limits
from indexer.sources.contract import Entry, Seen, SourceUnavailableError
from indexer.sources.refusals import failed, kept_or_failed, printable, skipped, too_large

INDEX_MARKER = "discovery-index.json"

_NOT_TEXT = re.compile(rb"[\x01\x02\x10-\x19]")


def is_ignored(name: str) -> bool:
    """Whether a file or folder of this name is passed over without a report."""
    return name.startswith(".") or name in ("node_modules", "__MACOSX")


class _Place(NamedTuple):
    """A file or folder that the walk has yet to visit."""

    file: Path
    path: str
    listed: bool = True
    behind_link: bool = False


class Folder:
    """Files in sorted order, read one at a time and never from outside the folder."""

    def __init__(self, root: Path, limits: Limits, exclude: Sequence[Path] = ()) -> None:
        self._root = Path(os.path.realpath(root))
        self._limits = limits
        self._excluded = {folder.resolve() for folder in exclude}
        self.location = str(root)
        self.name = printable(root.name) or "root"

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        try:
            pending = self._children(_Place(self._root, ""))
        except OSError as error:
            raise SourceUnavailableError(
                f"Cannot read the folder {printable(self.location)}: {error.strerror}. "
                "Check its path and permissions."
            ) from error
        while pending:
            place = pending.pop()
            try:
                if not place.file.is_dir():
                    yield self.read(place.file, place.path, seen)._replace(listed=place.listed)
                elif not place.file.is_symlink():
                    pending += self._children(place)
                elif not (target := place.file.resolve()).is_relative_to(self._root):
                    yield _outside(place.path)._replace(listed=place.listed)
                elif not place.behind_link and not place.file.is_relative_to(target):
                    # Imports may go through the link, but its services are listed only once.
                    only_way_in = any(map(is_ignored, target.relative_to(self._root).parts))
                    pending += self._children(_Place(target, place.path, only_way_in, True))
            except OSError as error:
                for entry in _unreadable(place.path, error, seen):
                    yield entry._replace(listed=place.listed)

    def read(self, file: Path, path: str, seen: Mapping[str, Seen]) -> Entry:
        """The entry for one file, whose own folder must lie within the source."""
        try:
            status = file.lstat()
            if stat.S_ISLNK(status.st_mode):
                file = Path(os.path.realpath(file))
                if not file.is_relative_to(self._root):
                    return _outside(path)
                if not file.exists():
                    return skipped(path, "broken link", "The link leads to no file.")
                status = file.stat()
            if not stat.S_ISREG(status.st_mode):
                return skipped(path, "not a file", "This is a pipe, socket or device.")
            if status.st_size > self._limits.max_file_mb * MEGABYTE:
                return self._oversized(file, path, status.st_size)
            stamp = file_stamp(status)
            if path in seen and seen[path].stamp == stamp:
                return Entry(path, stamp)
            return Entry(path, stamp, file.read_bytes())
        except OSError as error:
            return kept_or_failed(path, "unreadable", _cannot_read(path, error), seen)

    def _oversized(self, file: Path, path: str, size: int) -> Entry:
        """A video or a database that lies in the folder is no failure."""
        with file.open("rb") as opened:
            if _NOT_TEXT.search(opened.read(1024)):
                return skipped(path, "not a service description", "This is a large binary file.")
        return too_large(path, size, self._limits)

    def _children(self, folder: _Place) -> list[_Place]:
        """Last name first, since the walk takes them from the end."""
        files = sorted(folder.file.iterdir(), key=lambda file: file.name, reverse=True)
        is_index = any(file.name == INDEX_MARKER for file in files)
        if folder.path and (is_index or folder.file in self._excluded):
            return []
        prefix = f"{folder.path}/" if folder.path else ""
        return [
            _Place(file, prefix + printable(file.name), folder.listed, folder.behind_link)
            for file in files
            if not is_ignored(file.name)
        ]


def file_stamp(status: os.stat_result) -> str:
    """The change time catches an edit whose modification time was put back, as `cp -p` does."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _outside(path: str) -> Entry:
    message = "The link leads outside the source. To index its target, name that as a source."
    return skipped(path, "outside the source", message)


def _cannot_read(path: str, error: OSError) -> str:
    return f"Cannot read {path}: {error.strerror}."


def _unreadable(path: str, error: OSError, seen: Mapping[str, Seen]) -> list[Entry]:
    """Keeps whatever was indexed at or beneath a path that cannot be examined."""
    message = _cannot_read(path, error)
    known = sorted(old for old in seen if old == path or old.startswith(f"{path}/"))
    kept = [kept_or_failed(old, "unreadable", message, seen) for old in known]
    return kept or [failed(path, "unreadable", message)]
