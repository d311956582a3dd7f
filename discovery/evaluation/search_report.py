"""The report of `discovery evaluate search`."""

import numpy as np
from scipy import stats

from discovery.evaluation.report import Column, Details, Figure, Figures, Report, Section, Table
from discovery.evaluation.search import MEASURES, Run, SearchEvaluation

_BY_KIND = ("MAP", "nDCG@10", "Recall@10", "Judged@10")
_TESTED = ("MAP", "nDCG@10", "Recall@5")


def search_report(evaluation: SearchEvaluation) -> Report:
    default = evaluation.runs["default"]
    figures = Figures(
        [
            Figure("Judged queries", len(default.scores["MAP"])),
            Figure("nDCG@10", default.mean("nDCG@10")),
            Figure("MAP", default.mean("MAP")),
            Figure(
                "Query words known",
                evaluation.known_words,
                ".0%",
                f"{evaluation.embedding} embedding",
            ),
        ]
    )
    kinds = [_by_kind(evaluation)] if len({query.kind for query in evaluation.queries}) > 1 else []
    return Report(
        "Search quality",
        [
            Section("Rankers", [figures, _overall(evaluation), _significance(evaluation), *kinds]),
            Section(
                "Queries", [_weak_marks(evaluation), Details("Each query", [_each(evaluation)])]
            ),
        ],
    )


def paired_test(first: Run, second: Run, measure: str) -> tuple[float, float | None]:
    """The mean difference over queries, and its two-sided p-value by Student's paired t-test."""
    others = second.scores[measure]
    differences = np.array(
        [score - others[query] for query, score in first.scores[measure].items()]
    )
    if np.ptp(differences) < 1e-12:
        return float(differences.mean()), None
    return float(differences.mean()), float(stats.ttest_1samp(differences, 0).pvalue)


def _overall(evaluation: SearchEvaluation) -> Table:
    return Table(
        "All queries",
        [Column("Ranker"), *(Column(measure, best="max") for measure in MEASURES)],
        [[name, *map(run.mean, MEASURES)] for name, run in evaluation.runs.items()],
        "words is BM25F alone and embedding is the cosine alone, both on the query as typed. "
        "An unjudged result counts as irrelevant, except in Judged nDCG@10.",
    )


def _significance(evaluation: SearchEvaluation) -> Table:
    default = evaluation.runs["default"]
    return Table(
        "The default against each baseline",
        [Column("Baseline"), Column("Measure"), Column("Difference", "+.3f"), Column("p", ".4f")],
        [
            [name, measure, *paired_test(default, run, measure)]
            for name, run in evaluation.runs.items()
            if run is not default
            for measure in _TESTED
        ],
        "Paired t-test over queries, two-sided, not corrected for the number of tests.",
    )


def _by_kind(evaluation: SearchEvaluation) -> Table:
    judged = evaluation.runs["default"].scores["MAP"]
    kinds: dict[str, list[str]] = {}
    for query in evaluation.queries:
        if query.id in judged:
            kinds.setdefault(query.kind, []).append(query.id)
    return Table(
        "By kind of query",
        [Column("Kind"), Column("Queries"), Column("Ranker"), *map(Column, _BY_KIND)],
        [
            [kind, len(ids), name, *(run.mean(measure, ids) for measure in _BY_KIND)]
            for kind, ids in kinds.items()
            for name, run in evaluation.runs.items()
        ],
    )


def _weak_marks(evaluation: SearchEvaluation) -> Table:
    default = evaluation.runs["default"]
    found = default.scores["Recall@10"]
    groups = {
        "No service meets it": [query for query in default.weak if query not in found],
        "Nothing relevant in the top ten": [query for query in found if not found[query]],
        "Something relevant in the top ten": [query for query in found if found[query]],
    }
    return Table(
        "Queries marked 'nothing matches well'",
        [Column("Query"), Column("Queries"), Column("Marked")],
        [
            [name, len(ids), sum(default.weak[query] for query in ids)]
            for name, ids in groups.items()
        ],
        "The mark is right in the first two rows, and wrong in the last.",
    )


def _each(evaluation: SearchEvaluation) -> Table:
    default, rows = evaluation.runs["default"], []
    for query in evaluation.queries:
        top, grades = default.rankings[query.id][:10], evaluation.judgments.get(query.id, {})
        unjudged = ", ".join(name for name in top if name not in grades)
        scores = [run.scores["nDCG@10"].get(query.id) for run in evaluation.runs.values()]
        rows.append([query.id, query.kind, query.text, *scores, default.weak[query.id], unjudged])
    names = ["Id", "Kind", "Query", *evaluation.runs, "Marked weak", "Unjudged in the top ten"]
    return Table("nDCG@10 of each query", [Column(name) for name in names], rows)
