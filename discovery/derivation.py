"""What this package adds to a staged generation before it is published."""

from discovery.clustering.upkeep import derive_clusters
from discovery.search.preparation import prepare_search
from indexer.build.progress import Progress
from indexer.store.staging import Staged


def derive(staged: Staged, progress: Progress) -> None:
    progress("Clustering", 0, None)
    derive_clusters(staged)
    progress("Preparing search", 0, None)
    prepare_search(staged)
