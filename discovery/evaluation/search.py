"""Scoring rankers against relevance judgments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import ir_measures

from discovery.catalog import Catalog
from discovery.evaluation.trec import Judgments
from discovery.search.lexicon import Lexicon
from discovery.search.options import RankerName
from discovery.search.query_files import NamedQuery
from discovery.search.results import Answer, Hit
from indexer.errors import DiscoveryError
from indexer.text import surfaces

RANKERS: tuple[RankerName, ...] = ("default", "words", "embedding")
MEASURES = {
    "MAP": ir_measures.AP,
    "nDCG@10": ir_measures.nDCG @ 10,
    "Judged nDCG@10": ir_measures.nDCG(judged_only=True) @ 10,
    "Recall@5": ir_measures.R @ 5,
    "Recall@10": ir_measures.R @ 10,
    "Judged@10": ir_measures.Judged @ 10,
}
By = Literal["service", "operation"]


@dataclass(frozen=True)
class Run:
    """One ranker's results. Each dictionary goes by query id."""

    rankings: dict[str, list[str]]
    weak: dict[str, bool]
    scores: dict[str, dict[str, float]]
    """By measure first. Queries with no relevant document have no score."""

    def mean(self, measure: str, queries: Iterable[str] | None = None) -> float | None:
        scores = self.scores[measure]
        values = [
            scores[query] for query in (scores if queries is None else queries) if query in scores
        ]
        return sum(values) / len(values) if values else None


@dataclass(frozen=True)
class SearchEvaluation:
    """The default ranker beside the baselines."""

    queries: list[NamedQuery]
    judgments: Judgments
    runs: dict[str, Run]
    embedding: str
    known_words: float | None
    """The share of the queries' words that the embedding knows."""


def evaluate_queries(
    catalog: Catalog,
    queries: Sequence[NamedQuery],
    judgments: Judgments,
    *,
    by: By = "service",
    depth: int = 1000,
    rankers: Sequence[RankerName] = RANKERS,
) -> SearchEvaluation:
    def answers(ranker: RankerName) -> Iterator[Answer]:
        for query in queries:
            answer = catalog.search(query.text, by=by, limit=depth, ranker=ranker, operators=False)
            answer.query_id = query.id
            yield answer

    runs = {ranker: score_answers(answers(ranker), judgments, by) for ranker in rankers}
    return _evaluation(catalog, list(queries), judgments, runs)


def evaluate_examples(
    catalog: Catalog,
    examples: Path,
    judgments: Judgments,
    *,
    exclude_self: bool = False,
    by: By = "service",
    depth: int = 1000,
    rankers: Sequence[RankerName] = RANKERS,
) -> SearchEvaluation:
    """With `exclude_self`, an example's own file also leaves its judgments."""
    if exclude_self:
        judgments = {
            query: {name: grade for name, grade in grades.items() if Path(name).name != query}
            for query, grades in judgments.items()
        }
    runs = {
        ranker: score_answers(
            catalog.like(examples, exclude_self=exclude_self, by=by, limit=depth, ranker=ranker),
            judgments,
            by,
        )
        for ranker in rankers
    }
    queries = [NamedQuery(name, "example", "") for name in runs[rankers[0]].rankings]
    return _evaluation(catalog, queries, judgments, runs)


def score_answers(answers: Iterable[Answer], judgments: Judgments, by: By) -> Run:
    name_of = _naming({name for grades in judgments.values() for name in grades}, by)
    rankings, weak = {}, {}
    for answer in answers:
        assert answer.query_id is not None
        rankings[answer.query_id] = list(dict.fromkeys(map(name_of, answer.results)))
        weak[answer.query_id] = answer.weak or not answer.results
    return Run(rankings, weak, score_rankings(rankings, judgments))


def score_rankings(
    rankings: dict[str, list[str]], judgments: Judgments
) -> dict[str, dict[str, float]]:
    """A query that found nothing scores zero. Grades of 1 and above are relevant."""
    answerable = {
        q: judgments[q] for q in rankings if max(judgments.get(q, {}).values(), default=0) > 0
    }
    if not answerable:
        raise DiscoveryError(
            "No query has a relevant judgment. Check that the two files' ids agree."
        )
    run = {
        query: {name: -float(rank) for rank, name in enumerate(rankings[query])}
        for query in answerable
        if rankings[query]
    }
    scores = {title: dict.fromkeys(answerable, 0.0) for title in MEASURES}
    titles = {measure: title for title, measure in MEASURES.items()}
    for found in ir_measures.iter_calc(list(titles), answerable, run):
        scores[titles[found.measure]][found.query_id] = found.value
    return scores


def _naming(judged: set[str], by: By) -> Callable[[Hit], str]:
    """Call each result what the judgments call it; the first spelling is the usual one."""

    def name_of(hit: Hit) -> str:
        names = [hit.source, f"{hit.root}/{hit.source}", hit.id]
        if by == "operation":
            names = [f"{names[0]}#{hit.operation}", f"{names[1]}#{hit.operation}", hit.id]
            names.append(hit.operation or "")
        return next((name for name in names if name in judged), names[0])

    return name_of


def _evaluation(
    catalog: Catalog, queries: list[NamedQuery], judgments: Judgments, runs: dict[RankerName, Run]
) -> SearchEvaluation:
    found = {name for run in runs.values() for ranking in run.rankings.values() for name in ranking}
    if not any(name in found for grades in judgments.values() for name in grades):
        raise DiscoveryError(
            "No result is named in the judgments. Name services by their path within the source, "
            f"such as {min(found, default='banking/IbanValidator.wsdl')}."
        )
    generation = catalog.snapshot.generation
    lexicon, encoder = Lexicon(generation), generation.encoder
    known = [
        encoder.knows(word) if encoder else lexicon.term_number(word) is not None
        for query in queries
        for word in surfaces(query.text)
    ]
    share = sum(known) / len(known) if known else None
    named = {str(ranker): run for ranker, run in runs.items()}
    return SearchEvaluation(queries, judgments, named, generation.manifest.embedding.name, share)
