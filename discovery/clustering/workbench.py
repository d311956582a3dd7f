"""Running any method on one generation."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from discovery.clustering.algorithms import BY_NAME
from discovery.clustering.clustering import Clustering
from discovery.clustering.corpus import ServiceCorpus
from discovery.clustering.louvain import renumbered
from discovery.clustering.method import NEEDING_K, WORD_EMBEDDINGS, Method
from discovery.clustering.naming import carry_ids, describe
from discovery.clustering.space import Space
from discovery.clustering.stored import read_history, service_clusters
from discovery.clustering.xmeans import Labels
from discovery.similarity import vectors, wordnet
from discovery.similarity.bags import Bags, Matrix, best_match_distances
from discovery.similarity.google_distance import ngd_similarities
from discovery.similarity.word_movers import word_movers_distances
from discovery.similarity.wordnet_data import open_wordnet
from indexer.build.progress import Progress, silent
from indexer.embeddings import Vectors, unit_rows
from indexer.errors import DiscoveryError
from indexer.store import EmbeddingChoice

_BETWEEN_VECTORS = {
    "cosine": vectors.cosine_distances,
    "euclidean": vectors.euclidean_distances,
    "minkowski": vectors.minkowski_distances,
}
_IN_WORDNET = {"path": wordnet.path_similarities, "wup": wordnet.wu_palmer_similarities}


class Outcome(NamedTuple):
    labels: Labels
    """For every service, from 0, with no gaps."""
    unknown: Labels
    """The rows of the services with no known word. They have the last label to themselves."""


class Workbench:
    """It keeps the last space, so algorithms that follow one another share one matrix."""

    def __init__(self, corpus: ServiceCorpus, progress: Progress = silent) -> None:
        self.corpus = corpus
        self._progress = progress
        self._last: tuple[object, Space] | None = None

    def clustering(self, method: Method) -> Clustering:
        """What `run` finds, with names. Clusters take the ids of the stored ones they replace."""
        corpus, (labels, unknown) = self.corpus, self.run(method)
        generation = corpus.generation
        ids = carry_ids(labels, service_clusters(generation), read_history(generation).next_id)
        clusters = describe(ids, generation.services, corpus.terms, corpus.features)
        set_apart = [generation.services[row] for row in unknown]
        return Clustering(corpus, method.name, ids, clusters, set_apart)

    def run(self, method: Method) -> Outcome:
        """`method` is resolved, and has a `k` if its algorithm needs one."""
        size = self.corpus.terms.size
        if not size:
            return Outcome(np.zeros(0, np.intp), np.zeros(0, np.intp))
        space = self.space(method)
        if not len(space.rows):
            raise DiscoveryError(
                f"No service has a word that this method ({method.name}) knows. Check that the "
                "vectors suit the services' language, or leave the choices to auto."
            )
        if method.algorithm in NEEDING_K and (method.k or 0) > size:
            raise DiscoveryError(f"{size:,} services cannot make {method.k:,} clusters. Lower --k.")
        self._progress("Clustering", 0, None)
        labels = np.full(size, size + 1)
        algorithm = BY_NAME[method.algorithm]
        labels[space.rows] = (
            algorithm(space, method.k or 0, method.seed) if space.rows[1:].size else 0
        )
        return Outcome(renumbered(labels), np.setdiff1d(np.arange(size), space.rows))

    def space(self, method: Method) -> Space:
        key = method.embedding, method.vectors, method.similarity, method.words
        if self._last is None or self._last[0] != key:
            self._last = key, self._new_space(method)
        return self._last[1]

    def _new_space(self, method: Method) -> Space:
        corpus, choice = self.corpus, EmbeddingChoice(method.embedding, method.vectors)
        if method.similarity in _IN_WORDNET:
            reader, measure = open_wordnet(), _IN_WORDNET[method.similarity]
            return self._of_bags(
                method,
                lambda word: bool(reader.synsets(word)),
                lambda bags: best_match_distances(bags, measure(reader, bags.words)),
            )
        if method.similarity == "ngd":
            return self._of_bags(method, lambda word: True, self._google_distances)
        if method.embedding in WORD_EMBEDDINGS:
            return self._of_word_vectors(method, choice)
        if method.embedding == "tfidf":
            known = np.flatnonzero(np.diff(corpus.weights.indptr))
            return _of_vectors(known, corpus.weights[known], method.similarity)
        everyone = np.arange(corpus.terms.size)
        if method.embedding:
            encoded = corpus.sentence_vectors(choice, self._progress)
            return _of_vectors(everyone, encoded, method.similarity)
        return Space(
            everyone, partial(vectors.cosine_distances, corpus.features), features=corpus.features
        )

    def _of_bags(
        self, method: Method, knows: Callable[[str], bool], measure: Callable[[Bags], Matrix]
    ) -> Space:
        bags = self.corpus.bags(method.words, knows)
        sizes = np.array([len(bag) for bag in bags])
        filled = [bag for bag in bags if bag]
        return Space(np.flatnonzero(sizes), lambda: measure(Bags.of(filled)), bag_sizes=sizes)

    def _of_word_vectors(self, method: Method, choice: EmbeddingChoice) -> Space:
        self._progress("Reading word vectors", 0, None)
        table = self.corpus.word_vectors(choice)

        def knows(word: str) -> bool:
            return table.find(word) is not None

        def vectors_of(words: list[str]) -> Vectors:
            return table.vectors[table.rows_of(words)]

        def moved(bags: Bags) -> Matrix:
            return word_movers_distances(bags, vectors_of(bags.words), progress=self._progress)

        if method.similarity == "wmd":
            return self._of_bags(method, knows, moved)
        bags = self.corpus.bags(method.words, knows)
        means = np.array([vectors_of(sorted(bag)).mean(axis=0) for bag in bags if bag])
        space = _of_vectors(np.flatnonzero(list(map(len, bags))), means, method.similarity)
        space.bag_sizes = np.array([len(bag) for bag in bags])
        return space

    def _google_distances(self, bags: Bags) -> Matrix:
        columns = {word: column for column, word in enumerate(self.corpus.words)}
        holdings = self.corpus.weights[:, [columns[word] for word in bags.words]]
        return best_match_distances(bags, ngd_similarities(holdings))


def _of_vectors(rows: Labels, points: vectors.Rows, similarity: str) -> Space:
    if similarity == "cosine" and isinstance(points, np.ndarray):
        points = unit_rows(points)
    measure = partial(_BETWEEN_VECTORS[similarity], points)
    return Space(rows, measure, None if similarity == "minkowski" else points)
