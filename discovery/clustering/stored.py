"""The clusters that every generation holds. Search reads them, so this module stays light."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from indexer.store import Generation


class Cluster(Struct, frozen=True):
    """Services that do the same kind of thing."""

    id: int
    """From 1. It follows the cluster through later builds, and is never given to another."""
    label: str
    terms: tuple[str, ...]
    """The words that set it apart, the most telling first."""
    size: int
    representative: str
    """The id of its most typical service."""


class History(Struct, frozen=True):
    """How the stored clusters came to be."""

    method: str = "auto"
    drift: int = 0
    """Services added, changed or removed since all were last clustered."""
    next_id: int = 1

    @property
    def saved(self) -> bool:
        """Whether the user chose them. If so, builds add to them and never regroup them."""
        return self.method != "auto"


def read_history(generation: Generation) -> History:
    return generation.value("cluster_history", History)


def read_clusters(generation: Generation) -> list[Cluster]:
    """Largest first."""
    return generation.value("clusters", list[Cluster])


def service_clusters(generation: Generation) -> NDArray[np.int32]:
    """The id of each service's cluster."""
    return generation.array("service_clusters")


def service_positions(generation: Generation) -> NDArray[np.float32]:
    """Each service's x and y on the map, from 0 to 1."""
    return generation.array("service_positions")
