"""Tells what kind of source a user has named."""

from collections.abc import Sequence
from pathlib import Path

from indexer.limits import Limits
from indexer.sources.contract import Source
from indexer.sources.folder import Folder


def open_source(location: str, limits: Limits, *, exclude: Sequence[Path] = ()) -> Source:
    return Folder(Path(location).resolve(), limits, exclude)
