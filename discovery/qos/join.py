"""Which services a row of measurements is about. What is unclear is reported, never guessed."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from discovery.qos.addresses import host_of, is_address, mentions_host, plain_address
from discovery.qos.measurements import Measurement
from indexer.store.records import ServiceRecord

Rule = Literal["map", "id", "path", "address", "name and host", "name"]
CERTAINTY: Mapping[Rule, int] = {
    "map": 2,
    "id": 2,
    "path": 2,
    "address": 2,
    "name and host": 1,
    "name": 0,
}
"""A service that several rows of one file join takes its values from the most certain."""


class Match(NamedTuple):
    rule: Rule | None = None
    """None when nothing fits."""
    services: Sequence[int] = ()
    """Positions in the list of services: those it rates or, if ambiguous, the candidates."""
    ambiguous: bool = False


NO_MATCH = Match()


class Joiner:
    """Each look-up table is built when a row first needs it."""

    def __init__(self, services: Sequence[ServiceRecord]) -> None:
        self.services = services

    def match(self, row: Measurement, mapping: Mapping[str, Sequence[str]] | None = None) -> Match:
        if mapping:
            for key in map(plain_key, (row.address, row.service, row.name)):
                if key in mapping:
                    return self._mapped(mapping[key])
        return self._by_own_keys(row)

    def find(self, reference: str) -> Match:
        """By an id, a path, an address or a name."""
        return self.match(Measurement(0, (), service=reference))

    def endpoint_above(self, address: str) -> str:
        """The indexed endpoint that a call went to, given its full address; empty if none."""
        plain = plain_address(address)
        if plain in self._addresses:
            return plain
        plain = plain.partition("?")[0].rstrip("/")
        while plain and plain not in self._addresses:
            plain = plain.rpartition("/")[0]
        owners = (self.services[at] for at in self._addresses.get(plain, ()))
        # A SOAP endpoint at the root of a host does not own everything else on it.
        return plain if "/" in plain or any("rest" in s.protocols for s in owners) else ""

    def unique_key(self, at: int) -> str:
        """The most readable key that joins this service and no other."""
        service = self.services[at]
        for key in (service.source, f"{service.root}/{service.source}"):
            if list(self.find(key).services) == [at]:
                return key
        return service.id

    def _by_own_keys(self, row: Measurement) -> Match:
        name, address, found = row.name, row.address, NO_MATCH
        if is_address(row.service):
            address = address or row.service
        elif row.service:
            found = self._by_id_or_path(row.service)
            name = name or row.service
        if found.rule and not found.ambiguous:
            return found
        other = self._by_address(address, name) if address else self._by_name(name)
        if found.ambiguous:  # The other keys may settle it, but only among the candidates.
            settles = other.rule and not other.ambiguous and {*other.services} <= {*found.services}
            return other if settles else found
        if not other.rule and not address and "." in row.service:
            return self._by_address(row.service, row.name)
        if not other.rule and address and not is_address(address):  # A path under "wsdl", say.
            return self.find(address)
        return other

    def _mapped(self, references: Sequence[str]) -> Match:
        matches = [self.find(reference) for reference in references]
        found = sorted({at for match in matches for at in match.services})
        return Match("map", found, any(m.ambiguous for m in matches)) if found else NO_MATCH

    def _by_id_or_path(self, key: str) -> Match:
        if found := self._ids.get(key.lower()):
            return Match("id", found)
        path = _plain_path(key)
        namesakes = self._file_names.get(path.rpartition("/")[2], ())
        found = self._paths.get(path) or [
            at for at, full in namesakes if full.endswith(f"/{path}") or path.endswith(full)
        ]
        return Match("path", found, len(found) > 1) if found else NO_MATCH

    def _by_address(self, address: str, name: str) -> Match:
        named = self._names.get(plain_name(name), ())
        if found := self._addresses.get(plain_address(address)):
            found = [at for at in found if at in named] or found
            return Match("address", found, not self._are_copies(found))
        if named and (host := host_of(address)):
            found = [at for at in named if self._is_on(self.services[at], host)]
        return Match("name and host", found, not self._are_copies(found)) if found else NO_MATCH

    def _by_name(self, name: str) -> Match:
        found = self._names.get(plain_name(name))
        return Match("name", found, len(found) > 1) if found else NO_MATCH

    def _is_on(self, service: ServiceRecord, host: str) -> bool:
        return mentions_host(" ".join((service.namespace, *_addresses_of(service))), host)

    def _are_copies(self, found: Sequence[int]) -> bool:
        """Copies have one name, and an endpoint in common or the very same model."""
        if len(found) == 1:
            return True
        services = [self.services[at] for at in found]
        if len({plain_name(service.name) for service in services}) > 1:
            return False
        if services[0].fingerprint and len({service.fingerprint for service in services}) == 1:
            return True
        return bool(set.intersection(*({*map(plain_address, _addresses_of(s))} for s in services)))

    @cached_property
    def _ids(self) -> dict[str, list[int]]:
        return self._grouped([service.id] for service in self.services)

    @cached_property
    def _names(self) -> dict[str, list[int]]:
        return self._grouped([plain_name(service.name)] for service in self.services)

    @cached_property
    def _addresses(self) -> dict[str, list[int]]:
        return self._grouped({*map(plain_address, _addresses_of(s))} for s in self.services)

    @cached_property
    def _paths(self) -> dict[str, list[int]]:
        return self._grouped([_plain_path(service.source)] for service in self.services)

    @cached_property
    def _file_names(self) -> dict[str, list[tuple[int, str]]]:
        """With each one's path from just above its source, for paths written from elsewhere."""
        by_name = defaultdict(list)
        for at, service in enumerate(self.services):
            above = "" if service.root == service.source else service.root
            full = "/" + _plain_path(f"{above}/{service.source}")
            by_name[full.rpartition("/")[2]].append((at, full))
        return by_name

    @staticmethod
    def _grouped(keys_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at, keys in enumerate(keys_of_each):
            for key in filter(None, keys):
                positions.setdefault(key, []).append(at)
        return positions


def _addresses_of(service: ServiceRecord) -> Iterator[str]:
    yield from filter(is_address, (*service.addresses, service.source))


def plain_key(key: str) -> str:
    """The same however accents were composed or spaces typed."""
    return unicodedata.normalize("NFKC", key)


def plain_name(name: str) -> str:
    return plain_key(name).casefold()


def _plain_path(path: str) -> str:
    parts = plain_key(path).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))
