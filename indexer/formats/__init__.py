"""Bytes in, services and problems out. `contract` describes the three steps."""

from indexer.formats.linking import link
from indexer.formats.reading import outline, parse

__all__ = ["link", "outline", "parse"]
