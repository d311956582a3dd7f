"""Finding the service that a user means by an id, a path or a name."""

from collections.abc import Callable

from indexer.errors import DiscoveryError, NotFoundError
from indexer.store import Generation, ServiceRecord

_CANDIDATES_SHOWN = 20


def find_service(generation: Generation, reference: str) -> int:
    """The row of the one service that fits. An operation's id finds its service."""
    rows = generation.rows_by_id
    if (row := rows.get(reference, rows.get(reference.partition("-")[0]))) is not None:
        return row
    path = reference.replace("\\", "/").removeprefix("./")
    locations = generation.manifest.sources
    rules: tuple[Callable[[ServiceRecord], bool], ...] = (
        lambda service: path in (service.source, f"{service.root}/{service.source}"),
        lambda service: service.name == reference,
        lambda service: f"{locations[service.root]}/{service.source}".endswith(
            f"/{path.lstrip('/')}"
        ),
        lambda service: service.name.casefold() == reference.casefold(),
    )
    for fits in rules:
        found = [row for row, service in enumerate(generation.services) if fits(service)]
        if len(found) == 1:
            return found[0]
        if found:
            raise _ambiguous(reference, [generation.services[row] for row in found])
    raise NotFoundError(
        f"No service has the id, path or name {reference!r}. `discovery search` shows ids."
    )


def _ambiguous(reference: str, candidates: list[ServiceRecord]) -> DiscoveryError:
    lines = [f"  {s.id}  {s.name}  {s.root}/{s.source}" for s in candidates[:_CANDIDATES_SHOWN]]
    if len(candidates) > _CANDIDATES_SHOWN:
        lines.append(f"  and {len(candidates) - _CANDIDATES_SHOWN} more")
    heading = f"{reference!r} fits {len(candidates)} services. Give one of these ids:"
    return DiscoveryError("\n".join([heading, *lines]))
