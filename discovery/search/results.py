"""What a search returns. These encode as they are into the JSON of the command line and API."""

from msgspec import Struct


class OperationHit(Struct, gc=False):
    """One of a service's best-matching operations."""

    id: str
    name: str
    summary: str
    score: float


class Hit(Struct, kw_only=True):
    """A service, or one operation of it."""

    id: str
    """The service's id, or the operation's when results go by operation."""
    root: str
    source: str
    service: str
    operation: str | None
    """The best-matching operation; None for a service that has none."""
    score: float
    qos_class: str
    service_id: str
    summary: str
    format: str
    protocols: tuple[str, ...]
    operation_count: int
    operations: list[OperationHit] = []
    why: list[str] = []
    """Short statements of what matched where."""
    weak: bool = False
    """True when it is merely among the nearest, and no good match."""
    qos_estimated: bool = False
    cluster: int | None = None
    family: str = ""
    """Shared by copies and versions of one service."""
    copies: list["Hit"] = []
    """The rest of its family, when results are folded."""


class FacetValue(Struct, gc=False):
    """A value of a filter, and how many good matches choosing it would leave."""

    value: str
    label: str
    count: int


class Answer(Struct, kw_only=True):
    """One page of results, best first."""

    query_id: str | None = None
    query: str
    results: list[Hit]
    repaired: str | None = None
    """What was searched for, if spelling was repaired."""
    weak: bool = False
    """True when nothing matches well, so that the results are only the nearest."""
    matches: int = 0
    """How many good matches pass the filters. Weak results follow them."""
    more: bool = False
    """Whether another page follows."""
    words: list[str] = []
    """Every form of the query's words in the catalogue, for `discovery.search.marking.mark`."""
    notes: list[str] = []
    """Advice, such as how to add QoS when a filter needs it."""
    facets: dict[str, list[FacetValue]] = {}
    """By the name of the `Filters` field."""
