"""Services as one embedding and one similarity see them. Algorithms share what it computes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.features import centred
from discovery.clustering.xmeans import Labels
from discovery.similarity.bags import Matrix
from discovery.similarity.vectors import Rows
from indexer.embeddings import Vectors
from indexer.errors import DiscoveryError

MOST_SERVICES_IN_A_MATRIX = 5000
_DIMENSIONS = 200


@dataclass
class Space:
    """Only the services that have a known word are in it."""

    rows: Labels
    """Their rows in the index."""
    measure: Callable[[], Matrix]
    vectors: Rows | None = None
    """Given where straight lines between them follow the similarity, so no matrix is needed."""
    bag_sizes: Labels | None = None
    features: Vectors | None = None
    """Given where the rows are already as `auto` wants them."""

    @cached_property
    def distances(self) -> Matrix:
        if len(self.rows) > MOST_SERVICES_IN_A_MATRIX:
            raise DiscoveryError(
                f"This method compares every pair of services, and takes up to "
                f"{MOST_SERVICES_IN_A_MATRIX:,}; here there are {len(self.rows):,}. With the "
                "cosine or euclidean similarity, auto, xmeans and bagged-xmeans have no limit."
            )
        return self.measure()

    def coordinates(self, dimensions: int) -> Vectors:
        """Principal components of the vectors, or else of the rows of the matrix."""
        from sklearn.utils.extmath import randomized_svd

        rows = self.distances if self.vectors is None else self.vectors
        if isinstance(rows, np.ndarray):
            rows = rows - rows.mean(axis=0)
        axes = randomized_svd(rows, min(dimensions, *rows.shape), random_state=0)[2]
        return np.asarray(rows @ axes.T, np.float32)

    @cached_property
    def neighbourhoods(self) -> Neighbourhoods:
        if self.features is not None:
            return Neighbourhoods(self.features)
        if isinstance(self.vectors, np.ndarray):
            return Neighbourhoods(centred(self.vectors))
        return Neighbourhoods(centred(self.coordinates(_DIMENSIONS)))
