"""Judging clusters, against labels or without them, alone or beside the paper's grid."""

from discovery.evaluation.clusters.labels import Truth, read_labels
from discovery.evaluation.clusters.reporting import evaluate_clusters

__all__ = ["Truth", "evaluate_clusters", "read_labels"]
