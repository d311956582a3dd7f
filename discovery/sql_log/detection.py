"""How well the antipatterns that were found agree with those that a log is labelled with."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from discovery.sql_log.catalogue import Antipattern


class Detection(Struct, frozen=True):
    """A rate is None where it has nothing to count."""

    antipattern: str
    """Or "any", for whether a query has one at all."""
    labelled: int
    found: int
    accuracy: float
    false_positive_rate: float | None
    """Of the queries labelled clean, the share that were flagged."""
    precision: float | None
    recall: float | None


def score_detection(
    expected: Sequence[frozenset[Antipattern] | bool | None],
    found: Sequence[Collection[Antipattern]],
) -> list[Detection]:
    """Overall, and then for each antipattern if every label names its own."""
    pairs = [pair for pair in zip(expected, found, strict=True) if pair[0] is not None]
    if not pairs:
        return []
    scores = [_score("any", ((bool(labels), bool(names)) for labels, names in pairs))]
    named = [(labels, names) for labels, names in pairs if isinstance(labels, frozenset)]
    if len(named) == len(pairs):
        each = (_score(a, ((a in x, a in y) for x, y in named)) for a in Antipattern)
        scores += [score for score in each if score.labelled or score.found]
    return scores


def _score(name: str, outcomes: Iterable[tuple[bool, bool]]) -> Detection:
    counts = Counter(outcomes)
    hits, misses = counts[True, True], counts[True, False]
    alarms, clean = counts[False, True], counts[False, False]
    return Detection(
        str(name),
        labelled=hits + misses,
        found=hits + alarms,
        accuracy=(hits + clean) / counts.total(),
        false_positive_rate=_share(alarms, clean),
        precision=_share(hits, alarms),
        recall=_share(hits, misses),
    )


def _share(part: int, rest: int) -> float | None:
    return part / (part + rest) if part + rest else None
