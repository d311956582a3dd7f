"""Index in, answers out. `Catalog` is the Python API."""

from discovery.catalog import Catalog
from discovery.search.options import Filters
from indexer.errors import DiscoveryError

__all__ = ["Catalog", "DiscoveryError", "Filters"]
