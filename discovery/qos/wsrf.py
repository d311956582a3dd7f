"""The Web Service Relevancy Function.

Al-Masri and Mahmoud, "QoS-based Discovery and Ranking of Web Services", 2007. It is relative to the
set: one outstanding row lowers every other, and a lone service always scores 1.
"""

import numpy as np

from discovery.qos.attributes import ATTRIBUTES, Floats
from discovery.qos.reference import weighted_mean


def wsrf_scores(values: Floats, weights: Floats) -> Floats:
    """In whole hundredths, as published. Leaving out unmeasured attributes is our own addition."""
    lower_is_better = [attribute.lower_is_better for attribute in ATTRIBUTES]
    least = np.fmin.reduce(values, axis=0, initial=np.nan)
    most = np.fmax.reduce(values, axis=0, initial=np.nan)
    relative = np.where(lower_is_better, _share(least, values), _share(values, most))
    totals = weighted_mean(relative, weights)
    return np.round(_share(totals, np.fmax.reduce(totals, initial=np.nan)), 2)


def _share(part: Floats, whole: Floats) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(part == whole, 1.0, part / whole)
