"""An analysis as a report."""

from msgspec import structs

from discovery.evaluation.report import (
    Bar,
    BarChart,
    Block,
    Code,
    Column,
    Details,
    Figure,
    Figures,
    Paragraph,
    Report,
    Section,
    Table,
    Value,
)
from discovery.sql_log.analysis import Analysis, Group, Occurrence

_GROUPS_SHOWN, _ROWS_SHOWN = 200, 10
_SUMMARY_LENGTH = 110


def build_report(analysis: Analysis, name: str) -> Report:
    sections = [
        Section("Overview", [Figures(_overview(analysis)), *map(Paragraph, analysis.notes)]),
        Section("Antipatterns", _antipatterns(analysis.antipatterns)),
        Section("Groups", _groups(analysis.groups)),
    ]
    broken: list[list[Value]] = [[q.id, q.cluster, q.error] for q in analysis.queries if q.error]
    if broken:
        columns = [Column("Id"), Column("Group"), Column("Cause")]
        table = Table("", columns, broken[:_GROUPS_SHOWN], _more(len(broken) - _GROUPS_SHOWN))
        sections.append(Section("Not parsed", [Details(f"Queries: {len(broken):,}", [table])]))
    if scores := _scores(analysis):
        sections.append(Section("Against the labels", scores))
    return Report(f"SQL log: {name}", sections, data=_query_table(analysis))


def _overview(analysis: Analysis) -> list[Figure]:
    queries = analysis.queries
    return [
        Figure("Queries", len(queries)),
        Figure("Templates", sum(len(group.templates) for group in analysis.groups)),
        Figure("Groups", len(analysis.groups)),
        Figure("With antipatterns", sum(bool(query.antipatterns) for query in queries)),
        Figure("Not parsed", sum(bool(query.error) for query in queries)),
    ]


def _antipatterns(found: list[Occurrence]) -> list[Block]:
    if not found:
        return [Paragraph("None was found.")]
    return [BarChart("Queries affected", [Bar(o.name, o.queries) for o in found]), _evidence(found)]


def _evidence(found: list[Occurrence]) -> Table:
    columns = [Column(name) for name in ("Antipattern", "Queries", "Example id", "Evidence", "Fix")]
    return Table("Evidence and fixes", columns, [structs.astuple(each) for each in found])


def _groups(groups: list[Group]) -> list[Block]:
    blocks: list[Block] = []
    for group in groups[:_GROUPS_SHOWN]:
        inside: list[Block] = [Code(group.template)]
        if group.antipatterns:
            inside.append(_evidence(group.antipatterns))
        if len(group.templates) > 1:
            rows = [structs.astuple(count) for count in group.templates[:_ROWS_SHOWN]]
            note = _more(len(group.templates) - _ROWS_SHOWN)
            inside.append(Table("Templates", [Column("Template"), Column("Queries")], rows, note))
        start = group.template[:_SUMMARY_LENGTH] + "..." * (len(group.template) > _SUMMARY_LENGTH)
        blocks.append(Details(f"Group {group.cluster} ({group.queries:,}): {start}", inside))
    if more := _more(len(groups) - _GROUPS_SHOWN):
        blocks.append(Paragraph(more))
    return blocks


def _scores(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = []
    if analysis.agreement:
        blocks += [analysis.agreement.figures(), analysis.agreement.confusion_map()]
    if analysis.detection:
        names = (
            "Antipattern",
            "Labelled",
            "Found",
            "Accuracy",
            "False-positive rate",
            "Precision",
            "Recall",
        )
        rows = [structs.astuple(score) for score in analysis.detection]
        blocks.append(Table("Detection", [Column(name) for name in names], rows))
    return blocks


def _query_table(analysis: Analysis) -> Table:
    names = ("id", "cluster", "template", "antipatterns", "evidence", "error")
    rows: list[list[Value]] = [
        [
            query.id,
            query.cluster,
            analysis.groups[query.cluster - 1].templates[query.template].template,
            "; ".join(query.antipatterns),
            " | ".join(query.evidence),
            query.error,
        ]
        for query in analysis.queries
    ]
    return Table("Queries", [Column(name) for name in names], rows)


def _more(count: int) -> str:
    return f"And {count:,} more; --json lists them all." if count > 0 else ""
