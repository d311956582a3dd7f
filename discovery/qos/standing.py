"""Where a QoS value stands among those of the catalogue."""

from typing import NamedTuple

import numpy as np

from discovery.qos.attributes import ATTRIBUTES, NAMES
from discovery.qos.ratings import Rating, Ratings

_FEWEST_TO_COMPARE = 2


class Standing(NamedTuple):
    beats: float
    """The share of measured services whose value is worse."""
    median: str
    measured: int


def standings(rating: Rating, catalogue: Ratings) -> dict[str, Standing]:
    """By attribute, for those that enough services are measured on."""
    found = {}
    for rated in rating.values:
        column = NAMES.index(rated.attribute)
        attribute, values = ATTRIBUTES[column], catalogue.values[:, column]
        values = values[~np.isnan(values)]
        if len(values) >= _FEWEST_TO_COMPARE:
            worse = values > rated.value if attribute.lower_is_better else values < rated.value
            median = attribute.show(float(np.median(values)))
            found[rated.attribute] = Standing(float(worse.mean()), median, len(values))
    return found
