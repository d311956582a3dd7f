"""SSL-WSC: self-training with a dynamic threshold and selection by distance.

Bonab, Tanha and Masdari, "A Semi-Supervised Learning Approach to Quality-Based Web Service
Classification", 2024. The outline is theirs; the score and the threshold's update are our own.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.covariance import ledoit_wolf

from discovery.qos.attributes import Floats
from discovery.qos.learning.predictors import Integers, Predictor, Scaling
from discovery.qos.learning.recipe import Distance, Recipe

SHARE_PER_ROUND = 0.1
THRESHOLD_STEP = 0.05


class SelfTrained(NamedTuple):
    predictor: Predictor
    added: int


def self_train(
    fit: Callable[[Floats, Integers], Predictor],
    features: Floats,
    labels: Integers,
    unlabelled: Floats,
    recipe: Recipe,
) -> SelfTrained:
    given = len(labels)
    quotas = [math.ceil(SHARE_PER_ROUND * count) for count in np.bincount(labels)]
    predictor, threshold = fit(features, labels), recipe.threshold
    for _ in range(recipe.rounds):
        if not len(unlabelled) or threshold < recipe.threshold - 1e-9:
            break
        probabilities = predictor.probabilities(unlabelled)
        guesses, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        distances = class_distances(features, labels, unlabelled, recipe.distance)
        eligible = (confidence >= threshold - 1e-9) & (distances.argmin(axis=1) == guesses)
        ranked = np.argsort(-confidence / (1 + distances.min(axis=1)), kind="stable")
        ranked = ranked[eligible[ranked]]
        chosen = np.concatenate(
            [ranked[guesses[ranked] == label][:quota] for label, quota in enumerate(quotas)]
        )
        if not len(chosen):
            threshold -= THRESHOLD_STEP
            continue
        threshold = max(recipe.threshold, float(confidence[chosen].mean()))
        features = np.vstack([features, unlabelled[chosen]])
        labels = np.concatenate([labels, guesses[chosen]])
        unlabelled = np.delete(unlabelled, chosen, axis=0)
        predictor = fit(features, labels)
    return SelfTrained(predictor, len(labels) - given)


def class_distances(features: Floats, labels: Integers, rows: Floats, kind: Distance) -> Floats:
    """From each of `rows` to each class's mean, over standardised features."""
    scaling = Scaling.of(features)
    features, rows = scaling(features), scaling(rows)
    means = np.array([features[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    if kind == "mahalanobis":
        # Shrunk, because derived features make the pooled covariance singular.
        covariance, _ = ledoit_wolf(features - means[labels], assume_centered=True)
        inverse = np.linalg.inv(covariance + 1e-9 * np.eye(len(covariance)))
        return cdist(rows, means, "mahalanobis", VI=inverse)
    return cdist(rows, means, "minkowski", p=1 if kind == "manhattan" else 3)
