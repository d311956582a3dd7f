"""Filters and their counts. Both work on services."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import get_args

import numpy as np

from discovery.clustering.stored import read_clusters, service_clusters
from discovery.qos.classes import CLASSES, parse_class
from discovery.qos.ratings import Ratings
from discovery.qos.thresholds import parse_threshold
from discovery.search.options import Filters
from discovery.search.results import FacetValue
from indexer.arrays import Mask, Rows, union
from indexer.errors import DiscoveryError, NotFoundError
from indexer.model import FormatName, Protocol
from indexer.store import Generation, ServiceRecord

LABELS = {
    "wsdl11": "WSDL 1.1",
    "wsdl20": "WSDL 2.0",
    "swagger2": "Swagger 2.0",
    "openapi3": "OpenAPI 3",
    "soap11": "SOAP 1.1",
    "soap12": "SOAP 1.2",
    "http": "Plain HTTP",
    "rest": "REST",
    "other": "Other",
}
_TRAITS: dict[str, Callable[[ServiceRecord], Iterable[str]]] = {
    "formats": lambda service: [service.format],
    "protocols": lambda service: service.protocols,
    "styles": lambda service: service.styles,
    "sources": lambda service: [service.root],
}
_CHOICES = {"formats": get_args(FormatName), "protocols": get_args(Protocol)}
_GROUPS = {
    "wsdl": ("wsdl11", "wsdl20"),
    "openapi": ("swagger2", "openapi3"),
    "soap": ("soap11", "soap12"),
}


class Facets:
    """The values by which one generation's services can be filtered."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self._size = len(generation.services)
        self.clusters = service_clusters(generation)

    def masks(self, filters: Filters, ratings: Ratings) -> dict[str, Mask]:
        """For each filter in use, the services that pass it."""
        masks = {}
        if filters.classes:
            chosen = np.zeros(len(CLASSES), bool)
            chosen[[CLASSES.index(parse_class(name)) for name in filters.classes]] = True
            masks["classes"] = chosen[ratings.classes]
        if filters.thresholds:
            masks["thresholds"] = ratings.passing(map(parse_threshold, filters.thresholds))
        if filters.clusters:
            if unknown := set(filters.clusters) - self._cluster_labels.keys():
                raise NotFoundError(f"No cluster has the id {min(unknown)}.")
            masks["clusters"] = np.isin(self.clusters, filters.clusters)
        for name in _TRAITS:
            if values := getattr(filters, name):
                masks[name] = np.zeros(self._size, bool)
                for value in values:
                    masks[name][self._holders(name, value)] = True
        return masks

    def counts(
        self, services: Rows, keys: Rows | None, masks: dict[str, Mask], ratings: Ratings
    ) -> dict[str, list[FacetValue]]:
        """Count `services`, which may repeat, under every filter but the one being counted.

        Results that have the same one of `keys` count once.
        """
        groups = {
            "classes": {
                name: np.flatnonzero(ratings.classes == n) for n, name in enumerate(CLASSES)
            },
            "clusters": self._cluster_members,
            **self._members,
        }
        facets = {}
        for name, members in groups.items():
            passing = all_of([mask for other, mask in masks.items() if other != name])
            counted = slice(None) if passing is None else passing[services]
            tally = _tally(services[counted], None if keys is None else keys[counted], self._size)
            values = [
                FacetValue(value, self._label(name, value), tally(rows))
                for value, rows in members.items()
            ]
            if name != "classes":
                chosen = masks.get(name, np.zeros(self._size, bool))
                values = [v for v in values if v.count or chosen[members[v.value]].all()]
                values.sort(key=lambda value: -value.count)
            facets[name] = values
        return facets

    def _holders(self, name: str, value: str) -> Sequence[int] | Rows:
        members = self._members[name]
        if name == "sources" and value not in members:
            return self._under(value)
        wanted = value if name == "sources" else value.lower()
        values = _GROUPS.get(wanted, (wanted,))
        if name in _CHOICES and values[0] not in _CHOICES[name]:
            raise DiscoveryError(f"{value!r} is none of the {name}: {', '.join(_CHOICES[name])}.")
        return np.concatenate([members.get(each, np.empty(0, np.int64)) for each in values])

    def _under(self, place: str) -> list[int]:
        """The services in a folder or file, named with or without its source."""
        prefix = place.replace("\\", "/").removeprefix("./").rstrip("/") + "/"
        locations = self._generation.manifest.sources
        rows = [
            row
            for row, service in enumerate(self._generation.services)
            for base in ("", f"{service.root}/", f"{locations[service.root]}/")
            if f"{base}{service.source}/".startswith(prefix)
        ]
        if not rows:
            raise NotFoundError(
                f"No service lies under {place!r}. `discovery status` lists sources."
            )
        return rows

    def _label(self, name: str, value: str) -> str:
        if name == "clusters":
            return self._cluster_labels[int(value)]
        return (
            value.capitalize()
            if name == "classes"
            else LABELS[value]
            if name in _CHOICES
            else value
        )

    @cached_property
    def _members(self) -> dict[str, dict[str, Rows]]:
        members = {}
        for name, trait in _TRAITS.items():
            rows = defaultdict(list)
            for row, service in enumerate(self._generation.services):
                for value in trait(service):
                    rows[value].append(row)
            members[name] = {value: np.array(rows[value]) for value in sorted(rows)}
        return members

    @cached_property
    def _cluster_labels(self) -> dict[int, str]:
        return {cluster.id: cluster.label for cluster in read_clusters(self._generation)}

    @cached_property
    def _cluster_members(self) -> dict[str, Rows]:
        return {str(id_): np.flatnonzero(self.clusters == id_) for id_ in self._cluster_labels}


def all_of(masks: Iterable[Mask | None]) -> Mask | None:
    """None stands for a mask that lets everything pass."""
    given = [mask for mask in masks if mask is not None]
    return None if not given else given[0] if len(given) == 1 else np.logical_and.reduce(given)


def _tally(services: Rows, keys: Rows | None, size: int) -> Callable[[Rows], int]:
    """A function that counts the results that belong to some services."""
    per_service = np.bincount(services, minlength=size)

    def count(rows: Rows) -> int:
        total = int(per_service[rows].sum())
        if keys is None or total < 2:
            return total
        chosen = np.zeros(size, bool)
        chosen[rows] = True
        return len(union(keys[chosen[services]]))

    return count
