"""A description at an HTTP address, with what it imports from the same origin."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from indexer.formats import outline
from indexer.formats.contract import Outline
from indexer.limits import Limits
from indexer.sources.contract import Entry, Seen, SourceUnavailableError
from indexer.sources.credentials import credentials_for, origin_of, split_address
from indexer.sources.fetching import Fetcher, FetchError
from indexer.sources.refusals import kept_or_failed


class _Visit(NamedTuple):
    """A file, and what is needed to follow its references."""

    entry: Entry
    outline: Outline
    base: str
    """Where it was found, after redirects."""


class Address:
    """Only the address itself is listed; the other entries are its imports."""

    def __init__(self, typed: str, limits: Limits) -> None:
        self.location, self._typed = split_address(typed)
        self.name = self.location.partition("://")[2].rstrip("/")
        self._limits = limits

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        origin = origin_of(self.location)
        assert origin is not None
        credentials = credentials_for(origin, self._typed)
        with closing(Fetcher(origin, credentials, self._limits)) as fetcher:
            try:
                first = self._visit(self.location, self.location, fetcher, seen)
            except FetchError as error:
                yield from self._last_good_version(error, seen)
                return
            yield first.entry
            yield from self._imports(first, fetcher, seen)

    def _imports(
        self, first: _Visit, fetcher: Fetcher, seen: Mapping[str, Seen]
    ) -> Iterator[Entry]:
        pending = deque(_targets(first))
        visited = {self.location}
        while pending:
            path, address = pending.popleft()
            if path in visited:
                continue
            visited.add(path)
            try:
                visit = self._visit(path, address, fetcher, seen)
            except FetchError as error:
                entry = kept_or_failed(path, "fetch failed", _explain(path, error), seen)
                visit = _Visit(entry, outline(_stored(path, seen), self._limits), address)
            yield visit.entry._replace(listed=False)
            pending += _targets(visit)

    def _visit(self, path: str, address: str, fetcher: Fetcher, seen: Mapping[str, Seen]) -> _Visit:
        stored = _stored(path, seen)
        old_stamp = seen[path].stamp if stored else ""
        fetched = fetcher.fetch(address, json.loads(old_stamp.partition(" ")[2] or "{}"))
        if fetched.content is None:
            return _Visit(Entry(path, old_stamp), outline(stored, self._limits), fetched.address)
        found = outline(fetched.content, self._limits)
        unusable = found.kind == "other" or (found.kind == "data" and path == self.location)
        if stored and found.kind in ("broken", "data"):
            unusable = found.kind != outline(stored, self._limits).kind
        if unusable:
            detail = "".join(f" ({problem.message.rstrip('.')})" for problem in found.problems[:1])
            raise FetchError(f"the answer is not a readable description{detail}")
        # The digest serves where a server sends no validators.
        stamp = f"{hashlib.sha256(fetched.content).hexdigest()} {json.dumps(fetched.conditions)}"
        content = None if stamp == old_stamp else fetched.content
        return _Visit(Entry(path, stamp, content), found, fetched.address)

    def _last_good_version(self, error: FetchError, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        message = _explain(self.location, error)
        if not _stored(self.location, seen):
            raise SourceUnavailableError(message) from None
        yield kept_or_failed(self.location, "fetch failed", message, seen)
        for path, old in seen.items():
            if path != self.location:
                yield Entry(path, old.stamp, listed=False)


def _targets(visit: _Visit) -> Iterator[tuple[str, str]]:
    """Each same-origin reference, as the path at which the linker will look and its address.

    The two differ when the file that holds the reference was reached through a redirect.
    """
    for reference in visit.outline.references:
        try:
            path = urldefrag(urljoin(visit.entry.path, reference.location)).url
            address = urljoin(visit.base, reference.location)
        except ValueError:
            continue
        if reference.location and origin_of(address) == origin_of(visit.base):
            yield path, address


def _stored(path: str, seen: Mapping[str, Seen]) -> bytes:
    return (seen[path].content() if path in seen else None) or b""


def _explain(path: str, error: FetchError) -> str:
    return f"Cannot fetch {path}: {error}."
