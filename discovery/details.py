"""All that the catalogue knows of one service."""

from msgspec import Struct

from discovery.qos.prediction.estimates import EstimatedValue
from discovery.qos.ratings import Rating
from discovery.snapshot import Snapshot
from indexer.model import Problem, Service, State
from indexer.store import ServiceRecord
from indexer.store.records import operation_id


class ServiceDetails(Struct, frozen=True):
    """A service's place in the catalogue, its whole model and its QoS."""

    record: ServiceRecord
    model: Service
    operation_ids: list[str]
    """In the order of `model.operations`."""
    state: State
    problems: tuple[Problem, ...]
    uses: tuple[str, ...]
    """The other files of its source that its description imports."""
    qos: Rating
    estimates: list[EstimatedValue]
    """Predicted from its interface, if it has no measurements."""


def service_details(snapshot: Snapshot, row: int) -> ServiceDetails:
    generation = snapshot.generation
    record, model = generation.services[row], snapshot.model(row)
    file = generation.file_record(record.root, record.source)
    ids = [operation_id(record.id, operation.key) for operation in model.operations]
    rating = snapshot.ratings.rating(row)
    estimates = snapshot.estimates.intervals(row, snapshot.ratings)
    return ServiceDetails(
        record, model, ids, file.state, file.problems, file.uses, rating, estimates
    )
