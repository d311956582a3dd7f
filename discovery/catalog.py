"""The Python API. The command line and the web app are thin callers of it.

Methods import what they need when called, so that a search does not load what a build does.
"""

import os
import threading
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from discovery.details import ServiceDetails, service_details
from discovery.lookup import find_service
from discovery.qos.ledger import QosLedger
from discovery.search.options import SearchKeywords, SearchOptions
from discovery.search.results import Answer, Hit
from discovery.snapshot import Snapshot
from discovery.status import Status, status_of
from indexer.build.progress import Progress, silent
from indexer.build.report import BuildReport
from indexer.store import Generation
from indexer.store.manifest import manifest_stamp

if TYPE_CHECKING:
    from discovery.clustering.facade import Clusters
    from discovery.quality.inspector import Inspector
    from indexer.build.builder import BuildRequest

PathLike = str | os.PathLike[str]


class Catalog:
    """An index folder. It follows what builds publish, and threads may share it."""

    def __init__(self, folder: PathLike | None = None) -> None:
        self.folder = Path(folder or os.environ.get("DISCOVERY_INDEX") or ".discovery").absolute()
        self._opened: tuple[object, Snapshot] | None = None
        self._opening = threading.Lock()

    @property
    def snapshot(self) -> Snapshot:
        """What is published now."""
        stamp = manifest_stamp(self.folder)
        with self._opening:
            if self._opened is None or self._opened[0] != stamp:
                self._opened = (stamp, Snapshot(Generation.open(self.folder)))
            return self._opened[1]

    @cached_property
    def qos(self) -> QosLedger:
        """The measurements, settings and classifier that give services their QoS class."""
        return QosLedger(self.folder, lambda: self.snapshot.generation.services)

    @cached_property
    def quality(self) -> "Inspector":
        """The metrics and antipatterns of interfaces."""
        from discovery.quality.inspector import Inspector

        return Inspector(lambda: self.snapshot.generation)

    @cached_property
    def clusters(self) -> "Clusters":
        """The stored clusters and their map, other ways to cluster, and reports on quality."""
        from discovery.clustering.facade import Clusters

        return Clusters(lambda: self.snapshot.generation)

    def index(
        self,
        *sources: PathLike,
        embedding: str | None = None,
        model: PathLike | None = None,
        limits: dict[str, int] | None = None,
        rebuild: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> BuildReport:
        """Add or refresh the given sources, or refresh all of them if none is given.

        `model` names the sentence model or the word vectors. The index remembers it, with
        `embedding` and `limits`.
        """
        from indexer.build.builder import BuildRequest

        request = BuildRequest(
            sources=[os.fspath(source) for source in sources],
            embedding=embedding,
            model=None if model is None else os.fspath(model),
            limits=limits,
            rebuild=rebuild,
            jobs=jobs,
            scheduler=scheduler,
        )
        return self._build(request, progress)

    def forget(self, source: PathLike, *more: PathLike, progress: Progress = silent) -> BuildReport:
        """Remove sources, by name or location, with their services. Imported QoS stays."""
        from indexer.build.builder import BuildRequest

        return self._build(BuildRequest(forget=[os.fspath(s) for s in (source, *more)]), progress)

    def search(self, query: str, **options: Unpack[SearchKeywords]) -> Answer:
        """Rank by a typed query; an empty one lists by name. See `SearchOptions` for options."""
        snapshot, chosen = self.snapshot, SearchOptions(**options)
        return snapshot.engine.search(query, chosen, snapshot.ratings_for(chosen))

    def like(
        self, example: PathLike, *, exclude_self: bool = False, **options: Unpack[SearchKeywords]
    ) -> Iterator[Answer]:
        """Rank by example: one answer for a file, or one for each description in a folder."""
        from discovery.search.examples import examples_in

        snapshot, chosen = self.snapshot, SearchOptions(**options)
        ratings = snapshot.ratings_for(chosen)
        for found in examples_in(Path(example), snapshot.generation.manifest.limits):
            yield snapshot.engine.like(found, chosen, ratings, exclude_self=exclude_self)

    def like_upload(self, name: str, content: bytes, **options: Unpack[SearchKeywords]) -> Answer:
        """Rank by a description held in memory. Nothing is stored, imported or read."""
        from discovery.search.examples import example_from

        snapshot, chosen = self.snapshot, SearchOptions(**options)
        example = example_from(name, content, snapshot.generation.manifest.limits)
        return snapshot.engine.like(example, chosen, snapshot.ratings_for(chosen))

    def similar(self, service: str, **options: Unpack[SearchKeywords]) -> list[Hit]:
        """The other services that are most like an indexed one."""
        snapshot, chosen = self.snapshot, SearchOptions(**options)
        row = find_service(snapshot.generation, service)
        return snapshot.engine.similar(row, chosen, snapshot.ratings_for(chosen))

    def service(self, service: str) -> ServiceDetails:
        """A service by id, path or name."""
        snapshot = self.snapshot
        return service_details(snapshot, find_service(snapshot.generation, service))

    def original(self, service: str) -> bytes:
        """A service's description, byte for byte as it was indexed."""
        generation = self.snapshot.generation
        record = generation.services[find_service(generation, service)]
        return generation.original(record.root, record.source)

    def status(self) -> Status:
        return status_of(self.snapshot)

    def _build(self, request: "BuildRequest", progress: Progress) -> BuildReport:
        from discovery.derivation import derive
        from indexer.build.builder import build

        return build(self.folder, request, lambda staged: derive(staged, progress), progress)
