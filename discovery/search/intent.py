"""What a query or an example asks for, in the terms and vectors of one index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from discovery.search.arrays import Rows, Scores
from discovery.search.lexicon import Lexicon
from discovery.search.vectors import VectorTable
from indexer.embeddings import Vectors
from indexer.store import Generation
from indexer.text import fold, split, surfaces
from indexer.text.stopwords import BOILERPLATE, TOOLKIT_WORDS

MOST_WORDS = 48
# Two words count as related from this cosine up, and as the same at 1.
_RELATED_FROM = 0.5
_RELATED_TERMS = 16
# Encoding a word costs as much as encoding a short query.
_WORDS_ENCODED = 3
_KEPT_IN_SENTENCES = BOILERPLATE - TOOLKIT_WORDS


@dataclass(frozen=True, slots=True)
class Word:
    """One word of a query."""

    surface: str
    term: int | None
    """None when no service uses it."""
    weight: float
    matches: Rows
    """Its own term and those of like meaning."""
    likeness: Scores


@dataclass(frozen=True, slots=True)
class Intent:
    """One task. `given` and `wanted` are positions in `words`."""

    words: list[Word]
    vector: Vectors | None
    """None when there is no meaning to compare, or the index has no dense vectors."""
    service_vector: Vectors | None
    given: list[int] = field(default_factory=list)
    wanted: list[int] = field(default_factory=list)

    @property
    def terms(self) -> list[int]:
        return [word.term for word in self.words if word.term is not None]


class Interpreter:
    """Builds intents for one generation."""

    def __init__(self, generation: Generation, lexicon: Lexicon) -> None:
        self._generation, self._lexicon = generation, lexicon
        self._rarity = generation.array("term_rarity")
        self._embedded = generation.array("embedded_terms")
        self._table = VectorTable(generation, "terms") if generation.has("vectors") else None
        # Which terms are alike is a property of the index, whatever the query.
        self._related_to_term = lru_cache(maxsize=None)(self._related_to_row)

    def encode(self, text: str) -> Vectors | None:
        encoder = self._generation.encoder
        vector = encoder.encode([text], as_query=True)[0] if encoder and text else None
        return vector if vector is not None and vector.any() else None

    def intent(
        self,
        words: Iterable[str],
        vectors: tuple[Vectors | None, Vectors | None],
        given: Iterable[str] = (),
        wanted: Iterable[str] = (),
        *,
        related: bool = True,
    ) -> Intent:
        """All words are surface forms. Of many, the rarest are kept."""
        terms = {surface: self._lexicon.term_number(surface) for surface in words}
        distinct = {s if term is None else term: s for s, term in reversed(terms.items())}
        kept = [surface for surface in terms if surface in distinct.values()]
        if len(kept) > MOST_WORDS:
            kept = sorted(kept, key=lambda s: -self._weight(terms[s], unknown=0))[:MOST_WORDS]
        budget = iter(range(_WORDS_ENCODED))
        found = [self._word(s, terms[s], budget if related else None) for s in kept]

        def positions(chosen: Iterable[str]) -> list[int]:
            keys = {s if terms.get(s) is None else terms[s] for s in chosen}
            return [at for at, word in enumerate(found) if keys & {word.surface, word.term}]

        return Intent(found, *vectors, positions(given), positions(wanted))

    def _weight(self, term: int | None, *, unknown: float) -> float:
        return unknown if term is None else float(self._rarity[term])

    def _word(self, surface: str, term: int | None, budget: Iterable[int] | None) -> Word:
        matches, likeness = np.empty(0, np.int32), np.empty(0, np.float32)
        if budget is not None and self._table and len(self._embedded) and surface.isalpha():
            row = int(self._embedded.searchsorted(term or 0))
            if row < len(self._embedded) and self._embedded[row] == term:
                matches, likeness = self._related_to_term(row)
            elif len(surface) > 2 and next(iter(budget), None) is not None:
                assert self._generation.encoder is not None
                matches, likeness = self._related(self._generation.encoder.encode([surface])[0])
        if term is not None:
            matches, likeness = np.append(matches, term), np.append(likeness, np.float32(1))
        # A word that no service uses is as rare as can be.
        rarest = float(np.log(1 + len(self._generation.services)))
        return Word(surface, term, self._weight(term, unknown=rarest), matches, likeness)

    def _related_to_row(self, row: int) -> tuple[Rows, Scores]:
        assert self._table is not None
        return self._related(self._table.vectors[row])

    def _related(self, vector: Vectors) -> tuple[Rows, Scores]:
        assert self._table is not None
        rows = self._table.nearest(vector[None], 3 * _RELATED_TERMS, None, exact=False)[0]
        likeness = (self._table.cosines(vector, rows) - _RELATED_FROM) / (1 - _RELATED_FROM)
        best = np.argsort(-likeness, kind="stable")[:_RELATED_TERMS]
        best = best[likeness[best] > 0]
        return self._embedded[rows[best]], likeness[best].clip(max=1)


def gist(text: str) -> str:
    """A query as it is embedded: like the operations' sentences, it drops the small talk."""
    kept = {*surfaces(text), *_KEPT_IN_SENTENCES}
    words = [word for word in split(text) if fold(word) in kept or surfaces(word.lower())]
    return " ".join(words or split(text)).lower()
