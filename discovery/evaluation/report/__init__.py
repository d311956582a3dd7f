"""Reports: one description, saved as HTML, JSON or CSV, or printed to a terminal.

report = Report("Search quality", [
    Section("Results", [
        Figures([Figure("Queries", 50), Figure("nDCG@10", 0.631, note="BM25: 0.483")]),
        Table(
            "Rankers",
            [Column("Ranker"), Column("nDCG@10", best="max"), Column("ms", format=".1f")],
            [["BM25", 0.483, 0.6], ["Hybrid", 0.631, 3.2]],
        ),
        Details("Each query", [Paragraph("Any blocks may be folded away here.")]),
    ]),
])
report.print()
report.save(Path("search.html"))
"""

from discovery.evaluation.report.blocks import (
    Bar,
    BarChart,
    Block,
    Code,
    Column,
    Details,
    Figure,
    Figures,
    HeatCell,
    HeatMap,
    Paragraph,
    Point,
    ScatterMap,
    Section,
    Table,
    Value,
)
from discovery.evaluation.report.document import Report, check_report_path
from discovery.evaluation.report.page import render_sections, style_sheet

__all__ = [
    "Bar",
    "BarChart",
    "Block",
    "Code",
    "Column",
    "Details",
    "Figure",
    "Figures",
    "HeatCell",
    "HeatMap",
    "Paragraph",
    "Point",
    "Report",
    "ScatterMap",
    "Section",
    "Table",
    "Value",
    "check_report_path",
    "render_sections",
    "style_sheet",
]
