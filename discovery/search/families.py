"""Recognising copies and versions of one service."""

import re
from collections import Counter, defaultdict

import numpy as np

from indexer.store.staging import Staged
from indexer.text import surfaces

_EDITION = re.compile(r"v|\d+|version|web|beta|preview|test|sandbox|staging|dev|prod|copy|old|new")
# A version keeps most of the smaller service's operations, and may add twice as many again.
_KEPT_SHARE, _SHARE_OF_LARGER = 0.7, 0.3
# With fewer operations than this, equal names prove little, so their fields must agree too.
_TELLING_OPERATIONS = 3


def save_families(staged: Staged) -> None:
    """For each service, the row of the first service of its family."""
    signatures, starts = staged.array("unit_signatures"), staged.array("first_units").tolist()
    families = np.arange(len(staged.services), dtype=np.int32)
    sizes: dict[int, int] = {}
    holders: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    identical: dict[tuple[str, frozenset[int]], int] = {}
    for row, service in enumerate(staged.services):
        words = [word for word in surfaces(service.name) if not _EDITION.fullmatch(word)]
        name = "".join(words)
        names, wholes = map(frozenset, signatures[starts[row] : starts[row + 1]].T.tolist())
        marks = names if len(names) >= _TELLING_OPERATIONS else wholes
        if not service.operations:
            continue
        # Under another name, a service is a copy only if every operation and field is the same.
        keys = [(word, wholes) for word in words] if len(wholes) >= _TELLING_OPERATIONS else []
        shared = Counter(first for mark in marks for first in holders.get((name, mark), ()))
        relatives = [
            first
            for first, count in shared.most_common()
            if count >= _KEPT_SHARE * min(len(marks), sizes[first])
            and count >= _SHARE_OF_LARGER * max(len(marks), sizes[first])
        ] + [identical[key] for key in keys if key in identical]
        if relatives:
            families[row] = relatives[0]
        else:
            sizes[row] = len(marks)
            for mark in marks:
                holders[name, mark].append(row)
        for key in keys:
            identical.setdefault(key, int(families[row]))
    staged.save_array("families", families)
