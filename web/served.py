"""A catalogue that stays quick while builds replace its index."""

import ctypes
import gc
import threading

from discovery import Catalog
from discovery.search.options import SearchOptions
from discovery.snapshot import Snapshot

_LAST_REQUESTS_SECONDS = 1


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
                self._replace(super().snapshot)
            finally:
                self._loading.release()
        return self._ready

    def _replace(self, latest: Snapshot) -> None:
        if latest is self._ready:
            return
        self._ready = _warmed(latest)
        for cached in ("qos", "quality", "clusters"):  # Each holds the last index until next used.
            vars(self).pop(cached, None)
        threading.Timer(_LAST_REQUESTS_SECONDS, _release_memory).start()


def _warmed(snapshot: Snapshot) -> Snapshot:
    # The misspelling loads what repair needs.
    options = SearchOptions(fold=True, facets=True)
    snapshot.engine.search("find a servise", options, snapshot.ratings)
    return snapshot


def _release_memory() -> None:
    """Reference cycles would keep old indexes for minutes, and glibc their memory for good."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
