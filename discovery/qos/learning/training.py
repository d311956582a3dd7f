"""From labelled measurements to a model."""

from itertools import compress

import numpy as np
from msgspec import structs

from discovery.qos.attributes import NAMES, Floats, find_attribute, measured_names
from discovery.qos.eqws import DERIVED, derived_values
from discovery.qos.learning.learners import LEARNERS
from discovery.qos.learning.model import Features, Model
from discovery.qos.learning.predictors import Integers, Predictor
from discovery.qos.learning.recipe import AUTO_CANDIDATES, Recipe
from discovery.qos.learning.self_training import self_train
from indexer.errors import DiscoveryError

FOLDS = 5
_ROWS_FOR_CHOOSING = 5_000


def train(
    values: Floats, classes: Integers, recipe: Recipe, unlabelled: Floats | None = None
) -> Model:
    """`classes` are positions in `CLASSES`. Given unlabelled rows, it self-trains."""
    if len(np.unique(classes)) < 2:
        raise DiscoveryError("Learning needs rows of at least two classes. Label more rows.")
    names = _feature_names(values, recipe)
    if recipe.learner == "auto":
        recipe = structs.replace(recipe, learner=_best_learner(values, classes, names, recipe))
    return _fit(values, classes, names, recipe, unlabelled)


def _fit(
    values: Floats,
    classes: Integers,
    names: tuple[str, ...],
    recipe: Recipe,
    unlabelled: Floats | None = None,
) -> Model:
    learner = LEARNERS[recipe.learner]
    known = [column[~np.isnan(column)] for column in values.T]
    typical = np.array([np.median(column) if len(column) else 0.0 for column in known])
    shortest = np.array([min(column[column > 0], default=1) / 2 for column in known])
    features = Features(names, typical, shortest, learner.time_scale)
    present, labels = np.unique(classes, return_inverse=True)

    def fit(inputs: Floats, targets: Integers) -> Predictor:
        return learner.fit(inputs, targets, recipe.seed)

    pool = values[:0] if unlabelled is None else unlabelled[features.suffice(unlabelled)]
    predictor, added = self_train(fit, features(values), labels, features(pool), recipe)
    return Model(recipe.learner, features, present, predictor, len(values), added)


def _feature_names(values: Floats, recipe: Recipe) -> tuple[str, ...]:
    measured = measured_names(values)
    used = {find_attribute(name).name for name in recipe.attributes or measured}
    if lacking := sorted(used.difference(measured)):
        raise DiscoveryError(
            f"No labelled row measures {', '.join(lacking)}. Choose others with --attributes."
        )
    if recipe.eqws:
        (derived,) = derived_values(np.array([[1 if name in used else np.nan for name in NAMES]]))
        used.update(compress(DERIVED, np.isfinite(derived)))
    return tuple(name for name in (*NAMES, *DERIVED) if name in used)


def _best_learner(values: Floats, classes: Integers, names: tuple[str, ...], recipe: Recipe) -> str:
    """The candidate that cross-validates best on the training rows; the simplest on a tie."""
    sample = np.random.default_rng(recipe.seed).permutation(len(values))[:_ROWS_FOR_CHOOSING]
    # Dealing the rows out in order of class stratifies the folds, however rare a class is.
    sample = sample[np.argsort(classes[sample], kind="stable")]
    folds = [
        (np.delete(sample, slice(fold, None, FOLDS)), sample[fold::FOLDS]) for fold in range(FOLDS)
    ]
    folds = [(seen, held) for seen, held in folds if len(held) and len({*classes[seen]}) > 1]
    best, fewest = AUTO_CANDIDATES[0], len(sample) + 1
    for learner in AUTO_CANDIDATES:
        mistakes, candidate = 0, structs.replace(recipe, learner=learner)
        for seen, held in folds:
            model = _fit(values[seen], classes[seen], names, candidate)
            mistakes += int((model.predict(values[held]) != classes[held]).sum())
            if mistakes >= fewest:
                break
        else:
            best, fewest = learner, mistakes
    return best
