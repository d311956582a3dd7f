"""The report on one clustering."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from msgspec.structs import replace

from discovery.clustering.clustering import ClusterDetails, Clustering
from discovery.clustering.method import Method
from discovery.clustering.workbench import Workbench
from discovery.evaluation.clusters.grid import Cell, judge, run_grid
from discovery.evaluation.clusters.grid_section import grid_section, score_table
from discovery.evaluation.clusters.labels import Truth
from discovery.evaluation.report import (
    Block,
    Column,
    Details,
    Figure,
    Figures,
    Paragraph,
    Point,
    Report,
    ScatterMap,
    Section,
    Table,
)
from discovery.evaluation.report.blocks import Value
from indexer.build.progress import Progress
from indexer.errors import DiscoveryError

_SEEDS = 4
_NAMES_SHOWN = 10


def evaluate_clusters(
    stored: Clustering,
    method: Method | None,
    truth: Truth | None,
    grid: Mapping[str, str] | None,
    progress: Progress,
) -> Report:
    """Where `k` is needed and not given, it is the number of labels, or else of stored clusters."""
    if not stored.clusters:
        return Report("Cluster quality", [], "The index has no services.")
    bench, indexed = Workbench(stored.corpus, progress), stored.corpus.generation.manifest.embedding
    asked = method or Method()
    k = asked.k or (truth.classes if truth else len(stored.clusters))
    if grid is not None and not asked.algorithm:
        asked = replace(asked, k=None)  # It is for the grid alone.
    chosen = asked.resolved(indexed).with_k(k)
    is_stored = method is None or chosen.name == stored.method == "auto"
    clustering = stored if is_stored else bench.clustering(chosen)
    # A saved method may take minutes or a download to repeat, so it is repeated only if named.
    stability = _stability(bench, chosen) if clustering.method == chosen.name else None
    scores = judge(Cell(chosen.algorithm), stored.corpus.features, clustering.labels, truth)

    rows = [] if grid is None else run_grid(bench, replace(chosen, k=k), grid, truth, progress)
    table = score_table((clustering.method, scores), rows, labelled=bool(truth))
    sections = [
        *([_agreement(clustering, scores, truth)] if truth else []),
        _separation(clustering, scores, stability),
        *([grid_section(rows, table, labelled=bool(truth))] if rows else []),
        _map(clustering),
        _clusters(clustering, truth),
    ]
    origin = "stored" if clustering is stored else "computed"
    summary = (
        f"{len(clustering.ids):,} services in {len(clustering.clusters):,} {origin} clusters "
        f"({clustering.method})."
    )
    return Report("Cluster quality", sections, summary, table)


def _stability(bench: Workbench, method: Method) -> float | None:
    """The mean ARI between runs with different seeds. None if one of them has no result."""
    from sklearn.metrics import adjusted_rand_score

    try:
        runs = [bench.run(replace(method, seed=method.seed + n)).labels for n in range(_SEEDS)]
    except DiscoveryError:
        return None
    return fmean(adjusted_rand_score(*pair) for pair in combinations(runs, 2))


def _agreement(clustering: Clustering, scores: Cell, truth: Truth) -> Section:
    assert scores.agreement is not None
    coverage = (
        f"{len(truth.labels):,} of {len(clustering.ids):,} services have a label, and only those "
        "are scored. Each cluster is given its majority label, so more clusters raise accuracy, "
        "precision, recall and F; NMI and ARI allow for that."
    )
    if truth.unmatched:
        coverage += f" Labelled, but not in the index: {_some(truth.unmatched)}."
    blocks: list[Block] = [
        scores.agreement.figures(),
        Paragraph(coverage),
        scores.agreement.confusion_map(),
    ]
    return Section("Against the labels", blocks)


def _separation(clustering: Clustering, scores: Cell, stability: float | None) -> Section:
    repeated = f"Mean ARI of {_SEEDS} seeds" if stability is not None else "Not measured"
    misfits = int((clustering.fit.silhouettes < 0).sum())
    figures = [
        Figure(
            "Clusters", len(clustering.clusters), note=f"Largest: {clustering.clusters[0].size:,}"
        ),
        Figure("Silhouette", scores.silhouette, note="From -1 to 1; higher is better"),
        Figure("Davies-Bouldin", scores.davies_bouldin, note="Lower is better"),
        Figure("Stability", stability, note=repeated),
        Figure("Misfits", misfits, note="Nearer to another cluster"),
    ]
    blocks: list[Block] = [Figures(figures)]
    if stability is None:
        blocks.append(
            Paragraph(
                "Stability needs a method that the options name, and that converges with each seed."
            )
        )
    if clustering.unknown:
        names = _some([service.source for service in clustering.unknown])
        blocks.append(Paragraph(f"Set apart, as the method knows none of their words: {names}."))
    return Section("Without labels", blocks)


def _map(clustering: Clustering) -> Section:
    labels = {cluster.id: cluster.label for cluster in clustering.clusters}
    points = [
        Point(
            p.x, p.y, labels[p.cluster], f"{p.name}: {labels[p.cluster]}", f"#cluster-{p.cluster}"
        )
        for p in clustering.points
    ]
    note = (
        "Similar services lie together, and those of one cluster are drawn closer still, so gaps "
        "are no measure of quality. Click a service to open its cluster."
    )
    return Section("Map", [ScatterMap("Services by cluster", points, note=note)])


def _clusters(clustering: Clustering, truth: Truth | None) -> Section:
    services = clustering.corpus.generation.services
    known = {services[row].id: label for row, label in truth.labels.items()} if truth else {}
    clusters = [clustering.details(cluster.id) for cluster in clustering.clusters]
    columns = ["Cluster", "Id", "Services", "Silhouette", "Misfits", "Representative"]
    overview = Table(
        "Overview",
        [Column(name) for name in columns + ["Majority label"] * bool(known)],
        [
            [
                found.cluster.label,
                found.cluster.id,
                found.cluster.size,
                fmean(member.fit for member in found.members),
                len(found.misfits),
                found.representative.name,
                *([_majority(found, known)] if known else []),
            ]
            for found in clusters
        ],
    )
    return Section("Clusters", [overview, *(_details(found, known) for found in clusters)])


def _majority(found: ClusterDetails, known: dict[str, str]) -> str:
    tally = Counter(known[m.service.id] for m in found.members if m.service.id in known)
    return "".join(f"{name} ({n / tally.total():.0%})" for name, n in tally.most_common(1))


def _details(found: ClusterDetails, known: dict[str, str]) -> Details:
    cluster = found.cluster
    columns = [Column(name) for name in ["Service", "File", *["Label"] * bool(known), "Silhouette"]]
    rows: dict[str, list[Value]] = {
        m.service.id: [
            m.service.name,
            m.service.source,
            *[known.get(m.service.id, "")] * bool(known),
            m.fit,
        ]
        for m in found.members
    }
    blocks: list[Block] = [Paragraph(f"Terms: {', '.join(cluster.terms) or 'none'}.")]
    if misfits := [[*rows[m.service.id], m.nearer.label] for m in found.misfits if m.nearer]:
        blocks.append(Table("Misfits", [*columns, Column("Nearer to")], misfits))
    blocks.append(Table("Members", columns, list(rows.values())))
    return Details(f"{cluster.label} ({cluster.size:,})", blocks, f"cluster-{cluster.id}")


def _some(names: list[str]) -> str:
    rest = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + rest
