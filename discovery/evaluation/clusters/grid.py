"""Every combination in the tables of Obidallah, Raahemi and Rashideh (2022), and X-means too."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from discovery.clustering.fit import davies_bouldin, silhouettes
from discovery.clustering.method import (
    ALGORITHMS,
    PRETRAINED,
    SEMANTIC_SIMILARITIES,
    VECTOR_SIMILARITIES,
    WORD_EMBEDDINGS,
    Method,
)
from discovery.clustering.workbench import Workbench
from discovery.clustering.xmeans import Labels
from discovery.evaluation.agreement import Agreement
from discovery.evaluation.clusters.labels import Truth
from indexer.build.progress import Progress
from indexer.embeddings import Vectors
from indexer.errors import DiscoveryError

GRID_ALGORITHMS = tuple(name for name in ALGORITHMS if name != "auto")


@dataclass
class Cell:
    """One algorithm on one matrix."""

    algorithm: str
    refused: str = ""
    seconds: float | None = None
    clusters: int | None = None
    silhouette: float | None = None
    davies_bouldin: float | None = None
    agreement: Agreement | None = None


@dataclass
class GridRow:
    """One embedding and similarity, whose matrix all the algorithms share."""

    embedding: str
    similarity: str
    cells: list[Cell] = field(default_factory=list)
    seconds: float | None = None
    bag_words: float | None = None
    """The mean size of the bags, if it uses any."""
    unknown: int | None = None

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.embedding, self.similarity)))


def run_grid(
    bench: Workbench,
    base: Method,
    vectors: Mapping[str, str],
    truth: Truth | None,
    progress: Progress,
) -> list[GridRow]:
    """`base` gives k, the bags' size and the seed. What cannot run is refused with its reason."""
    methods = list(_methods(bench, base, vectors))
    rows: list[GridRow] = []
    for method in methods:
        progress("Running the grid", len(rows), len(methods))
        row = GridRow(method.embedding, method.similarity)
        try:
            _measure(bench, method, row)
        except DiscoveryError as error:
            row.cells = [Cell(name, str(error)) for name in GRID_ALGORITHMS]
        else:
            row.cells = [
                _cell(bench, replace(method, algorithm=name, k=None).with_k(base.k or 1), truth)
                for name in GRID_ALGORITHMS
            ]
        rows.append(row)
    return rows


def _methods(bench: Workbench, base: Method, vectors: Mapping[str, str]) -> Iterator[Method]:
    indexed = bench.corpus.generation.manifest.embedding
    models = {indexed.name: indexed.model, **vectors}
    embeddings = ["tfidf", *WORD_EMBEDDINGS, *({"sentence"} & models.keys())]
    pairs = [(name, s) for name in embeddings for s in (*VECTOR_SIMILARITIES, "wmd")]
    for name, similarity in [*pairs, *(("", s) for s in SEMANTIC_SIMILARITIES)]:
        yield replace(
            base,
            embedding=name,
            vectors=models.get(name, ""),
            similarity=similarity,
            algorithm="hac",
        )


def _measure(bench: Workbench, method: Method, row: GridRow) -> None:
    if reason := method.objection():
        raise DiscoveryError(reason)
    name, indexed = method.embedding, bench.corpus.generation.manifest.embedding.name
    if name in PRETRAINED and not method.vectors and name != indexed:
        raise DiscoveryError(f"No {name} vectors were named. Add --{name} NAME_OR_FILE.")
    start = time.perf_counter()
    space = bench.space(method)
    row.unknown = bench.corpus.terms.size - len(space.distances)
    row.seconds = time.perf_counter() - start
    if space.bag_sizes is not None:
        row.bag_words = float(space.bag_sizes.mean())


def _cell(bench: Workbench, method: Method, truth: Truth | None) -> Cell:
    start = time.perf_counter()
    try:
        labels = bench.run(method).labels
    except DiscoveryError as error:
        return Cell(method.algorithm, str(error))
    cell = Cell(method.algorithm, seconds=time.perf_counter() - start)
    return judge(cell, bench.corpus.features, labels, truth)


def judge(cell: Cell, features: Vectors, labels: Labels, truth: Truth | None) -> Cell:
    """Fill in the scores. Those without labels share one space, so that methods can be compared."""
    cell.clusters = int(labels.max()) + 1
    if cell.clusters > 1:
        cell.silhouette = float(silhouettes(features, labels).silhouettes.mean())
        cell.davies_bouldin = davies_bouldin(features, labels)
    cell.agreement = truth.score(labels) if truth else None
    return cell
