"""Folds that keep each provider whole, since one provider's services are near copies."""

import numpy as np
from numpy.typing import NDArray

from discovery.qos.prediction.dataset import Integers


def grouped_folds(providers: Integers, count: int, seed: int = 0) -> Integers:
    """Each row's fold. The largest provider goes first, each into the emptiest fold."""
    _, provider_of, sizes = np.unique(providers, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled, fold_of = np.zeros(count, dtype=np.intp), np.zeros(len(sizes), dtype=np.intp)
    for provider in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[provider] = filled.argmin()
        filled[fold_of[provider]] += sizes[provider]
    return fold_of[provider_of]


def held_out(folds: Integers) -> list[NDArray[np.bool_]]:
    return [folds == fold for fold in np.unique(folds)]
