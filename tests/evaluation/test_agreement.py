from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from discovery.evaluation.agreement import score_agreement
from discovery.evaluation.report import Report, Section


def test_a_worked_example():
    scores = score_agreement("aaabbc", [0, 0, 1, 1, 1, 1])
    assert scores.clusters == 2
    assert scores.confusion.counts == [[2, 1, 0], [0, 2, 0], [0, 1, 0]]
    assert scores.accuracy == pytest.approx(4 / 6)
    assert scores.precision == pytest.approx((3 * 1 + 2 * 0.5) / 6)
    assert scores.f == pytest.approx((3 * 0.8 + 2 * 2 / 3) / 6)
    page = Report("t", [Section("s", [scores.figures(), scores.confusion_map()])]).html()
    assert "0.667" in page


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_those_of_a_majority_classifier(seed):
    labels, clusters = np.random.default_rng(seed).integers(0, [5, 12], (80, 2)).T
    majority = {c: Counter(sorted(labels[clusters == c])).most_common(1)[0][0] for c in clusters}
    expected = precision_recall_fscore_support(
        labels, [majority[c] for c in clusters], average="weighted", zero_division=0
    )
    scores = score_agreement(labels, clusters)
    assert (scores.precision, scores.recall, scores.f) == pytest.approx(expected[:3])


def test_a_cluster_for_each_item_fools_f_but_not_ari():
    scores = score_agreement("aabb", range(4))
    assert (scores.f, scores.ari, scores.nmi) == pytest.approx((1, 0, 2 / 3))


def test_lengths_must_match():
    with pytest.raises(ValueError, match="one cluster for each label"):
        score_agreement("ab", [0])
