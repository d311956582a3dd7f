import tracemalloc

import networkx as nx
import numpy as np
import pytest
from sklearn import metrics

from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.fit import davies_bouldin, silhouettes
from discovery.clustering.layout import lay_out
from discovery.clustering.louvain import Graph, louvain
from discovery.clustering.naming import carry_ids
from discovery.clustering.neighbours import nearest_rows
from indexer.embeddings import unit_rows


def blobs(size, groups, spread=0.1):
    random = np.random.default_rng(0)
    truth = np.arange(size) % groups
    return unit_rows(np.eye(24)[truth] + random.normal(0, spread, (size, 24))), truth


def test_louvain_is_as_good_as_networkxs():
    peer = nx.planted_partition_graph(8, 25, 0.3, 0.03, seed=0)
    one, other = np.array(peer.edges).T
    graph = Graph(200, np.r_[one, other], np.r_[other, one], np.ones(2 * len(one)))
    labels = louvain(graph, 1, np.random.default_rng(0))
    ours = [np.flatnonzero(labels == label) for label in set(labels)]
    theirs = nx.community.louvain_communities(peer, seed=0)
    assert nx.community.modularity(peer, ours) > nx.community.modularity(peer, theirs) - 0.005


def test_neighbours_are_exact_across_blocks():
    points, _ = blobs(600, 5)
    expected = np.argsort(-(points @ points.T), axis=1)[:, 1:4]
    assert (nearest_rows(points, 3).rows == expected).all()


@pytest.mark.parametrize(("size", "groups"), [(12, 3), (60, 6), (400, 10)])
def test_auto_finds_plain_groups_without_being_told_how_many(size, groups):
    points, truth = blobs(size, groups)
    assert metrics.adjusted_rand_score(truth, Neighbourhoods(points).cluster()) == 1


def test_many_copies_of_a_service_do_not_cut_it_off():
    points, truth = blobs(60, 6)
    rows = np.r_[np.arange(60), np.zeros(40, int)]
    assert metrics.adjusted_rand_score(truth[rows], Neighbourhoods(points[rows]).cluster()) == 1


def test_auto_holds_no_matrix_of_all_pairs():
    points, _ = blobs(6000, 20)
    tracemalloc.start()
    Neighbourhoods(points).cluster()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 6000 * 4 / 3


def test_many_islands_of_near_copies_merge_into_their_topics():
    families, truth = blobs(400, 20)
    noise = np.random.default_rng(1).normal(0, 0.002, (2800, 24))
    labels = Neighbourhoods(unit_rows(np.repeat(families, 7, axis=0) + noise)).cluster()
    assert labels.max() < 40
    assert metrics.homogeneity_score(np.repeat(truth, 7), labels) > 0.98


def test_the_map_keeps_groups_together():
    points, truth = blobs(200, 8)
    positions = lay_out(Neighbourhoods(points), truth)
    assert positions.min() >= 0 and positions.max() <= 1
    assert metrics.silhouette_score(positions, truth) > 0.5


def test_scores_without_labels_equal_scikit_learns():
    points, labels = blobs(90, 4, spread=0.5)
    labels[0] = 4
    expected = metrics.silhouette_samples(points, labels, metric="cosine")
    np.testing.assert_allclose(silhouettes(points, labels).silhouettes, expected, atol=1e-5)
    assert davies_bouldin(points, labels) == pytest.approx(
        metrics.davies_bouldin_score(points, labels), rel=1e-4
    )


def test_an_id_follows_most_of_its_members():
    before = np.array([7, 7, 7, 7, 7, 3, 3, 0])
    labels = np.array([1, 1, 1, 0, 0, 2, 2, 2])
    assert carry_ids(labels, before, 9).tolist() == [7, 7, 7, 9, 9, 3, 3, 3]
