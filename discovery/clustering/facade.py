"""`Catalog.clusters`: reading, computing, saving and judging clusters."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from discovery.clustering import stored
from discovery.clustering.method import Method
from discovery.clustering.stored import Cluster
from discovery.lookup import find_service
from indexer.build.progress import Progress, silent
from indexer.store import Generation

if TYPE_CHECKING:
    from discovery.clustering.clustering import ClusterDetails, Clustering, MapPoint
    from discovery.evaluation.report import Report


class Clusters:
    """The clusters of an index. What is read is computed once for each published generation."""

    def __init__(self, generation: Callable[[], Generation]) -> None:
        self._generation = generation
        self._stored: Clustering | None = None
        self._report: tuple[Clustering, Report] | None = None

    def all(self) -> list[Cluster]:
        """Largest first."""
        return stored.read_clusters(self._generation())

    def of(self, service: str) -> Cluster:
        """The cluster of a service, given by id, path or name."""
        generation = self._generation()
        number = stored.service_clusters(generation)[find_service(generation, service)]
        return next(cluster for cluster in stored.read_clusters(generation) if cluster.id == number)

    def details(self, cluster_id: int) -> "ClusterDetails":
        """A cluster with its members and misfits."""
        return self.stored().details(cluster_id)

    def points(self) -> "list[MapPoint]":
        """Every service's place on the map."""
        return self.stored().points

    def report(self) -> "Report":
        """The quality of the stored clusters, judged without labels."""
        clustering, known = self.stored(), self._report
        if known is None or known[0] is not clustering:
            known = self._report = clustering, self.evaluate()
        return known[1]

    def stored(self) -> "Clustering":
        from discovery.clustering.clustering import stored_clustering

        generation, known = self._generation(), self._stored
        if known is None or known.corpus.generation is not generation:
            known = self._stored = stored_clustering(generation)
        return known

    def compute(
        self, method: Method | None = None, *, save: bool = False, progress: Progress = silent
    ) -> "Clustering":
        """Cluster afresh, by `auto` unless told otherwise. Only `save` changes the index.

        An algorithm that needs `k` and is given none makes as many clusters as are stored.
        """
        from discovery.clustering.upkeep import save_clusters
        from discovery.clustering.workbench import Workbench

        current = self.stored()
        generation = current.corpus.generation
        chosen = (method or Method()).resolved(generation.manifest.embedding)
        found = Workbench(current.corpus, progress).clustering(chosen.with_k(len(current.clusters)))
        if save:
            progress("Publishing", 0, None)
            save_clusters(generation, found.labels, found.method)
        return found

    def evaluate(
        self,
        method: Method | None = None,
        *,
        labels: str | os.PathLike[str] | None = None,
        grid: Mapping[str, str] | None = None,
        progress: Progress = silent,
    ) -> "Report":
        """Judge the stored clusters, or those of `method`.

        `labels` is a table of services and labels, an indexed folder whose subfolders name them,
        or "folders" for the subfolders of all that is indexed.
        `grid` adds the paper's grid. It maps `word2vec` and `glove` to the name or path of their
        vectors; one that is missing is left out.
        """
        from discovery.evaluation.clusters import evaluate_clusters, read_labels

        current = self.stored()
        truth = None if labels is None else read_labels(current.corpus.generation, Path(labels))
        return evaluate_clusters(current, method, truth, grid, progress)
