"""Kernel extreme learning machines.

Huang, Zhou, Ding and Zhang, "Extreme Learning Machine for Regression and Multiclass
Classification", 2012: f(x) = k(x)'(K + I/C)^-1 y. Centring y, and the grids, are our own choices.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from discovery.qos.attributes import Floats
from discovery.qos.prediction.dataset import Integers
from discovery.qos.prediction.folds import grouped_folds, held_out

Kernel = Callable[[Floats, Floats], Floats]


def linear(left: Floats, right: Floats) -> Floats:
    return left @ right.T


def polynomial(left: Floats, right: Floats) -> Floats:
    return (left @ right.T + 1) ** 2


def rbf(left: Floats, right: Floats, *, width: float) -> Floats:
    """`width` is per feature, so that one grid suits every feature set."""
    return np.exp(-cdist(left, right, "sqeuclidean") / (width * left.shape[1]))


KERNELS: dict[str, list[Kernel]] = {
    "linear": [linear],
    "polynomial": [polynomial],
    "RBF": [partial(rbf, width=width) for width in (0.03, 0.3)],
}
"""The candidates that tuning chooses among."""
_PENALTIES = (0.01, 0.1, 1.0, 10.0, 100.0)
_TUNING_FOLDS = 3


def solve(gram: Floats, targets: Floats, cross: Floats, c: float) -> Floats:
    """Predictions for the rows of `cross`, with one column for each of `targets`."""
    mean = targets.mean(axis=0)
    factor = cho_factor(gram + np.eye(len(gram)) / c, overwrite_a=True, check_finite=False)
    return cross @ cho_solve(factor, targets - mean, check_finite=False) + mean


def tuned_predictions(
    kernel: str, features: Floats, targets: Floats, providers: Integers, unseen: Floats
) -> Floats:
    """Each target gets the width and C with the least absolute error across held-out providers."""
    splits = held_out(grouped_folds(providers, _TUNING_FOLDS))
    least = np.full(targets.shape[1], np.inf)
    best = np.empty((len(unseen), targets.shape[1]))
    for function in KERNELS[kernel]:
        gram = function(features, features)
        errors = np.zeros((len(_PENALTIES), targets.shape[1]))
        for test in splits:
            inner, cross = gram[~test][:, ~test], gram[test][:, ~test]
            for at, c in enumerate(_PENALTIES):
                errors[at] += abs(solve(inner, targets[~test], cross, c) - targets[test]).sum(
                    axis=0
                )
        cross, improved = function(unseen, features), errors.min(axis=0) < least
        for at, c in enumerate(_PENALTIES):
            if (chosen := improved & (errors.argmin(axis=0) == at)).any():
                best[:, chosen] = solve(gram, targets[:, chosen], cross, c)
        least = np.minimum(least, errors.min(axis=0))
    return best
