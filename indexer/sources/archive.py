"""What zip and tar archives have in common: which members are read, and under what path."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from indexer.limits import MEGABYTE, Limits
from indexer.sources.contract import Entry, Seen, SourceUnavailableError
from indexer.sources.folder import INDEX_MARKER, is_ignored
from indexer.sources.refusals import kept_or_failed, printable, skipped, too_large

_LEAVES_ARCHIVE = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")


class MemberError(Exception):
    """One member cannot be read, though others may be. Takes a cause and a message."""


class Member(NamedTuple):
    """A file in an archive's listing."""

    name: str
    size: int
    is_regular: bool
    read: Callable[[], bytes]
    stamp: str = ""


def member_entries(
    members: Mapping[str, Member], seen: Mapping[str, Seen], limits: Limits
) -> Iterator[Entry]:
    """Entries in the archive's own order, which is the only fast one for a compressed tar."""
    allowance = limits.max_archive_mb * MEGABYTE
    for path, member in members.items():
        if _LEAVES_ARCHIVE.search(path):
            yield skipped(path, "outside the source", "The member's path leaves the archive.")
        elif not member.is_regular:
            yield skipped(path, "not a file", "Links and devices in an archive are not followed.")
        elif member.size > limits.max_file_mb * MEGABYTE:
            yield too_large(path, member.size, limits)
        elif member.size > allowance:
            yield kept_or_failed(path, "archive too large", over_limit(limits), seen)
        else:
            allowance -= member.size
            yield _read(path, member, seen)


def over_limit(limits: Limits) -> str:
    return (
        f"The archive expands to more than {limits.max_archive_mb:,} MB. "
        "Raise --max-archive-mb to read all of it."
    )


def damaged(archive: Path, error: Exception) -> SourceUnavailableError:
    return SourceUnavailableError(
        f"Cannot read {archive} as a zip or tar archive: {error}. "
        "If it is cut short or damaged, copy it again; if it is one compressed file, unpack it."
    )


def visible(members: Iterable[Member]) -> dict[str, Member]:
    """What unpacking the archive and indexing the folder would see: the last of each name."""
    by_path: dict[str, Member] = {}
    for member in members:
        path = printable(member.name).replace("\\", "/")
        if not _LEAVES_ARCHIVE.search(path):
            parts = [part for part in path.split("/") if part not in ("", ".")]
            path = "" if any(map(is_ignored, parts)) else "/".join(parts)
        if path:
            by_path.pop(path, None)
            by_path[path] = member
    indexes = tuple(
        path.removesuffix(INDEX_MARKER) for path in by_path if path.endswith(f"/{INDEX_MARKER}")
    )
    return {path: member for path, member in by_path.items() if not path.startswith(indexes)}


def _read(path: str, member: Member, seen: Mapping[str, Seen]) -> Entry:
    if path in seen and seen[path].stamp == member.stamp:
        return Entry(path, member.stamp)
    try:
        return Entry(path, member.stamp, member.read())
    except MemberError as error:
        cause, message = error.args
        return kept_or_failed(path, cause, message, seen)
