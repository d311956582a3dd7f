"""Turning ordered candidates into the results that callers see."""

from dataclasses import dataclass

from discovery.clustering.stored import service_clusters
from discovery.qos.classes import CLASSES
from discovery.qos.ratings import Ratings
from discovery.search.explanation import why
from discovery.search.ordering import Ordered
from discovery.search.ranking import Ranked, Request
from discovery.search.results import Hit, OperationHit
from indexer.store import Generation
from indexer.store.records import operation_id

_OPERATIONS_SHOWN = 3
# A further operation is shown only if it scores this share of the service's best.
_WORTH_SHOWING = 0.8


@dataclass(frozen=True)
class Outcome:
    """A finished search."""

    request: Request | None
    """None when services are merely listed."""
    ranked: Ranked
    ordered: Ordered
    ratings: Ratings
    by_service: bool


class HitBuilder:
    """Builds results for one generation."""

    def __init__(self, generation: Generation) -> None:
        self._services = generation.services
        self._first_units = generation.array("first_units")
        self._names = generation.strings("unit_names")
        self._keys = generation.strings("unit_keys")
        self._summaries = generation.strings("unit_summaries")
        self._families = generation.array("families")
        self._clusters = service_clusters(generation)

    def hit(self, outcome: Outcome, rank: int, *, brief: bool = False) -> Hit:
        """A brief hit, for a folded copy, leaves out further operations and the reasons."""
        ordered, ranked, request = outcome.ordered, outcome.ranked, outcome.request
        row, position = ordered.services.item(rank), ordered.positions.item(rank)
        record = self._services[row]
        positions = self._best_of(ranked, row) if outcome.by_service and not brief else [position]
        operations = [
            self._operation(record.id, ranked, at) for at in positions if record.operations
        ]
        return Hit(
            id=record.id if outcome.by_service or not operations else operations[0].id,
            root=record.root,
            source=record.source,
            service=record.name,
            operation=operations[0].name if operations else None,
            score=round(ordered.scores.item(rank), 5),
            qos_class=CLASSES[outcome.ratings.classes.item(row)],
            service_id=record.id,
            summary=record.summary,
            format=record.format,
            protocols=record.protocols,
            operation_count=record.operations,
            operations=operations,
            why=why(request, ranked, position) if request and not brief else [],
            weak=not ordered.good.item(rank),
            qos_estimated=outcome.ratings.estimated.item(row),
            cluster=self._clusters.item(row),
            family=self._services[self._families.item(row)].id,
        )

    def _best_of(self, ranked: Ranked, row: int) -> list[int]:
        first, last = ranked.units.searchsorted(self._first_units[row : row + 2]).tolist()
        if last - first == 1:
            return [first]
        scores = ranked.scores[first:last].tolist()
        top, *others = sorted(range(last - first), key=scores.__getitem__, reverse=True)
        floor = _WORTH_SHOWING * scores[top]
        shown = [at for at in others[: _OPERATIONS_SHOWN - 1] if scores[at] >= floor]
        return [first + at for at in (top, *shown)]

    def _operation(self, service: str, ranked: Ranked, position: int) -> OperationHit:
        unit, score = ranked.units.item(position), round(ranked.scores.item(position), 5)
        identity = operation_id(service, self._keys[unit])
        return OperationHit(identity, self._names[unit], self._summaries[unit], score)
