import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from discovery.clustering.bagging import align, bagged_xmeans
from discovery.clustering.xmeans import Partition, bic, xmeans

both = pytest.mark.parametrize("cluster", [xmeans, bagged_xmeans])


@both
@pytest.mark.parametrize(("groups", "dimensions"), [(1, 5), (3, 4), (7, 10), (12, 200)])
def test_the_number_of_groups_is_found(cluster, groups, dimensions):
    rows, truth = make_blobs(
        40 * groups, dimensions, centers=groups, cluster_std=0.5, random_state=1
    )
    assert adjusted_rand_score(truth, cluster(rows).labels) == 1


def test_a_grid_is_found_though_no_single_split_pays():
    grid = [(x, y) for x in range(4) for y in range(4)]
    rows, truth = make_blobs(800, centers=grid, cluster_std=0.05, random_state=0)
    assert adjusted_rand_score(truth, xmeans(rows).labels) > 0.95


def test_bic_is_the_penalised_gaussian_likelihood():
    rows, labels = make_blobs(30, 3, centers=2, random_state=0)
    centres = np.array([rows[labels == label].mean(axis=0) for label in (0, 1)])
    residuals = rows - centres[labels]
    variance = (residuals**2).sum() / (3 * (30 - 2))
    likelihood = multivariate_normal(np.zeros(3), variance).logpdf(residuals).sum() + 30 * np.log(
        0.5
    )
    parameters = 1 + 2 * 3 + 1
    assert bic(rows, np.ones(30), Partition(labels, centres)) == pytest.approx(
        likelihood - parameters / 2 * np.log(30)
    )


def test_a_weight_counts_as_copies():
    rows, _ = make_blobs(150, 6, centers=3, random_state=2)
    weights = np.arange(150) % 2 + 1
    weighted, copied = xmeans(rows, weights), xmeans(rows.repeat(weights, axis=0))
    assert np.sort(weighted.centres, axis=0) == pytest.approx(np.sort(copied.centres, axis=0))


@both
@pytest.mark.parametrize("count", [0, 1, 2, 50])
def test_identical_rows_stay_together(cluster, count):
    assert cluster(np.full((count, 3), 0.1)).labels.tolist() == [0] * count


@both
def test_the_limit_and_the_seed_hold(cluster):
    rows, _ = make_blobs(200, 8, centers=10, random_state=0)
    labels = cluster(rows, max_clusters=4, seed=5).labels
    assert set(labels) == {0, 1, 2, 3}
    assert (labels == cluster(rows, max_clusters=4, seed=5).labels).all()


@both
def test_rows_that_are_not_numbers_are_refused(cluster):
    with pytest.raises(ValueError, match="finite"):
        cluster([[0.0], [np.nan]])


def test_a_row_between_two_groups_has_the_least_confidence():
    rows, _ = make_blobs(200, centers=[[-6] * 5, [6] * 5], random_state=0)
    confidence = bagged_xmeans(np.vstack([rows, rows.mean(axis=0)]), bags=30).confidence
    assert confidence[-1] < confidence[:-1].min()


def test_clusters_are_matched_one_to_one():
    labels, reference = np.array([2, 2, 0, 0, 1]), np.array([0, 0, 1, 1, 1])
    assert align(labels, reference, np.ones(5)).tolist() == [0, 0, 1, 1, -1]
