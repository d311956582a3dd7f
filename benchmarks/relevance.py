"""Search quality on four collections, with baselines, an ablation and the other embeddings.

python -m benchmarks.relevance DATA_DIR [--work DIR] [--ablation] [--embeddings]
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

from discovery import Catalog
from discovery.evaluation.search import (
    RANKERS,
    Run,
    SearchEvaluation,
    evaluate_examples,
    evaluate_queries,
    score_rankings,
)
from discovery.evaluation.search_report import paired_test
from discovery.evaluation.trec import read_judgments
from discovery.search.options import RankerName
from discovery.search.query_files import NamedQuery, read_queries
from discovery.search.ranking import Recipe

HEADINGS = [
    "crawl nDCG@10",
    "sawsdl-tc3 sentences MAP",
    "by example MAP",
    "socbench-d recall@5",
    "crawl rare words P@1",
]
ABLATIONS = {
    "operation vector": Recipe(meaning=1e-6),
    "service vector": Recipe(service=0),
    "BM25": Recipe(bm25=0),
    "word coverage": Recipe(coverage=0),
    "rare words": Recipe(rare_words=0),
    "joining neighbouring words": Recipe(joined_words=False),
    "direction": Recipe(direction=0),
    "exact names": Recipe(exact_names=False),
    "spelling repair": Recipe(spelling=False),
    "dropping small talk": Recipe(gist=False),
    "splitting into tasks": Recipe(tasks=False),
    "name coverage": Recipe(name_coverage=0),
}
VECTOR_FILES = {"word2vec": "word2vec-google-news-300.bin", "glove": "glove-6B-50d.txt"}


class Collections:
    """The three data sets, indexed with one embedding."""

    def __init__(self, data: Path, work: Path, embedding: str = "sentence") -> None:
        model = data / "vectors" / VECTOR_FILES[embedding] if embedding in VECTOR_FILES else None

        def indexed(source: Path) -> Catalog:
            catalog = Catalog(work / embedding / source.relative_to(data))
            catalog.index(source, embedding=embedding, model=model, rebuild=True)
            return catalog

        self.data = data
        self.crawl = indexed(data / "crawl" / "services")
        self.tc3 = indexed(data / "sawsdl-tc3" / "services")
        folders = sorted(path.parent for path in data.glob("socbench-d/*/*/queries.json"))
        self.socbench = {folder: indexed(folder) for folder in folders}

    def use(self, recipe: Recipe) -> None:
        for catalog in (self.crawl, self.tc3, *self.socbench.values()):
            catalog.snapshot.engine.recipes["default"] = recipe

    def typed(self, rankers: tuple[RankerName, ...], depth: int = 10) -> SearchEvaluation:
        folder = self.data / "crawl"
        queries, judgments = (
            read_queries(folder / "queries.tsv"),
            read_judgments(folder / "qrels.txt"),
        )
        return evaluate_queries(self.crawl, queries, judgments, depth=depth, rankers=rankers)

    def examples(self, ranker: RankerName, *, exclude_self: bool = False) -> Run:
        folder = self.data / "sawsdl-tc3"
        judgments = read_judgments(folder / "qrels.txt")
        return evaluate_examples(
            self.tc3, folder / "examples", judgments, exclude_self=exclude_self, rankers=[ranker]
        ).runs[ranker]

    def scores(self, ranker: RankerName = "default") -> list[float | None]:
        folder = self.data / "sawsdl-tc3"
        queries, judgments = (
            read_queries(folder / "queries.tsv"),
            read_judgments(folder / "qrels.txt"),
        )
        sentences = evaluate_queries(self.tc3, queries, judgments, rankers=[ranker])
        return [
            self.typed((ranker,), depth=12).runs[ranker].mean("nDCG@10"),
            sentences.runs[ranker].mean("MAP"),
            self.examples(ranker).mean("MAP"),
            mean(self._recalls(ranker)),
            self._rare_word_precision(ranker),
        ]

    def _rare_word_precision(self, ranker: RankerName) -> float:
        """Type a word that only one file has, and expect that file first."""
        generation = self.crawl.snapshot.generation
        files: defaultdict[str, set[str]] = defaultdict(set)
        spellings = {}
        for row, service in enumerate(generation.services):
            profile = generation.profile(row)
            spellings.update(zip(profile.terms, profile.words, strict=True))
            for term in profile.terms:
                files[term].add(service.source)
        rare = sorted(t for t, found in files.items() if len(found) == 1 and t[3:] and t.isalpha())
        return mean(
            any(hit.source in files[term] for hit in answer.results)
            for term in random.Random(0).sample(rare, 200)
            for answer in [self.crawl.search(spellings[term], limit=1, ranker=ranker)]
        )

    def _recalls(self, ranker: RankerName) -> list[float]:
        recalls = []
        for folder, catalog in self.socbench.items():
            for request in json.loads((folder / "queries.json").read_bytes())["queries"]:
                answer = catalog.search(
                    request["query"], by="operation", limit=5, operators=False, ranker=ranker
                )
                wanted = set(request["endpoints"])
                recalls.append(
                    len(wanted & {hit.operation for hit in answer.results}) / len(wanted)
                )
        return recalls


def print_table(title: str, headings: list[str], rows: dict[str, list[float | None]]) -> None:
    print(f"\n| {title} | {' | '.join(headings)} |\n|---|{'---|' * len(headings)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.3f}' for value in values)} |", flush=True)


def print_crawl_details(collections: Collections) -> None:
    evaluation = collections.typed(RANKERS, depth=200)
    default, runs = evaluation.runs["default"], dict(evaluation.runs)
    for path in sorted((collections.data / "crawl" / "baselines").glob("*.run")):
        rankings: dict[str, list[str]] = {query.id: [] for query in evaluation.queries}
        for query, _, document, *_ in map(str.split, path.read_text().splitlines()):
            rankings[query].append(document)
        scores = score_rankings(rankings, evaluation.judgments)
        runs[f"stock {path.stem}"] = replace(default, scores=scores)
    measures = ["nDCG@10", "Judged nDCG@10", "Judged@10"]
    rows = {
        name: [*map(run.mean, measures), paired_test(default, run, "nDCG@10")[1] or 1]
        for name, run in runs.items()
    }
    print_table("crawl", [*measures, "p against default"], rows)

    kinds: defaultdict[str, list[NamedQuery]] = defaultdict(list)
    for query in evaluation.queries:
        kinds[query.kind].append(query)
    print("\n| Kind | Queries | nDCG@10 | Marked weak |\n|---|---|---|---|")
    for kind, queries in kinds.items():
        score = default.mean("nDCG@10", [query.id for query in queries])
        weak = sum(default.weak[query.id] for query in queries)
        print(f"| {kind} | {len(queries)} | {'' if score is None else f'{score:.3f}'} | {weak} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="Keep the indexes here, to reuse their vectors.")
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--embeddings", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        collections = Collections(arguments.data, work)
        print_table("Ranker", HEADINGS, {ranker: collections.scores(ranker) for ranker in RANKERS})
        without = collections.examples("default", exclude_self=True).mean("MAP")
        print(f"\nBy example, without the own match: MAP {without:.3f}")
        print_crawl_details(collections)
        if arguments.ablation:
            rows = {}
            for part, recipe in ABLATIONS.items():
                collections.use(recipe)
                rows[part] = collections.scores()
            print_table("Without", HEADINGS, rows)
            collections.use(Recipe())
        if arguments.embeddings:
            rows = {}
            for name in ("sentence", "tfidf", "word2vec", "glove", "skipgram"):
                other = (
                    collections if name == "sentence" else Collections(arguments.data, work, name)
                )
                alone = other.typed(("embedding",), depth=12)
                rows[name] = [
                    *other.scores(),
                    alone.runs["embedding"].mean("nDCG@10"),
                    alone.known_words,
                ]
            print_table("Embedding", [*HEADINGS, "crawl, cosine alone", "Words known"], rows)


if __name__ == "__main__":
    main()
