"""A column of strings that is read from disk one at a time, with nothing to load first."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack_strings(strings: Iterable[str]) -> tuple[bytes, NDArray[np.int64]]:
    encoded = [string.encode() for string in strings]
    return b"".join(encoded), np.cumsum([0, *map(len, encoded)], dtype=np.int64)


class Strings(Sequence[str]):
    """Reads what `pack_strings` wrote."""

    def __init__(self, text: bytes | memoryview, offsets: NDArray[np.int64]) -> None:
        self._text = text
        self._offsets = offsets.data

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: Any) -> Any:
        return str(self._text[self._offsets[row] : self._offsets[row + 1]], "utf-8")

    def find(self, string: str) -> int | None:
        """The row of a string in a sorted column."""
        row = bisect_left(self, string)
        return row if row < len(self) and self[row] == string else None
