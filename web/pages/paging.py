"""One page of a long list."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta

T = TypeVar("T")

Start = Annotated[int, Meta(ge=0, le=100_000_000)]


class Page(Generic[T]):
    """The page that holds `position`, or the last one if the list has since shrunk."""

    def __init__(self, items: Sequence[T], position: int, size: int) -> None:
        self.total, self.size = len(items), size
        self.offset = max(0, min(position, self.total - 1)) // size * size
        self.items = items[self.offset : self.offset + size]
        self.more = self.offset + size < self.total
