import numpy as np
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge

from discovery.qos.prediction import elm
from discovery.qos.prediction.dataset import TARGETS, Dataset
from discovery.qos.prediction.folds import grouped_folds
from discovery.qos.prediction.learners import BASELINE, LEARNERS
from discovery.qos.prediction.predictor import with_intervals
from discovery.qos.prediction.selection import reduct, rotated_components, varimax
from discovery.qos.prediction.validation import Trial, cross_validate, errors_of, predictions
from discovery.quality.providers import provider_groups, provider_of
from indexer.store import ServiceRecord

BY_NAME = {learner.name: learner for learner in LEARNERS}
PERCENTAGE = [target.name for target in TARGETS].index("compliance")


@pytest.fixture
def random():
    return np.random.default_rng(0)


def dataset(features, target, providers):
    targets = np.full((len(target), len(TARGETS)), np.nan)
    targets[:, PERCENTAGE] = target
    return Dataset(features, targets, providers)


@pytest.mark.parametrize(
    ("kernel", "reference"),
    [
        (elm.linear, {"kernel": "linear"}),
        (elm.polynomial, {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
        (lambda a, b: elm.rbf(a, b, width=0.5), {"kernel": "rbf", "gamma": 1 / (0.5 * 4)}),
    ],
)
def test_a_kernel_elm_is_kernel_ridge_regression(random, kernel, reference):
    known, targets, unseen = random.random((30, 4)), random.random((30, 2)), random.random((5, 4))
    mean = targets.mean(axis=0)
    expected = KernelRidge(alpha=1 / 20, **reference).fit(known, targets - mean).predict(unseen)
    found = elm.solve(kernel(known, known), targets, kernel(unseen, known), 20)
    assert found == pytest.approx(expected + mean)


def test_tuning_is_for_each_target_alone(random):
    known, unseen = random.random((90, 2)), random.random((20, 2))
    targets = np.column_stack([known[:, 0] * known[:, 1], random.normal(size=90)])
    both = elm.tuned_predictions("polynomial", known, targets, np.arange(90), unseen)
    assert both[:, 0] == pytest.approx(unseen[:, 0] * unseen[:, 1], abs=0.02)
    assert both[:, 1].std() < 0.2


def test_components_are_those_of_pca_rotated(random):
    features = np.repeat(random.normal(size=(200, 3)), 3, axis=1) + random.normal(0, 0.3, (200, 9))
    eigenvalues, loadings = rotated_components(np.column_stack([features, np.ones(200)]))
    reference = PCA(3).fit((features - features.mean(axis=0)) / features.std(axis=0, ddof=1))
    assert eigenvalues == pytest.approx(reference.explained_variance_)
    strong = sorted(tuple(np.flatnonzero(abs(column) > 0.9)) for column in loadings.T)
    assert strong == [(0, 1, 2), (3, 4, 5), (6, 7, 8)]


def test_no_angle_beats_varimax(random):
    loadings = random.normal(size=(8, 2))
    turns = [[[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in np.linspace(0, 2, 2000)]
    best = max(((loadings @ turn) ** 2).var(axis=0).sum() for turn in turns)
    assert (varimax(loadings) ** 2).var(axis=0).sum() == pytest.approx(best, rel=1e-4)


def test_a_reduct_keeps_only_what_decides_the_target(random):
    features = random.permuted(np.tile([0.0, 1.0], (6, 100)), axis=1).T
    assert sorted(reduct(features, features[:, 1] * features[:, 4])) == [1, 4]


def test_a_value_that_most_rows_share_does_not_swallow_the_rest(random):
    rare = (np.arange(100) < 10).astype(float)
    features = np.column_stack([random.random(100), rare, 1 - rare])
    assert reduct(features[:, :2], rare) == reduct(features[:, ::2], 1 - rare) == [1]


def test_errors_agree_with_scikit_learn(random):
    actual, predicted = random.random((2, 40)) + 1
    assert errors_of(actual, predicted) == pytest.approx(
        (
            metrics.mean_absolute_error(actual, predicted),
            metrics.mean_absolute_percentage_error(actual, predicted),
            metrics.root_mean_squared_error(actual, predicted),
            np.corrcoef(actual, predicted)[0, 1],
        )
    )
    assert errors_of(np.array([0.0, 2.0]), np.array([1.0, 3.0])).mmre == 0.5


def test_folds_keep_providers_whole_and_are_even(random):
    providers = random.integers(0, 60, 300)
    folds = grouped_folds(providers, 10)
    assert len(set(zip(providers, folds, strict=True))) == len(set(providers))
    assert np.ptp(np.bincount(folds, minlength=10)) <= 3


def test_near_copies_cannot_leak_between_folds(random):
    providers = np.repeat(np.arange(30), 4)
    features, target = random.random((30, 37))[providers], 100 * random.random(30)[providers]

    def wins(groups):
        learners = [BASELINE, BY_NAME["RBF/AM"]]
        (trial,) = cross_validate(
            dataset(features, target, groups), [PERCENTAGE], learners=learners
        )
        return trial.beats_baseline(learners[1])

    assert wins(np.arange(120))
    assert not wins(providers)


def test_a_constant_does_not_win_by_the_medians_bad_luck():
    actual, folds = np.tile([80.0, 100.0], 50), np.arange(100) % 10
    unlucky, learner = 180 - actual, BY_NAME["linear/AM"]
    guesses = {BASELINE: unlucky, learner: 90 + folds / 10}
    trial = Trial(TARGETS[PERCENTAGE], actual, folds, guesses)
    assert trial.ratio(learner) < 0.6
    assert not trial.beats_baseline(learner)


def test_no_learner_is_swayed_by_other_unseen_rows(random):
    features, unseen = random.random((40, 40)), random.random((2, 40))
    data = dataset(features, 100 * features[:, 0], np.arange(40))
    alone = predictions(data, [PERCENTAGE], unseen[:1], LEARNERS)
    beside_a_giant = predictions(data, [PERCENTAGE], unseen * [[1], [1e9]], LEARNERS)
    for learner in LEARNERS:
        assert beside_a_giant[learner][0] == pytest.approx(alone[learner][0])
        assert 0 <= beside_a_giant[learner][1] <= 100


def test_intervals_hold_about_four_in_five_new_services(random):
    features = random.random((1200, 37))
    target = 30 + 40 * features[:, 0] + random.normal(0, 4, 1200)
    data, learner = dataset(features[:200], target[:200], np.arange(200)), BY_NAME["linear/BMS"]
    (trial,) = cross_validate(data, [PERCENTAGE], learners=[learner])
    guesses = predictions(data, [PERCENTAGE], features[200:], [learner])[learner][:, 0]
    _, low, high = with_intervals(trial, learner, guesses).T
    assert ((low <= target[200:]) & (target[200:] <= high)).mean() == pytest.approx(0.8, abs=0.06)


def at(address):
    return ServiceRecord(address, "root", "file", "name", "wsdl11", addresses=(address,))


@pytest.mark.parametrize(
    ("address", "provider"),
    [
        ("https://WS.Acme.test:8443/a.asmx", "acme.test"),
        ("http://soap.acme.co.uk/Orders.svc/basic", "acme.co.uk"),
        ("http://gateway.test/eu.acme.test/0.1/Orders", "acme.test"),
        ("http://api.acme.example.org/v1.0/x", "acme.example.org"),
        ("http://192.0.2.7/x", "192.0.2.7"),
        ("http://[broken/x", ""),
        ("/v2", ""),
    ],
)
def test_provider_of_an_address(address, provider):
    assert provider_of(at(address)) == provider


def test_a_copy_on_another_host_joins_the_two_providers():
    hosts = ["a.one.test", "b.one.test", "two.test", "x.two.test", "three.test"]
    groups = provider_groups([at(f"http://{host}/") for host in hosts], [0, 1, 1, 3, 4])
    assert len(set(groups[:4])) == 1
    assert groups[4] != groups[0]
