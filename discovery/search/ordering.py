"""From scored units to the order of results."""

from dataclasses import dataclass

import numpy as np

from discovery.qos.attributes import Floats
from discovery.qos.classes import LOWEST_SCORES
from discovery.search.arrays import Mask, Rows, Scores, run_starts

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


def order(
    owners: Rows, scores: Scores, qos: Floats, *, by_service: bool, qos_weight: float
) -> Ordered:
    """`owners` holds each candidate's service. Ties go to the earlier source and path."""
    positions = np.argsort(-scores, kind="stable")
    if by_service:
        positions = positions[first_of_each(owners[positions])]
    services, scores = owners[positions], scores[positions]
    ordered = Ordered(positions, services, scores, scores >= GOOD_MATCH)
    if not qos_weight or not len(scores) or scores[0] < GOOD_MATCH:
        return ordered
    blended = _blend(scores, np.nan_to_num(qos[services], nan=_UNRATED_QOS), qos_weight)
    return Ordered(positions, services, blended, ordered.good).only(
        np.argsort(-blended, kind="stable")
    )


def first_of_each(values: Rows) -> Rows:
    """The position at which each distinct value first stands, in ascending order."""
    by_value = np.argsort(values, kind="stable")
    return np.sort(by_value[run_starts(values[by_value])])


def _blend(scores: Scores, qos: Floats, weight: float) -> Scores:
    """Blended scores stay between the floor and the best, so nothing below the floor is passed."""
    best = float(scores[0])
    floor = max(GOOD_MATCH, _AS_RELEVANT * best)
    span = max(best - floor, 1e-6)
    blended = floor + (1 - weight) * (scores - floor) + weight * span * qos
    return np.where(scores >= floor, blended, scores).astype(np.float32)
