"""Folders, files, archives and addresses: the only code that reads descriptions from outside."""

from indexer.sources.contract import Entry, Seen, Source, SourceUnavailableError
from indexer.sources.opening import open_source

__all__ = ["Entry", "Seen", "Source", "SourceUnavailableError", "open_source"]
