"""The default score, which depends on nothing but the service's own measurements.

Like WsRF it is a weighted mean of normalised attributes, cut into the same bands. The rest is this
project's own: each attribute is normalised against fixed levels, and a failing essential attribute
caps the score, because good documentation does not make up for a service that does not answer.
"""

import numpy as np
from numpy.typing import NDArray

from discovery.qos.attributes import ATTRIBUTES, NAMES, Floats
from discovery.qos.classes import CLASSES, LOWEST_SCORES, UNRATED
from discovery.qos.settings import Settings

ESSENTIAL = ("response_time", "availability", "successability", "reliability", "latency")
HEADROOM = 0.15
"""How far the score may rise above that of the weakest essential attribute."""
MOSTLY_DOWN = 50
"""Availability or successability below this is bronze, whatever the weights and levels."""

_LEVEL_SCORES = (*reversed(LOWEST_SCORES), 1.0)
_MOST_REASONS = 3


def attribute_scores(values: Floats, settings: Settings) -> Floats:
    """Linear between the levels; for times and rates, linear in the logarithm."""
    scores = np.empty_like(values)
    for column, attribute in enumerate(ATTRIBUTES):
        measured, levels = values[:, column], np.array(settings.levels_of(attribute.name))
        if attribute.unit != "%":
            measured, levels = np.log(measured + 1e-3), np.log(levels + 1e-3)
        sign = -1 if attribute.lower_is_better else 1
        scores[:, column] = np.interp(sign * measured, sign * levels, _LEVEL_SCORES)
    return scores


def reference_scores(values: Floats, settings: Settings) -> Floats:
    scores = attribute_scores(values, settings)
    mean = weighted_mean(scores, settings.weight_row())
    return np.fmin(mean, np.fmin.reduce(_ceilings(values, scores, settings), axis=1))


def weighted_mean(scores: Floats, weights: Floats) -> Floats:
    """Over each row's measured attributes; NaN if none of them has weight."""
    with np.errstate(invalid="ignore"):
        return np.nansum(scores * weights, axis=1) / (~np.isnan(scores) * weights).sum(axis=1)


def classes_of(scores: Floats) -> NDArray[np.uint8]:
    bands_missed = (scores[:, None] + 1e-9 < LOWEST_SCORES).sum(axis=1)
    return np.where(np.isnan(scores), UNRATED, bands_missed).astype(np.uint8)


def held_back_by(row: Floats, settings: Settings) -> list[str]:
    """What keeps one service out of the next class up, worst first."""
    values = row[None]
    earned = int(classes_of(reference_scores(values, settings))[0])
    if earned in (0, UNRATED):
        return []
    goal, needed = CLASSES[earned - 1], LOWEST_SCORES[earned - 1]
    scores = attribute_scores(values, settings)
    capping = _ceilings(values, scores, settings)[0] + 1e-9 < needed
    shortfall = np.nan_to_num((needed - scores[0]) * settings.weight_row())
    culprits = np.flatnonzero(capping | (shortfall > 1e-9))
    reasons = []
    for column in sorted(culprits, key=lambda c: (not capping[c], -shortfall[c]))[:_MOST_REASONS]:
        attribute = ATTRIBUTES[column]
        level = attribute.show(getattr(settings.levels_of(attribute.name), goal))
        alone = f", which alone rules out {goal}" if capping[column] else ""
        reasons.append(
            f"{attribute.label} is {attribute.show(row[column])}{alone}; "
            f"the {goal} level is {level}."
        )
    return reasons


def _ceilings(values: Floats, scores: Floats, settings: Settings) -> Floats:
    """The highest score that each value allows; NaN where it sets no limit."""
    essential = np.isin(NAMES, ESSENTIAL) & (settings.weight_row() > 0)
    down = np.isin(NAMES, ("availability", "successability")) & (values < MOSTLY_DOWN)
    return np.where(down, HEADROOM, np.where(essential, scores + HEADROOM, np.nan))
