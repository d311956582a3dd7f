"""The services of one generation in each form that a clustering may ask for."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from discovery.clustering.features import OWN_VECTOR_WEIGHT, service_features, service_vectors
from discovery.clustering.terms import ServiceTerms
from indexer.build.progress import Progress
from indexer.embeddings import Vectors, embedding_named, unit_rows
from indexer.embeddings.word_vectors import WordVectors
from indexer.store import EmbeddingChoice, Generation
from indexer.text.profile import Zone

# Of a service that the index did not embed this way; a few say what the rest do.
_OPERATIONS_ENCODED = 8


class ServiceCorpus:
    """Each form is computed when it is first needed."""

    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.terms = ServiceTerms(generation)
        self._tables: dict[EmbeddingChoice, WordVectors] = {}
        self._sentences: dict[EmbeddingChoice, Vectors] = {}

    @cached_property
    def features(self) -> Vectors:
        return service_features(self.generation, self.terms)

    @cached_property
    def words(self) -> list[str]:
        """A spelling for each term."""
        return [self.terms.word(term) for term in range(len(self.terms.holders))]

    @cached_property
    def weights(self) -> csr_array:
        """Services by terms."""
        terms = self.terms
        shape = terms.size, len(terms.holders)
        return csr_array((terms.weights, (terms.services, terms.terms)), shape)

    def bags(self, most: int, knows: Callable[[str], bool]) -> list[list[str]]:
        """Each service's weightiest words, among those that the measure knows."""
        usable = np.array([len(word) > 1 and knows(word) for word in self.words], bool)
        table, bags = self.weights, []
        for start, end in pairwise(table.indptr):
            ranked = table.indices[start:end][np.argsort(-table.data[start:end], kind="stable")]
            bags.append([self.words[term] for term in ranked[usable[ranked]][:most]])
        return bags

    def word_vectors(self, choice: EmbeddingChoice) -> WordVectors:
        if choice not in self._tables:
            embedding = cast(Any, embedding_named(choice.name))
            self._tables[choice] = embedding.word_vectors(choice.model, self._texts)
        return self._tables[choice]

    def sentence_vectors(self, choice: EmbeddingChoice, progress: Progress) -> Vectors:
        if choice not in self._sentences:
            is_indexed = choice == self.generation.manifest.embedding
            self._sentences[choice] = (
                service_vectors(self.generation) if is_indexed else self._encode(choice, progress)
            )
        return self._sentences[choice]

    def _encode(self, choice: EmbeddingChoice, progress: Progress) -> Vectors:
        embedding = embedding_named(choice.name)
        encoder = embedding.load(embedding.gather(choice.model, self._texts))
        assert encoder is not None
        vectors = np.empty((self.terms.size, encoder.dimensions), np.float32)
        for row in range(self.terms.size):
            profile = self.generation.profile(row)
            step = -(-len(profile.sentences) // _OPERATIONS_ENCODED)
            encoded = encoder.encode([profile.sentence, *profile.sentences[::step]])
            vectors[row] = OWN_VECTOR_WEIGHT * encoded[0] + unit_rows(encoded[1:].sum(axis=0))
            progress("Embedding", row + 1, self.terms.size)
        return unit_rows(vectors)

    def _texts(self) -> Iterator[str]:
        """Each operation's words, in the order written."""
        sequence, words = self.generation.array("term_sequence"), self.words
        for start, end in pairwise(self.generation.array("zone_starts")[:: len(Zone)]):
            yield " ".join([words[term] for term in sequence[start:end].tolist()])
