"""Recognise column names however they are cased, spaced or followed by a unit."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"[^\W_]+|[%/]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING = 200


class Heading(NamedTuple):
    name: str
    rank: int
    """Which of the column's spellings matched; the first is the best."""
    position: int
    unit: str


def words(text: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).casefold())


def squash(text: str) -> str:
    """`Response Time`, `response_time` and `responseTime` all give `responsetime`."""
    return "".join(words(text))


class Vocabulary:
    """The column names that a caller expects."""

    def __init__(self, columns: Mapping[str, Sequence[str]], units: Collection[str] = ()) -> None:
        self._spellings = {
            squash(spelling): (name, rank)
            for name, others in columns.items()
            for rank, spelling in enumerate((name, *others))
        }
        self._units = {"", *map(squash, units)}

    def headings(self, cells: Sequence[str]) -> list[Heading]:
        found = (self._heading(cell, position) for position, cell in enumerate(cells))
        return [heading for heading in found if heading]

    def units_in(self, cells: Sequence[str]) -> list[str] | None:
        """Each cell as a unit, if the row holds nothing else."""
        units = [squash(cell[:_LONGEST_HEADING]) for cell in cells]
        return units if any(units) and self._units.issuperset(units) else None

    def _heading(self, cell: str, position: int) -> Heading | None:
        if len(cell) > _LONGEST_HEADING:
            return None
        cell = unicodedata.normalize("NFKC", cell)
        bracketed = squash(" ".join(_BRACKETS.findall(cell)).removeprefix("in "))
        parts = words(_BRACKETS.sub(" ", cell))
        for cut in range(len(parts), 0, -1):
            known = self._spellings.get("".join(parts[:cut]))
            suffix = " ".join(parts[cut:]).removeprefix("in ").replace(" ", "")
            if known and suffix in self._units:
                return Heading(*known, position, suffix or bracketed)
        return None
