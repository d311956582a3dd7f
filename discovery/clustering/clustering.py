"""One clustering of a generation, stored or just computed, in the forms that are shown."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.corpus import ServiceCorpus
from discovery.clustering.fit import Fit, silhouettes
from discovery.clustering.layout import lay_out
from discovery.clustering.louvain import renumbered
from discovery.clustering.naming import Ids
from discovery.clustering.stored import (
    Cluster,
    read_clusters,
    read_history,
    service_clusters,
    service_positions,
)
from discovery.clustering.xmeans import Labels
from indexer.errors import NotFoundError
from indexer.store import Generation, ServiceRecord


class Member(Struct, frozen=True):
    service: ServiceRecord
    fit: float
    """Its silhouette, from -1 to 1."""
    nearer: Cluster | None
    """For a misfit, the cluster whose members it resembles more."""


class ClusterDetails(Struct, frozen=True):
    cluster: Cluster
    representative: ServiceRecord
    members: list[Member]
    """The best fit first."""

    @property
    def misfits(self) -> list[Member]:
        """The worst first."""
        return [member for member in reversed(self.members) if member.nearer]


class MapPoint(Struct, frozen=True):
    """`x` and `y` run from 0 to 1. Only nearness has meaning."""

    service: str
    name: str
    cluster: int
    x: float
    y: float


@dataclass
class Clustering:
    """Every service is in exactly one cluster."""

    corpus: ServiceCorpus
    method: str
    ids: Ids
    """The id of each service's cluster."""
    clusters: list[Cluster]
    """Largest first."""
    unknown: list[ServiceRecord] = field(default_factory=list)
    """Services with no word that the method knows. They are a cluster of their own."""
    positions: NDArray[np.float32] | None = None

    @cached_property
    def labels(self) -> Labels:
        return renumbered(self.ids)

    @cached_property
    def fit(self) -> Fit:
        return silhouettes(self.corpus.features, self.labels)

    def services(self, cluster: Cluster) -> list[ServiceRecord]:
        return [self.corpus.generation.services[r] for r in np.flatnonzero(self.ids == cluster.id)]

    def details(self, cluster_id: int) -> ClusterDetails:
        by_id = {cluster.id: cluster for cluster in self.clusters}
        if cluster_id not in by_id:
            raise NotFoundError(
                f"No cluster has the id {cluster_id}. `discovery cluster --stored` lists them."
            )
        generation, cluster = self.corpus.generation, by_id[cluster_id]
        by_label, (scores, runners_up) = sorted(by_id), self.fit
        rows = np.flatnonzero(self.ids == cluster_id)
        members = [
            Member(
                generation.services[row],
                float(scores[row]),
                by_id[by_label[runners_up[row]]] if scores[row] < 0 else None,
            )
            for row in rows[np.argsort(-scores[rows], kind="stable")]
        ]
        typical = generation.services[generation.rows_by_id[cluster.representative]]
        return ClusterDetails(cluster, typical, members)

    @cached_property
    def points(self) -> list[MapPoint]:
        positions = self.positions
        if positions is None:
            positions = lay_out(Neighbourhoods(self.corpus.features), self.labels)
        placed = zip(
            self.corpus.generation.services, self.ids.tolist(), positions.tolist(), strict=True
        )
        return [
            MapPoint(s.id, s.name, cluster, round(x, 4), round(y, 4))
            for s, cluster, (x, y) in placed
        ]


def stored_clustering(generation: Generation) -> Clustering:
    return Clustering(
        ServiceCorpus(generation),
        read_history(generation).method,
        service_clusters(generation),
        read_clusters(generation),
        positions=service_positions(generation),
    )
