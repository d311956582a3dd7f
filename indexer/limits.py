"""The most that indexing accepts. Each default lies well above the largest real input seen."""

from msgspec import Struct

MEGABYTE = 1_000_000


class Limits(Struct, frozen=True, kw_only=True):
    """`discovery index` sets each with an option of the same name, such as `--max-file-mb`."""

    max_file_mb: int = 100
    """One file, archive member or response."""

    max_archive_mb: int = 8_000
    """Everything that one archive expands to."""

    max_nesting: int = 200
    """Levels of elements, objects or arrays within one file."""

    max_fields: int = 100_000
    """Fields declared directly by one message or type."""

    timeout_seconds: int = 30
    """The whole of one request for an address."""
