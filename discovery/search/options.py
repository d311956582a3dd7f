"""What a caller may ask of a search, besides the query."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from indexer.errors import DiscoveryError

RankerName = Literal["default", "words", "embedding"]


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A service must meet every filter that is given, and any one value of each."""

    classes: Sequence[str] = ()
    thresholds: Sequence[str] = ()
    """Such as `response_time<300`. These must all hold."""
    formats: Sequence[str] = ()
    protocols: Sequence[str] = ()
    styles: Sequence[str] = ()
    sources: Sequence[str] = ()
    """A source's name, alone or followed by a folder or file within it."""
    clusters: Sequence[int] = ()
    estimates: bool = False
    """Let estimated QoS stand in for services that have no measurements."""


class SearchKeywords(TypedDict, total=False):
    """The keywords that make a `SearchOptions`."""

    by: Literal["service", "operation"]
    limit: int
    offset: int
    filters: Filters
    qos_weight: float
    nearest_clusters: int
    repair: bool
    operators: bool
    fold: bool
    facets: bool
    ranker: RankerName
    exact: bool


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How to search, and how much to return."""

    by: Literal["service", "operation"] = "service"
    limit: int = 10
    offset: int = 0
    filters: Filters = Filters()
    qos_weight: float = 0.0
    """From 0, relevance alone, to 1, QoS first among the results that are relevant."""
    nearest_clusters: int = 0
    """Search only this many clusters, those nearest the query; 0 searches all."""
    repair: bool = True
    """Repair misspellings."""
    operators: bool = True
    """Read quotes, `-word`, `input:` and `output:` as operators."""
    fold: bool = False
    """List copies and versions of a service under its best-ranked one."""
    facets: bool = False
    """Count the good matches under each value of each filter."""
    ranker: RankerName = "default"
    """`words` and `embedding` are the baselines that evaluation compares with."""
    exact: bool = False
    """Score every operation, however large the index, in place of likely candidates."""

    def __post_init__(self) -> None:
        if self.by not in ("service", "operation"):
            raise DiscoveryError(f"Results go by service or by operation, not by {self.by!r}.")
        if self.limit < 1 or self.offset < 0 or self.nearest_clusters < 0:
            raise DiscoveryError("The limit must be at least 1, and no count may be negative.")
        if not 0 <= self.qos_weight <= 1:
            raise DiscoveryError("The QoS weight must lie between 0 and 1.")
