"""Who runs a service, as far as its addresses tell."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from discovery.quality.type_graph import strong_components
from indexer.store import ServiceRecord

# A gateway puts its customer's domain first in the path: gateway.example/acme.com/Orders.
_BEHIND_GATEWAY = re.compile(r"/((?:[a-z0-9-]+\.)+(?!svc|asmx|php|cgi|dll|exe|jws)[a-z]{2,4})/.")
_DOMAIN = re.compile(r"[^.]+\.(?:(?:ac|co|com|edu|gov|net|org)\.[a-z]{2}|example\.[a-z]+|[a-z-]+)$")


def provider_of(service: ServiceRecord) -> str:
    """The domain of the first address that has one, or else nothing."""
    return next(filter(None, map(_domain_of, service.addresses)), "")


def provider_groups(services: Sequence[ServiceRecord], families: Sequence[int]) -> list[int]:
    """A number for each service, shared with its provider's others and with its copies."""
    links: list[list[int]] = [[] for _ in services]
    first: dict[str, int] = {}
    for row, service in enumerate(services):
        provider = provider_of(service) or service.namespace or service.id
        for other in (first.setdefault(provider, row), families[row]):
            links[row].append(other)
            links[other].append(row)
    groups = {row: n for n, rows in enumerate(strong_components(links)) for row in rows}
    return [groups[row] for row in range(len(services))]


def _domain_of(address: str) -> str:
    try:
        parts = urlsplit(address.lower())
    except ValueError:
        return ""
    customer = _BEHIND_GATEWAY.match(parts.path)
    host = customer[1] if customer else parts.hostname or ""
    domain = _DOMAIN.search(host[-253:])
    return domain[0] if domain else host
