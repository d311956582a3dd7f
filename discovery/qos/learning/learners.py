"""Fit with scikit-learn or XGBoost, and keep the result as plain arrays.

Labels count from zero, best class first, and each occurs at least once. The paper's classifiers
have the settings of its Table 5 (Bonab, Tanha and Masdari, 2024). Standardising the features of
those that depend on scale is our own addition.
"""

import json
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from discovery.qos.attributes import Floats
from discovery.qos.learning.model import TimeScale
from discovery.qos.learning.predictors import (
    Boosted,
    Forest,
    Gaussians,
    Integers,
    Kernel,
    Neighbours,
    Network,
    Ordinal,
    Predictor,
    Scaling,
    Tree,
)
from indexer.errors import import_extra

Fit = Callable[[Floats, Integers, int], Predictor]
"""From features, labels and a seed."""


class Learner(NamedTuple):
    fit: Fit
    time_scale: TimeScale = "plain"


def fit_ordinal(features: Floats, labels: Integers, seed: int, *, freedom: float) -> Ordinal:
    """Each cut between classes is one yes-or-no question, and all share their weights.

    The all-threshold loss of Rennie and Srebro, "Loss functions for preference levels", 2005.
    """
    scaling, cuts = Scaling.of(features), np.arange(labels.max())
    # Large indicators leave the cuts all but unpenalised.
    indicators = 10 * np.eye(len(cuts)).repeat(len(labels), axis=0)
    questions = np.hstack([np.tile(scaling(features), (len(cuts), 1)), indicators])
    answers = (labels > cuts[:, None]).ravel()
    fitted = LogisticRegression(C=freedom, fit_intercept=False, solver="newton-cholesky")
    weights, offsets = np.split(fitted.fit(questions, answers).coef_[0], [features.shape[1]])
    return Ordinal(scaling, weights, 10 * offsets)


def fit_tree(features: Floats, labels: Integers, seed: int, **settings: Any) -> Forest:
    fitted = DecisionTreeClassifier(random_state=seed, **settings).fit(features, labels)
    return Forest([_tree(fitted.tree_)])


def fit_forest(features: Floats, labels: Integers, seed: int, **settings: Any) -> Forest:
    fitted = RandomForestClassifier(random_state=seed, **settings).fit(features, labels)
    return Forest([_tree(member.tree_) for member in fitted.estimators_])


def fit_logistic(features: Floats, labels: Integers, seed: int) -> Network:
    scaling = Scaling.of(features)
    fitted = LogisticRegression(max_iter=1500).fit(scaling(features), labels)
    return Network(scaling, [(fitted.coef_.T, fitted.intercept_)])


def fit_mlp(features: Floats, labels: Integers, seed: int) -> Network:
    scaling = Scaling.of(features)
    fitted = MLPClassifier(hidden_layer_sizes=(64, 4), alpha=1e-3, random_state=1)
    with warnings.catch_warnings():  # The paper's settings stop it after 200 passes.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted.fit(scaling(features), labels)
    return Network(scaling, list(zip(fitted.coefs_, fitted.intercepts_, strict=True)))


def fit_svm(features: Floats, labels: Integers, seed: int) -> Kernel:
    """One machine for each class; logistic regression turns their margins into probabilities."""
    scaling = Scaling.of(features)
    points = scaling(features)
    weights = np.zeros((len(points), labels.max() + 1))
    margins = np.empty_like(weights)
    for label in range(weights.shape[1]):
        machine = SVC(gamma="auto").fit(points, labels == label)
        weights[machine.support_, label] = machine.dual_coef_[0]
        margins[:, label] = machine.decision_function(points) - machine.intercept_
    support = weights.any(axis=1)
    return Kernel(scaling, points[support], weights[support], fit_logistic(margins, labels, seed))


def fit_neighbours(features: Floats, labels: Integers, seed: int) -> Neighbours:
    scaling = Scaling.of(features)
    return Neighbours(scaling, scaling(features), labels, min(5, len(labels)))


def fit_naive_bayes(features: Floats, labels: Integers, seed: int) -> Gaussians:
    fitted = GaussianNB().fit(features, labels)
    return Gaussians(fitted.theta_, np.maximum(fitted.var_, 1e-12), fitted.class_prior_)


def fit_xgboost(features: Floats, labels: Integers, seed: int, *, members: int = 1) -> Boosted:
    """The paper does not define its ensemble. Ours averages models fitted to bootstrap samples."""
    xgboost = import_extra("xgboost", extra="xgboost")
    classes, random = int(labels.max()) + 1, np.random.default_rng(seed)
    settings = {
        "objective": "multi:softprob",
        "num_class": classes,
        "learning_rate": 0.001,
        "max_depth": 10,
        "base_score": 0.5,  # Equal for every class, so that the trees alone decide.
        "seed": 42,
        "nthread": 1,
    }
    trees = []
    for _ in range(members):
        rows = random.integers(len(labels), size=len(labels)) if members > 1 else slice(None)
        examples = xgboost.DMatrix(features[rows], labels[rows], nthread=1)
        saved = json.loads(xgboost.train(settings, examples, 15).save_raw("json"))
        model = saved["learner"]["gradient_booster"]["model"]
        for tree, label in zip(model["trees"], model["tree_info"], strict=True):
            trees.append(_boosted_tree(tree, np.eye(classes)[label] / members))
    return Boosted(trees)


def _tree(fitted: Any) -> Tree:
    counts = np.round(fitted.value[:, 0] * fitted.weighted_n_node_samples[:, None])
    return Tree(
        np.maximum(fitted.feature, 0),
        fitted.threshold.copy(),
        fitted.children_left.copy(),
        fitted.children_right.copy(),
        counts,
    )


def _boosted_tree(saved: dict[str, Any], share: Floats) -> Tree:
    """XGBoost goes left below a condition, and keeps a leaf's value in the condition's place."""
    conditions = np.array(saved["split_conditions"], dtype=np.float32)
    return Tree(
        np.array(saved["split_indices"]),
        np.nextafter(conditions, np.float32(-np.inf)).astype(float),
        np.array(saved["left_children"]),
        np.array(saved["right_children"]),
        np.outer(conditions, share),
    )


LEARNERS = {
    "ordinal": Learner(partial(fit_ordinal, freedom=1_000), "reciprocal"),
    "ordinal-log": Learner(partial(fit_ordinal, freedom=3), "logarithm"),
    # Binary splits by information gain: ID3 (Quinlan, 1986) as it applies to continuous values.
    "id3": Learner(partial(fit_tree, criterion="entropy")),
    "forest": Learner(partial(fit_forest, n_estimators=60)),
    "decision-tree": Learner(partial(fit_tree, max_depth=3)),
    "svm": Learner(fit_svm),
    "logistic": Learner(fit_logistic),
    "knn": Learner(fit_neighbours),
    "naive-bayes": Learner(fit_naive_bayes),
    "random-forest": Learner(partial(fit_forest, n_estimators=10, max_depth=25, max_features=1)),
    "mlp": Learner(fit_mlp),
    "xgboost-ensemble": Learner(partial(fit_xgboost, members=5)),
    "xgboost": Learner(fit_xgboost),
}
