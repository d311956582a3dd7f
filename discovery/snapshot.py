"""One published generation with the QoS that applies to it."""

from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from discovery.qos.ledger import QosLedger
from discovery.qos.prediction.estimates import Estimates, estimates_revision, read_estimates
from discovery.qos.ratings import Ratings
from discovery.search.options import SearchOptions
from indexer.build.report import FileReport, file_reports
from indexer.store import Generation

if TYPE_CHECKING:
    from discovery.search.engine import Engine


class Snapshot:
    """Answers from one snapshot agree with each other, whatever is published meanwhile."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        # Paging through a service asks for it again, and the largest take 0.1 s to decode.
        self.model = lru_cache(maxsize=2)(generation.service)
        self._ledger = QosLedger(generation.folder, lambda: generation.services)
        self._estimates: tuple[Hashable, Estimates] | None = None

    @cached_property
    def engine(self) -> "Engine":
        from discovery.search.engine import Engine

        return Engine(self.generation)

    @cached_property
    def files(self) -> list[FileReport]:
        return file_reports(self.generation.files())

    @property
    def ratings(self) -> Ratings:
        """From measurements alone."""
        return self._ledger.ratings()

    @property
    def estimates(self) -> Estimates:
        folder = self.generation.folder
        revision, read = estimates_revision(folder), self._estimates
        if read is None or read[0] != revision:
            read = self._estimates = (revision, read_estimates(folder, self.generation.services))
        return read[1]

    def ratings_for(self, options: SearchOptions) -> Ratings:
        return self.estimates.ratings(self.ratings) if options.filters.estimates else self.ratings
