"""From scored units to the order of results."""

from dataclasses import dataclass, replace

import numpy as np

from discovery.qos.attributes import Floats
from discovery.qos.classes import LOWEST_SCORES
from indexer.arrays import Mask, Rows, Scores, begins_run

GOOD_MATCH = 0.41
"""The score from which a result counts as a match, not merely as one of the nearest."""

# QoS may reorder only results that score at least this share of the best.
_AS_RELEVANT = 0.8
# An unrated service stands level with the lowest silver one: above those known to be poor.
_UNRATED_QOS = LOWEST_SCORES[2]


@dataclass(frozen=True)
class Ordered:
    """Results, best first. `positions` are those of their best units among the candidates."""

    positions: Rows
    services: Rows
    scores: Scores
    good: Mask

    def only(self, chosen: Rows) -> "Ordered":
        return Ordered(
            self.positions[chosen], self.services[chosen], self.scores[chosen], self.good[chosen]
        )


def order(owners: Rows, scores: Scores, *, by_service: bool) -> Ordered:
    """`owners` holds each candidate's service. Ties go to the earlier source and path."""
    positions = np.argsort(-scores, kind="stable")
    if by_service:
        positions = positions[first_of_each(owners[positions])]
    return Ordered(positions, owners[positions], scores[positions], scores[positions] >= GOOD_MATCH)


def blend_with_qos(ordered: Ordered, qos: Floats, weight: float) -> Ordered:
    """Blended scores stay between a floor and the best, so nothing below the floor moves up."""
    scores = ordered.scores
    if not weight or not ordered.good.any():
        return ordered
    best = float(scores[0])
    floor = max(GOOD_MATCH, _AS_RELEVANT * best)
    quality = np.nan_to_num(qos[ordered.services], nan=_UNRATED_QOS)
    blended = floor + (1 - weight) * (scores - floor) + weight * max(best - floor, 1e-6) * quality
    scores = np.where(scores >= floor, blended, scores).astype(np.float32)
    return replace(ordered, scores=scores).only(np.argsort(-scores, kind="stable"))


def first_of_each(values: Rows) -> Rows:
    """The position at which each distinct value first stands, in ascending order."""
    by_value = np.argsort(values, kind="stable")
    return np.sort(by_value[begins_run(values[by_value])])
