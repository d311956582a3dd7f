"""Folders, files, archives and addresses: the only code that reads descriptions from outside."""

from indexer.sources.contract import Entry, Seen, Source, SourceUnavailableError
from indexer.sources.opening import location_of, open_source, read_address_list

__all__ = [
    "Entry",
    "Seen",
    "Source",
    "SourceUnavailableError",
    "location_of",
    "open_source",
    "read_address_list",
]
