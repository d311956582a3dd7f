"""A catalogue that stays quick while builds replace its index."""

import threading

from discovery import Catalog
from discovery.search.options import SearchOptions
from discovery.snapshot import Snapshot


class ServedCatalog(Catalog):
    """One request loads a new index, while the others still answer from the last."""

    def __init__(self) -> None:
        super().__init__()
        self._loading = threading.Lock()
        self._ready = _warmed(super().snapshot)

    @property
    def snapshot(self) -> Snapshot:
        if super().snapshot is not self._ready and self._loading.acquire(blocking=False):
            try:
                self._ready = _warmed(super().snapshot)
            finally:
                self._loading.release()
        return self._ready


def _warmed(snapshot: Snapshot) -> Snapshot:
    # The misspelling loads what repair needs.
    options = SearchOptions(fold=True, facets=True)
    snapshot.engine.search("find a servise", options, snapshot.ratings)
    return snapshot
