"""Entries for files that were not read. A refusal has no stamp, so each build looks again."""

import os
from collections.abc import Mapping

from indexer.limits import MEGABYTE, Limits
from indexer.model import Problem
from indexer.sources.contract import Entry, Seen


def printable(name: str) -> str:
    """A name that can be stored and shown, with bytes that are not UTF-8 written as `\\xe9`."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


def skipped(path: str, cause: str, message: str) -> Entry:
    return Entry(path, refusal="skipped", problems=(Problem(cause, message, "error"),))


def failed(path: str, cause: str, message: str) -> Entry:
    return Entry(path, refusal="failed", problems=(Problem(cause, message, "error"),))


def too_large(path: str, size: int, limits: Limits) -> Entry:
    return failed(
        path,
        "too large",
        f"The file holds {size / MEGABYTE:,.1f} MB, over the limit of {limits.max_file_mb:,} MB. "
        "Raise --max-file-mb to read it.",
    )


def kept_or_failed(path: str, cause: str, message: str, seen: Mapping[str, Seen]) -> Entry:
    """The last good version of a file that cannot be read now, or a failure if there was none."""
    if path in seen and (seen[path].stamp or seen[path].content()):
        problem = Problem("not refreshed", f"{message} The last good version is kept.")
        return Entry(path, seen[path].stamp, problems=(problem,))
    return failed(path, cause, message)
