"""The paper's two ways of reducing the metrics. Both see only the rows that they are given."""

import numpy as np

from discovery.qos.attributes import Floats
from discovery.qos.prediction.dataset import Integers

_BINS = 3


def rotated_components(features: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues above 1 of the correlation matrix, and their loadings after varimax."""
    deviations = features.std(axis=0)
    standard = (features - features.mean(axis=0)) / np.where(deviations > 1e-12, deviations, np.inf)
    eigenvalues, vectors = np.linalg.eigh(standard.T @ standard / len(features))
    kept = max(1, int((eigenvalues > 1).sum()))
    eigenvalues, vectors = eigenvalues[::-1][:kept], vectors[:, ::-1][:, :kept]
    return eigenvalues, varimax(vectors * np.sqrt(np.maximum(eigenvalues, 0)))


def varimax(loadings: Floats) -> Floats:
    """Kaiser (1958): the rotation that makes the variance of the squared loadings largest."""
    rotated, reached = loadings, 0.0
    for _ in range(200):
        gradient = loadings.T @ (rotated**3 - rotated * (rotated**2).mean(axis=0))
        left, singular, right = np.linalg.svd(gradient)
        rotated = loadings @ left @ right
        if singular.sum() <= reached * (1 + 1e-9):
            break
        reached = singular.sum()
    return rotated


def component_weights(features: Floats) -> Floats:
    """What to multiply features by for their scores on the rotated components."""
    deviations = features.std(axis=0)
    weights = np.linalg.pinv(rotated_components(features)[1]).T
    return weights / np.where(deviations > 1e-12, deviations, np.inf)[:, None]


def reduct(features: Floats, target: Floats) -> list[int]:
    """QuickReduct (Chouchoulas and Shen, 2001) on terciles, then pruned of needless columns."""
    conditions = np.column_stack([_terciles(column) for column in features.T])
    decision = _terciles(target)

    def classes_by(columns: list[int]) -> Integers:
        classes = np.zeros(len(decision), dtype=np.intp)
        for column in columns:
            classes = np.unique(classes * _BINS + conditions[:, column], return_inverse=True)[1]
        return classes

    unused, chosen = list(range(features.shape[1])), list[int]()
    goal, reached = _certainty(classes_by(unused), decision)[0], -1
    while reached < goal:
        classes = classes_by(chosen) * _BINS
        gains = {at: _certainty(classes + conditions[:, at], decision) for at in unused}
        chosen.append(max(gains, key=gains.__getitem__))
        unused.remove(chosen[-1])
        reached = gains[chosen[-1]][0]
    for column in chosen[:-1]:
        rest = [other for other in chosen if other != column]
        if _certainty(classes_by(rest), decision)[0] == goal:
            chosen = rest
    return chosen


def _certainty(classes: Integers, decision: Integers) -> tuple[int, int]:
    """The rows in classes that have one decision; then, for ties, those in their majority."""
    counts = np.bincount(classes * _BINS + decision, minlength=(classes.max() + 1) * _BINS)
    table = counts.reshape(-1, _BINS)
    largest = table.max(axis=1)
    return int(largest[largest == table.sum(axis=1)].sum()), int(largest.sum())


def _terciles(values: Floats) -> Integers:
    """A value that many rows share, such as zero, gets a bin apart from those beyond it."""
    cuts = np.quantile(values, [1 / 3, 2 / 3])
    return np.searchsorted(cuts, values, side="right" if cuts[0] == values.max() else "left")
