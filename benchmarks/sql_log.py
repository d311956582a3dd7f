"""Grouping quality on SQL logs, and how time and memory grow with a log's length."""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import sqlglot
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.sql_workload import synthetic_log
from discovery.clustering.bagging import bagged_xmeans
from discovery.clustering.xmeans import xmeans
from discovery.evaluation.agreement import score_agreement
from discovery.sql_log.analysis import analyse, template_of
from discovery.sql_log.features import features
from discovery.sql_log.grouping import Cutter, vectors
from discovery.sql_log.lexer import mask
from discovery.sql_log.reader import Entry, Log, read_log
from discovery.tables import write_csv

SHUFFLES = 5
Method = Callable[[Sequence[str], int, int], Sequence[int]]
"""Given the queries, the number of labels and a seed, returns clusters."""


def product(queries: Sequence[str], cut: Cutter | None = None) -> list[int]:
    log = Log([Entry(str(number), sql) for number, sql in enumerate(queries)])
    return [query.cluster for query in (analyse(log, cut=cut) if cut else analyse(log)).queries]


def feature_rows(queries: Sequence[str]) -> np.ndarray:
    return vectors([features(template_of(mask(sql).shape).text) for sql in queries]).toarray()


def kmeans(rows: object, count: int, seed: int) -> list[int]:
    return KMeans(count, n_init=10, random_state=seed).fit_predict(rows).tolist()


METHODS: dict[str, Method] = {
    "`sql-log`": lambda queries, _, __: product(queries),
    "The same, with other seeds": lambda queries, _, seed: product(
        queries,
        lambda rows, counts: bagged_xmeans(rows, counts, max_clusters=100, seed=seed + 1).labels,
    ),
    "The same, without bagging": lambda queries, _, seed: product(
        queries, lambda rows, counts: xmeans(rows, counts, max_clusters=100, seed=seed).labels
    ),
    "Dice linkage alone": lambda queries, _, __: product(
        queries, lambda rows, _: np.arange(len(rows))
    ),
    "Plain X-means": lambda queries, _, seed: xmeans(
        feature_rows(queries), seed=seed
    ).labels.tolist(),
    "k-means on our features, told the count": lambda queries, count, seed: kmeans(
        feature_rows(queries), count, seed
    ),
    "Stock TF-IDF k-means, told the count": lambda queries, count, seed: kmeans(
        TfidfVectorizer().fit_transform(queries), count, seed
    ),
}


def quality(pairs: list[tuple[str, str]], method: Method) -> str:
    scores = []
    for seed in range(SHUFFLES):
        labels, queries = zip(*random.Random(seed).sample(pairs, len(pairs)), strict=True)
        scores.append(score_agreement(labels, method(queries, len(set(labels)), seed)))
    nmi = [score.nmi for score in scores]
    return f"{mean(nmi):.3f} ({min(nmi):.3f}), {mean(score.clusters for score in scores):.0f}"


def measure(path: Path) -> tuple[float, float, int, float]:
    """In a process of its own: CPU seconds, added megabytes, templates and NMI."""
    before, start = getrusage(RUSAGE_SELF).ru_maxrss, time.process_time()
    analysis = analyse(read_log(path))
    seconds, added = time.process_time() - start, getrusage(RUSAGE_SELF).ru_maxrss - before
    templates = sum(len(group.templates) for group in analysis.groups)
    return seconds, added / 1024, templates, analysis.agreement.nmi if analysis.agreement else 0


def growth(queries: int, families: int) -> str:
    pairs = synthetic_log(queries, families, tables=max(10, families // 3))
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        path = Path(folder, "log.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = [(label, sql, n % 50, 1.7e9 + n / 20) for n, (label, sql) in enumerate(pairs)]
            write_csv(file, ["label", "query", "session", "timestamp"], rows)
        seconds, megabytes, templates, nmi = pool.submit(measure, path).result()
    start = time.process_time()
    for _, sql in pairs[:1000]:
        with suppress(sqlglot.errors.SqlglotError):
            sqlglot.parse_one(sql).sql()
    peer = (time.process_time() - start) * queries / 1000
    size = f"{queries:,} | {templates:,} | {nmi:.3f}"
    return f"| {size} | {seconds:.1f} | {megabytes:.0f} | {peer:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "sql-log"
    logs = {
        name: [(entry.label, entry.sql) for entry in read_log(folder / file).entries]
        for name, file in [("IIT Bombay", "bombay_queries.csv"), ("UB", "ub_queries.csv")]
    }
    # Not one of the made-up logs that the thresholds were chosen on.
    logs["Made up"] = synthetic_log(800, families=30, tables=8, seed=11)
    print(f"Mean NMI (lowest) over {SHUFFLES} shuffles, and clusters found\n")
    print(f"| Method | {' | '.join(logs)} |\n|---|{'---|' * len(logs)}")
    for name, method in METHODS.items():
        print(f"| {name} | {' | '.join(quality(pairs, method) for pairs in logs.values())} |")
    print("\n| Queries | Templates | NMI | CPU s | Added MB | sqlglot on every query, s |")
    print("|---|---|---|---|---|---|")
    for queries, families in [(10_000, 100), (100_000, 100), (100_000, 1_000)]:
        print(growth(queries, families))


if __name__ == "__main__":
    main()
