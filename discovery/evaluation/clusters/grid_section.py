"""The grid as heat maps and tables."""

from operator import attrgetter

from discovery.evaluation.clusters.grid import GRID_ALGORITHMS, Cell, GridRow
from discovery.evaluation.report import Block, Column, Details, HeatCell, HeatMap, Section, Table
from discovery.evaluation.report.blocks import Value

_AGREEMENT = {
    "NMI": "nmi",
    "ARI": "ari",
    "Accuracy": "accuracy",
    "Precision": "precision",
    "Recall": "recall",
    "F": "f",
}


def grid_section(rows: list[GridRow], scores: Table, *, labelled: bool) -> Section:
    blocks: list[Block]
    if labelled:
        blocks = [
            _heat_map(
                "F",
                rows,
                "agreement.f",
                "F rises with the number of clusters, so read it beside NMI and ARI.",
            ),
            _heat_map("NMI", rows, "agreement.nmi"),
            _heat_map("ARI", rows, "agreement.ari"),
        ]
    else:
        note = "All are measured on the vectors that auto uses, which favours methods like it."
        blocks = [_heat_map("Silhouette", rows, "silhouette", note)]
    matrices = Table(
        "Matrices",
        [
            Column("Embedding and similarity"),
            Column("Seconds", ".2f"),
            Column("Mean words in a bag", ".1f"),
            Column("Services with no known word"),
        ],
        [[r.name, r.seconds, r.bag_words, r.unknown] for r in rows if r.seconds is not None],
        "Each is computed once. The first of an embedding includes loading or training it.",
    )
    return Section("The grid", [*blocks, matrices, Details("Every score", [scores])])


def score_table(chosen: tuple[str, Cell], rows: list[GridRow], *, labelled: bool) -> Table:
    """A row for the clustering that the report is about, then one for each cell of the grid."""
    measures = _AGREEMENT if labelled else {}

    def values(cell: Cell) -> list[Value]:
        agreement = [getattr(cell.agreement, name, None) for name in measures.values()]
        return [cell.clusters, *agreement, cell.silhouette, cell.davies_bouldin, cell.seconds]

    named = [chosen, *((f"{r.name}, {c.algorithm}", c) for r in rows for c in r.cells)]
    return Table(
        "Scores",
        [
            Column("Method"),
            Column("Clusters"),
            *(Column(name, best="max") for name in [*measures, "Silhouette"]),
            Column("Davies-Bouldin", best="min"),
            Column("Seconds", ".2f"),
        ],
        [[name, *values(cell)] for name, cell in named if not cell.refused],
    )


def _heat_map(title: str, rows: list[GridRow], score: str, note: str = "") -> HeatMap:
    def shown(cell: Cell) -> HeatCell:
        if cell.refused:
            return HeatCell(refused=cell.refused)
        return HeatCell(
            attrgetter(score)(cell), f"{cell.clusters:,} clusters, {cell.seconds:.1f} s"
        )

    cells = [[shown(cell) for cell in row.cells] for row in rows]
    return HeatMap(title, [row.name for row in rows], GRID_ALGORITHMS, cells, note=note)
