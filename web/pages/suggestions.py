"""Queries for a newcomer to try, taken from the catalogue's own operations."""

from weakref import WeakKeyDictionary

from discovery import Catalog, Filters
from discovery.search.results import OperationHit
from discovery.snapshot import Snapshot
from indexer.text import analyze, is_english, split

_CLUSTERS, _CANDIDATES = 6, 20
_FEWEST_WORDS, _MOST_WORDS = 3, 4

_known: WeakKeyDictionary[Snapshot, list[str]] = WeakKeyDictionary()


def suggested_queries(catalog: Catalog) -> list[str]:
    """For each of the largest clusters, a typical operation that reads as a short phrase."""
    snapshot = catalog.snapshot
    if snapshot not in _known:
        found = []
        for cluster in catalog.clusters.all()[:_CLUSTERS]:
            filters = Filters(clusters=[cluster.id])
            answer = catalog.search(
                cluster.label, by="operation", filters=filters, limit=_CANDIDATES, operators=False
            )
            phrases = (_phrase(each) for hit in answer.results for each in hit.operations)
            found.append(next(filter(None, phrases), ""))
        _known[snapshot] = [phrase for phrase in dict.fromkeys(found) if phrase]
    return _known[snapshot]


def _phrase(operation: OperationHit) -> str:
    is_path = " /" in operation.name
    words = [word.lower() for word in split(operation.summary if is_path else operation.name)]
    readable = _FEWEST_WORDS <= len(words) <= _MOST_WORDS and all(map(is_english, words))
    ends_well = readable and analyze(words[-1])
    return " ".join(words) if ends_well else ""
