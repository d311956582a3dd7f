"""What the API takes and gives, where the library's own types would be too large or too frank."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, defstruct

from discovery.clustering.clustering import Member
from discovery.clustering.stored import Cluster
from discovery.details import ServiceDetails
from discovery.qos.attributes import ATTRIBUTES, LARGEST_VALUE
from discovery.qos.prediction.estimates import EstimatedValue
from discovery.qos.ratings import Rating
from discovery.quality.antipatterns import ANTIPATTERNS
from discovery.quality.inspector import AntipatternCount
from discovery.samples import sample_request
from indexer.model import Binding, Endpoint, Message, Place, Problem, Service, State, TypeKind
from indexer.store import ServiceRecord
from indexer.trees import Node, expand
from web.parameters import Limit

T = TypeVar("T")

ServiceId = Annotated[str, Meta(min_length=1, description="A service's id, or its unique name.")]
OperationId = Annotated[str, Meta(min_length=1, description="An operation's id.")]
ClusterId = Annotated[int, Meta(ge=0, description="A cluster's id.")]

QosValues: Any = defstruct(
    "QosValues",
    [
        (
            a.name,
            Annotated[float, Meta(ge=0, le=100 if a.unit == "%" else LARGEST_VALUE, title=a.unit)],
            UNSET,
        )
        for a in ATTRIBUTES
    ],
    forbid_unknown_fields=True,
)


class Page(Struct, Generic[T]):
    """Part of a list, and the length of the whole."""

    total: int
    items: Sequence[T]


class Paging(Struct, frozen=True):
    limit: Limit = 100
    offset: Annotated[int, Meta(ge=0, le=10**9, description="How many items to skip.")] = 0

    def of(self, items: Sequence[T]) -> Page[T]:
        return Page(len(items), items[self.offset : self.offset + self.limit])


class FlaggedParameters(Paging, frozen=True):
    antipattern: Annotated[
        Literal[(*ANTIPATTERNS, "")],  # type: ignore[valid-type]
        Meta(description="List only the services that have this one."),
    ] = ""


class Liveness(Struct):
    status: Literal["ok"]


class SourceCount(Struct):
    name: str
    services: int
    operations: int


class EmbeddingName(Struct):
    name: str


class Holdings(Struct):
    """The index in figures, without its paths. Counts are of services, but states count files."""

    built: str
    embedding: EmbeddingName
    size_bytes: int
    services: int
    operations: int
    sources: list[SourceCount]
    states: dict[str, int]
    formats: dict[str, int]
    protocols: dict[str, int]
    qos_classes: dict[str, int]


class QosStanding(Struct):
    """A value against the catalogue. `beats` is the share of measured services that do worse."""

    attribute: str
    beats: float
    median: str
    measured: int


class ServiceOverview(Struct):
    """A service without its operations, of which there may be thousands."""

    service: ServiceRecord
    documentation: str
    endpoints: Sequence[Endpoint]
    state: State
    problems: Sequence[Problem]
    uses: Sequence[str]
    qos: Rating
    standings: list[QosStanding]
    estimates: list[EstimatedValue]
    cluster: Cluster


class OperationSummary(Struct):
    id: str
    name: str
    summary: str
    groups: Sequence[str]
    deprecated: bool


class FieldTree(Struct):
    """A field with its own fields. `stopped` says why some or all of those are left out."""

    name: str
    type: str
    kind: TypeKind
    primitive: str
    place: Place
    required: bool
    repeated: bool
    choice: int
    documentation: str
    values: Sequence[str]
    constraints: dict[str, str]
    fields: list["FieldTree"]
    stopped: Literal["repeat", "depth", "budget"] | None


class MessageTree(Struct):
    """An input, output or fault. It is not `known` if the description never defines it."""

    name: str
    documentation: str
    media_type: str
    known: bool
    fields: list[FieldTree]


class Sample(Struct):
    """A request to copy and fill in. For SOAP, `curl` posts the envelope in `text`."""

    language: Literal["xml", "shell"]
    title: str
    text: str
    curl: str


class OperationDetails(Struct):
    id: str
    service_id: str
    name: str
    identifier: str
    summary: str
    documentation: str
    groups: Sequence[str]
    deprecated: bool
    bindings: Sequence[Binding]
    input: MessageTree | None
    output: MessageTree | None
    faults: list[MessageTree]
    sample: Sample | None


class ClusterMembers(Struct):
    """A cluster with its members, the best fit first."""

    cluster: Cluster
    representative: ServiceRecord
    members: Page[Member]


class EstateHealth(Struct):
    """How many services have each antipattern, and how many have none."""

    services: int
    clean: int
    antipatterns: list[AntipatternCount]


def operation_details(details: ServiceDetails, position: int) -> OperationDetails:
    service, operation = details.model, details.model.operations[position]
    sample = sample_request(service, operation)
    return OperationDetails(
        id=details.operation_ids[position],
        service_id=details.record.id,
        name=operation.name,
        identifier=operation.identifier,
        summary=operation.summary,
        documentation=operation.documentation,
        groups=operation.groups,
        deprecated=operation.deprecated,
        bindings=operation.bindings,
        input=_message_tree(service, operation.input) if operation.input else None,
        output=_message_tree(service, operation.output) if operation.output else None,
        faults=[_message_tree(service, fault) for fault in operation.faults],
        sample=Sample(*sample) if sample else None,
    )


def _message_tree(service: Service, message: Message) -> MessageTree:
    fields = [_field_tree(node) for node in expand(service.types, message)]
    return MessageTree(
        message.name, message.documentation, message.media_type, message.known, fields
    )


def _field_tree(node: Node) -> FieldTree:
    field, kind = node.field, node.type
    return FieldTree(
        name=field.name,
        type=kind.name,
        kind=kind.kind,
        primitive=kind.primitive,
        place=field.place,
        required=field.required,
        repeated=field.repeated,
        choice=field.choice,
        documentation=field.documentation or kind.documentation,
        values=kind.values,
        constraints=dict(kind.facets),
        fields=[_field_tree(child) for child in node.children],
        stopped=node.stopped,
    )
