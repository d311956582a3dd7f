"""Recognising copies and versions of one service."""

import re
from collections import Counter, defaultdict

import numpy as np

from indexer.store.staging import Staged
from indexer.text import surfaces

_EDITION = re.compile(r"v|\d+|version|web|beta|preview|test|sandbox|staging|dev|prod|copy|old|new")
# A version keeps most of the smaller service's operations, and may add twice as many again.
_KEPT_SHARE, _SHARE_OF_LARGER = 0.7, 0.3
# One operation name in common proves little, and without the same service name nor do two.
_NAMES_IN_COMMON, _OPERATIONS_OF_A_RENAMED_COPY = 2, 3


class _Founders:
    """The first service of each family, by its name and a set of marks of its operations."""

    def __init__(self, least_in_common: int) -> None:
        self._least = least_in_common
        self._sizes: dict[int, int] = {}
        self._holders: defaultdict[tuple[str, int], list[int]] = defaultdict(list)

    def add(self, row: int, name: str, marks: frozenset[int]) -> None:
        self._sizes[row] = len(marks)
        for mark in marks:
            self._holders[name, mark].append(row)

    def like(self, name: str, marks: frozenset[int]) -> list[int]:
        shared = Counter(row for mark in marks for row in self._holders.get((name, mark), ()))
        return [
            row
            for row, count in shared.most_common()
            if count >= self._least
            and (count > 1 or len(marks) + self._sizes[row] <= 3)
            and count >= _KEPT_SHARE * min(len(marks), self._sizes[row])
            and count >= _SHARE_OF_LARGER * max(len(marks), self._sizes[row])
        ]


def save_families(staged: Staged) -> None:
    """For each service, the row of the first service of its family."""
    signatures, starts = staged.array("unit_signatures"), staged.array("first_units").tolist()
    families = np.arange(len(staged.services), dtype=np.int32)
    by_names, by_fields = _Founders(_NAMES_IN_COMMON), _Founders(1)
    identical: dict[tuple[str, frozenset[int]], int] = {}
    for row, service in enumerate(staged.services):
        if not service.operations:
            continue
        words = [word for word in surfaces(service.name) if not _EDITION.fullmatch(word)]
        name = "".join(words)
        names, with_fields = map(frozenset, signatures[starts[row] : starts[row + 1]].T.tolist())
        # A renamed copy shares a word of the name, and every operation and field.
        keys = [(w, with_fields) for w in words if len(names) >= _OPERATIONS_OF_A_RENAMED_COPY]
        renamed = [identical[key] for key in keys if key in identical]
        if relatives := by_fields.like(name, with_fields) or by_names.like(name, names) or renamed:
            families[row] = relatives[0]
        else:
            by_names.add(row, name, names)
            by_fields.add(row, name, with_fields)
        for key in keys:
            identical.setdefault(key, int(families[row]))
    staged.save_array("families", families)
