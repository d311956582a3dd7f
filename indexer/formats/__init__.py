"""Bytes in, services and problems out. `contract` describes the three steps."""

from indexer.formats.linking import link
from indexer.formats.reading import outline, parse, read_files

__all__ = ["link", "outline", "parse", "read_files"]
