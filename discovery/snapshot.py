"""One published generation with the QoS that applies to it."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from discovery.qos.ledger import QosLedger
from indexer.build.report import FileReport, file_reports
from indexer.store import Generation

if TYPE_CHECKING:
    from discovery.qos.ratings import Ratings
    from discovery.search.engine import Engine


class Snapshot:
    """Answers that come from one snapshot agree with each other, whatever is published meanwhile."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self._ledger = QosLedger(generation.folder, lambda: generation.services)
        self._rated: tuple[Hashable, Ratings] | None = None

    @cached_property
    def engine(self) -> "Engine":
        from discovery.search.engine import Engine

        return Engine(self.generation)

    @cached_property
    def files(self) -> list[FileReport]:
        return file_reports(self.generation.files())

    @property
    def ratings(self) -> "Ratings":
        """Joined again only when the stored QoS has changed."""
        revision, rated = self._ledger.revision(), self._rated
        if rated is None or rated[0] != revision:
            rated = self._rated = (revision, self._ledger.ratings())
        return rated[1]
