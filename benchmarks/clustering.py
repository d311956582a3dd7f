"""Cluster quality and cost: `auto` on three corpora, and the paper's grid on SAWSDL-TC3.

Usage: python -m benchmarks.clustering DATA_DIR [--large-index DIR] [--skip-grid] [--report FILE]

`--large-index` is an existing index of DATA_DIR/large/package/api, which is only read.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import msgspec
from sklearn.cluster import KMeans

from discovery import Catalog
from discovery.clustering.auto import Neighbourhoods
from discovery.clustering.features import service_vectors
from discovery.clustering.method import BAG_WORDS
from discovery.clustering.upkeep import derive_clusters
from discovery.clustering.xmeans import Labels
from discovery.evaluation.agreement import Agreement
from discovery.evaluation.clusters import Truth, read_labels
from indexer.store import Generation
from indexer.store.staging import staging

SEEDS = 10


class Info(msgspec.Struct):
    categories: list[str] = msgspec.field(default_factory=list, name="x-apisguru-categories")


class Description(msgspec.Struct):
    info: Info


def categories(generation: Generation) -> Truth:
    """The first category that APIs.guru gives. The index never reads them."""
    contents = (generation.original(s.root, s.source) for s in generation.services)
    found = (msgspec.json.decode(text, type=Description).info.categories for text in contents)
    return Truth({row: names[0] for row, names in enumerate(found) if names})


def needs(generation: Generation, qrels: Path) -> Truth:
    """The crawl has no classes, but services that fully meet one query belong together."""
    met: dict[str, str] = {}
    for line in qrels.read_text(encoding="utf-8").splitlines():
        query, _, *path, grade = line.split()
        if grade == "2":
            met.setdefault(" ".join(path), query)
    return Truth({r: met[s.source] for r, s in enumerate(generation.services) if s.source in met})


def print_scores(corpus: str, method: str, runs: list[Agreement]) -> None:
    def shown(name: str, spec: str) -> str:
        values = [getattr(run, name) for run in runs]
        span = f" ({min(values):{spec}} to {max(values):{spec}})" if len(runs) > 1 else ""
        return f"{fmean(values):{spec}}{span}"

    cells = [shown("clusters", ".0f"), *(shown(name, ".3f") for name in ("f", "nmi", "ari"))]
    print(f"| {corpus} | {method} | {' | '.join(cells)} |", flush=True)


def quality(name: str, catalog: Catalog, truth: Truth) -> None:
    corpus = catalog.clusters.stored().corpus
    space = Neighbourhoods(corpus.features)

    def score(labels: Labels) -> Agreement:
        """Counting all clusters, not only those with a labelled member."""
        return msgspec.structs.replace(truth.score(labels), clusters=len(set(labels)))

    runs = [score(space.cluster(seed)) for seed in range(SEEDS)]
    print_scores(name, "auto", runs[:1])
    print_scores(name, f"auto, {SEEDS} seeds", runs)
    peer = KMeans(runs[0].clusters, n_init=10, random_state=0)
    labels = peer.fit_predict(service_vectors(corpus.generation))
    print_scores(name, "k-means, given auto's count", [score(labels)])


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def cost(name: str, folder: Path) -> None:
    """What clustering adds to a build: from nothing, and when the services only have to join."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch) / "index"))
        previous = Generation.open(copy)
        with staging(copy, previous.manifest, previous) as staged:
            staged.keep_previous()
            first = msgspec.structs.replace(staged.services[0], fingerprint="edited")
            staged.services[0] = first
            update = cpu_seconds(lambda: derive_clusters(staged))
            staged.previous = None
            fresh = cpu_seconds(lambda: derive_clusters(staged))
    report = cpu_seconds(Catalog(folder).clusters.report)
    print(f"| {name} | {len(previous.services):,} | {fresh:.2f} | {update:.2f} | {report:.2f} |")


def grid(catalog: Catalog, data: Path, page: Path | None) -> None:
    vectors = {
        "word2vec": str(data / "vectors" / "word2vec-google-news-300.bin"),
        "glove": str(data / "vectors" / "glove-6B-50d.txt"),
    }
    start = time.perf_counter()
    report = catalog.clusters.evaluate(labels=data / "sawsdl-tc3" / "domains.tsv", grid=vectors)
    seconds = time.perf_counter() - start
    if page:
        report.save(page)
    assert report.data is not None
    names = [column.name for column in report.data.columns]
    rows = [dict(zip(names, row, strict=True)) for row in report.data.rows[1:]]
    print(
        f"\nThe grid: {len(rows)} combinations in {seconds:.0f} s; up to {BAG_WORDS} words a bag.\n"
    )
    print("| With affinity propagation | Clusters | F | NMI | ARI |\n|---|---:|---:|---:|---:|")
    for row in rows:
        if (method := str(row["Method"])).endswith(", ap"):
            scores = " | ".join(f"{row[name]:.3f}" for name in ("F", "NMI", "ARI"))
            print(f"| {method.removesuffix(', ap')} | {row['Clusters']} | {scores} |")


def main(data: Path, large_index: Path | None, report: Path | None, *, skip_grid: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        catalogs = {name: Catalog(Path(scratch) / name) for name in ("sawsdl-tc3", "crawl")}
        for name, catalog in catalogs.items():
            catalog.index(data / name / "services")
        if large_index:
            catalogs["large"] = Catalog(large_index)
        truths: dict[str, Callable[[Generation], Truth]] = {
            "sawsdl-tc3": lambda built: read_labels(built, data / "sawsdl-tc3" / "domains.tsv"),
            "crawl": lambda built: needs(built, data / "crawl" / "qrels.txt"),
            "large": categories,
        }
        print("| Corpus | Method | Clusters | F | NMI | ARI |\n|---|---|---:|---:|---:|---:|")
        for name, catalog in catalogs.items():
            quality(name, catalog, truths[name](catalog.snapshot.generation))
        print("\n| CPU seconds | Services | First build | One service edited | Report |")
        print("|---|---:|---:|---:|---:|")
        for name, catalog in catalogs.items():
            cost(name, catalog.folder)
        if not skip_grid:
            grid(catalogs["sawsdl-tc3"], data, report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--large-index", type=Path)
    parser.add_argument("--report", type=Path)
    parser.add_argument("--skip-grid", action="store_true")
    arguments = parser.parse_args()
    main(arguments.data, arguments.large_index, arguments.report, skip_grid=arguments.skip_grid)
