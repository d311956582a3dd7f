"""How well a clustering agrees with known labels."""

from collections.abc import Hashable, Iterable

import numpy as np
from msgspec import Struct

from discovery.evaluation.report import Block, Figure, Figures, HeatCell, HeatMap, Paragraph

_LARGEST_DRAWN = 60


class Confusion(Struct, frozen=True):
    """`counts[label][given]`: items with that label in clusters whose majority is `given`."""

    labels: list[str]
    counts: list[list[int]]


class Agreement(Struct, frozen=True):
    """Accuracy, precision, recall and F rise with the cluster count; NMI and ARI do not."""

    clusters: int
    accuracy: float
    precision: float
    recall: float
    f: float
    nmi: float
    ari: float
    confusion: Confusion

    def figures(self) -> Figures:
        return Figures(
            [
                Figure("Clusters", self.clusters, note=f"{len(self.confusion.labels):,} labels"),
                Figure("NMI", self.nmi),
                Figure("ARI", self.ari),
                Figure("Accuracy", self.accuracy),
                Figure("Precision", self.precision),
                Figure("Recall", self.recall),
                Figure("F", self.f),
            ]
        )

    def confusion_map(self) -> Block:
        labels, counts = self.confusion.labels, self.confusion.counts
        if len(labels) > _LARGEST_DRAWN:
            return Paragraph(f"A confusion matrix of {len(labels):,} labels is too large to draw.")
        return HeatMap(
            "Confusion matrix",
            labels,
            labels,
            [[HeatCell(count) for count in row] for row in counts],
            corner="Label",
            note="Rows are true labels; columns are the majority label of each item's cluster.",
        )


def score_agreement(labels: Iterable[Hashable], clusters: Iterable[Hashable]) -> Agreement:
    """Give each cluster its majority label, then score as a classifier, weighted by support.

    That is our reading of Obidallah, Raahemi and Rashideh (2022), who give no formula. A tied
    majority goes to the label that sorts first.
    """
    from sklearn import metrics

    written = [str(label) for label in labels]
    names = sorted(set(written), key=lambda name: name.zfill(20) if name.isdigit() else name)
    numbers = {name: number for number, name in enumerate(names)}
    truth = np.array([numbers[name] for name in written])
    found, members = np.unique([str(cluster) for cluster in clusters], return_inverse=True)
    if len(truth) != len(members) or not len(truth):
        raise ValueError("Scoring needs at least one item, and one cluster for each label")
    overlap = metrics.cluster.contingency_matrix(truth, members, sparse=True)
    given = np.asarray(overlap.argmax(axis=0)).ravel()[members]
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (truth, given), 1)
    right, support, claimed = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    return Agreement(
        clusters=len(found),
        accuracy=float(right.sum() / len(truth)),
        precision=float(np.average(right / np.maximum(claimed, 1), weights=support)),
        recall=float(np.average(right / support, weights=support)),
        f=float(np.average(2 * right / (support + claimed), weights=support)),
        nmi=float(metrics.normalized_mutual_info_score(truth, members)),
        ari=float(metrics.adjusted_rand_score(truth, members)),
        confusion=Confusion(names, counts.tolist()),
    )
