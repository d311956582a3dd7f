import operator
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from discovery.qos.attributes import NAMES, PAPER_FIVE
from discovery.qos.classes import CLASSES
from discovery.qos.learning.drawing import tree_svg
from discovery.qos.learning.learners import LEARNERS
from discovery.qos.learning.model import Model
from discovery.qos.learning.recipe import DISTANCES, LEARNER_NAMES, Recipe
from discovery.qos.learning.rules import Rules
from discovery.qos.learning.self_training import class_distances, self_train
from discovery.qos.learning.training import train
from discovery.qos.learning.trials import Trial, accuracy_difference, run_trial, stratified_splits
from indexer.errors import DiscoveryError


def scaled(estimator):
    return make_pipeline(StandardScaler(), estimator)


ORIGINALS = {
    "id3": DecisionTreeClassifier(criterion="entropy", random_state=0),
    "random-forest": RandomForestClassifier(10, max_depth=25, max_features=1, random_state=0),
    "logistic": scaled(LogisticRegression(max_iter=1500)),
    "mlp": scaled(MLPClassifier((64, 4), alpha=1e-3, random_state=1)),
    "knn": scaled(KNeighborsClassifier()),
    "naive-bayes": GaussianNB(),
    "xgboost": XGBClassifier(
        learning_rate=0.001, max_depth=10, n_estimators=15, base_score=0.5, n_jobs=1
    ),
}


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("learner", ORIGINALS)
def test_plain_arrays_give_the_librarys_probabilities(examples, learner):
    values, classes = examples
    ours = LEARNERS[learner].fit(values[:200], classes[:200], 0).probabilities(values[200:])
    theirs = ORIGINALS[learner].fit(values[:200], classes[:200]).predict_proba(values[200:])
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_the_svm_agrees_with_the_librarys(examples):
    values, worse = examples.values, (examples.classes > 1).astype(int)
    ours = LEARNERS["svm"].fit(values[:200], worse[:200], 0).probabilities(values[200:])[:, 1]
    theirs = scaled(SVC()).fit(values[:200], worse[:200]).decision_function(values[200:])
    assert stats.spearmanr(ours, theirs).statistic > 0.999


@pytest.mark.parametrize("learner", LEARNER_NAMES)
def test_each_learner_copes_with_few_rows_and_survives_storage(examples, learner):
    values, classes = examples.values[:4].copy(), np.array([1, 3, 3, 1])
    values[0, 2], values[1, 0], values[:, 4] = np.nan, 0, 50
    model = train(values, classes, Recipe(learner=learner, eqws=True, rounds=1), examples.values)
    restored = Model.from_json(model.to_json())
    assert restored.to_json() == model.to_json()
    assert (restored.predict(examples.values) == model.predict(examples.values)).all()
    assert set(restored.predict(examples.values)) <= {1, 3}


def test_the_default_recovers_wsrf(examples):
    trial = run_trial(examples, stratified_splits(examples, 3, 0), Recipe())
    assert trial.scores["Accuracy"].mean() > 0.93


def test_self_training_never_draws_on_a_test_row(examples):
    splits, recipe = stratified_splits(examples, 1, 0), Recipe(learner="knn")
    ((seen, held),) = splits
    assert run_trial(examples, splits, recipe, examples.values[seen]).pseudo_labelled > 0
    assert run_trial(examples, splits, recipe, examples.values[held]).pseudo_labelled == 0


def test_the_default_turns_to_a_tree_for_labels_that_follow_rules(examples):
    values = examples.values
    classes = np.where(values[:, 1] < 60, 3, np.where(values[:, 4] > 70, 0, 2))
    assert train(values, classes, Recipe()).learner == "id3"


def test_derived_features_use_only_the_chosen_attributes(examples):
    model = train(*examples, Recipe(learner="logistic", attributes=PAPER_FIVE, eqws=True))
    assert model.features.names == (*PAPER_FIVE, "robustness")


def test_one_class_is_not_enough(examples):
    with pytest.raises(DiscoveryError, match="two classes"):
        train(examples.values, np.zeros_like(examples.classes), Recipe())


def test_each_row_meets_exactly_one_printed_rule(examples):
    model = train(*examples, Recipe(learner="id3"))
    rules, compare = list(Rules(model)), {"<=": operator.le, ">": operator.gt}
    for row, label in zip(examples.values[:40], examples.classes, strict=False):
        (rule,) = [
            rule
            for rule in rules
            if all(
                compare[sign](row[NAMES.index(name)], float(bound))
                for name, sign, bound in re.findall(r"(\w+) (<=|>) ([\d.]+)", rule)
            )
        ]
        assert f"THEN {CLASSES[label]}" in rule


def test_the_drawing_has_every_node_and_marks_the_path(examples):
    rules = Rules(train(*examples, Recipe(learner="decision-tree")))
    taken = rules.visited(examples.values[0])
    boxes = ElementTree.fromstring(tree_svg(rules, taken)).findall("{*}rect[@rx]")
    assert len({(box.get("x"), box.get("y")) for box in boxes}) == len(rules.tree.left)
    assert sum("taken" in box.get("class") for box in boxes) == len(taken) == 4


@pytest.mark.parametrize("distance", DISTANCES)
def test_self_training_adds_correct_labels_in_proportion(distance):
    random, seen = np.random.default_rng(1), []
    labels, hidden = np.repeat([0, 1], [20, 10]), np.repeat([0, 1], 100)
    features, pool = (random.normal(8 * y[:, None], 1, (len(y), 2)) for y in (labels, hidden))

    def fit(rows, targets):
        seen.append((rows, targets))
        return LEARNERS["knn"].fit(rows, targets, 0)

    result = self_train(fit, features, labels, pool, Recipe(distance=distance, rounds=3))
    rows, targets = seen[-1]
    assert (result.added, np.bincount(targets).tolist()) == (9, [26, 13])
    assert (targets == (rows[:, 0] > 4)).all()


def test_self_training_adds_nothing_below_the_threshold(examples):
    assert train(*examples, Recipe(learner="xgboost"), examples.values).pseudo_labelled == 0


def test_mahalanobis_distance_allows_for_correlation():
    covariance = [[1, 0.9], [0.9, 1]]
    features = np.random.default_rng(0).multivariate_normal([0, 0], covariance, 5000)
    rows = np.array([[1.0, 1], [1, -1]])
    found = class_distances(features, np.zeros(5000, int), rows, "mahalanobis")
    expected = cdist(rows, [[0, 0]], "mahalanobis", VI=np.linalg.inv(covariance))
    np.testing.assert_allclose(found, expected, rtol=0.05)


def test_the_corrected_t_test_widens_the_plain_one():
    before, after = np.random.default_rng(0).uniform(0.6, 0.9, (2, 10))
    plain = stats.ttest_rel(after, before).statistic
    expected = 2 * stats.t.sf(abs(plain) / np.sqrt(1 + 10 * 0.25), 9)
    found = accuracy_difference(Trial({"Accuracy": after}), Trial({"Accuracy": before}))
    assert found.p_value == pytest.approx(expected)
