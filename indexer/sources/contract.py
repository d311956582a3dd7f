"""What a source hands to a build."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

from indexer.errors import DiscoveryError
from indexer.model import Problem, State


class SourceUnavailableError(DiscoveryError):
    """The whole source has vanished or cannot be read. What was indexed from it stays."""


class Seen(Protocol):
    """What the last build kept of a file."""

    @property
    def stamp(self) -> str: ...

    def content(self) -> bytes | None:
        """The stored bytes, if the file was a description or supported one."""


class Entry(NamedTuple):
    """One file of a source: new bytes, a refusal, or neither when it is unchanged."""

    path: str
    """Relative to the source, with forward slashes; for an address, the address."""
    stamp: str = ""
    """Differs whenever the content may have: size and times, or HTTP validators."""
    content: bytes | None = None
    refusal: State | None = None
    """`skipped` or `failed`, when the file was not read."""
    problems: tuple[Problem, ...] = ()
    """The reason for a refusal; or, on an unchanged entry, why it could not be refreshed."""
    listed: bool = True
    """False for a file offered only so that imports can find it. It is never a service."""


class Source(Protocol):
    """A folder, file, archive or address that the user named."""

    @property
    def location(self) -> str:
        """An absolute path or an address, free of credentials, that opens it again."""

    @property
    def name(self) -> str:
        """A short name that does not depend on where the source lies."""

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        """Yield every file once, leaving unread those whose stamp matches `seen`."""
