"""What a query or an example asks for, in the terms and vectors of one index."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from discovery.search.lexicon import Lexicon
from discovery.search.vectors import VectorTable
from indexer.embeddings import Vectors
from indexer.store import Generation
from indexer.text import fold, split, surfaces
from indexer.text.stopwords import BOILERPLATE, TOOLKIT_WORDS

MOST_WORDS = 48
_FEW_WORDS = 4
# Two words count as related from this cosine up, and as the same at 1.
_RELATED_FROM = 0.5
_RELATED_TERMS = 16
_ALMOST_SAME = 0.99
_KEPT_IN_SENTENCES = BOILERPLATE - TOOLKIT_WORDS


@dataclass(frozen=True, slots=True)
class Word:
    """One word of a query."""

    surface: str
    term: int | None
    """None when no service uses it."""
    weight: float
    matches: dict[int, float]
    """How like it each matching term is: 1 for its own, less for those of like meaning."""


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
        same = (term for word in self.words for term, like in word.matches.items() if like == 1)
        return list(dict.fromkeys(same))


class Interpreter:
    """Builds intents for one generation."""

    def __init__(self, generation: Generation, lexicon: Lexicon) -> None:
        self._generation, self._lexicon = generation, lexicon
        self._rarity = generation.array("term_rarity")
        self._embedded = generation.array("embedded_terms").data
        # A word that no service uses is as rare as can be.
        self._rarest = math.log(1 + len(generation.services))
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
        spellings = {s if term is None else term: s for s, term in reversed(terms.items())}
        kept = [surface for surface in terms if surface in spellings.values()]
        if len(kept) > MOST_WORDS:
            kept = sorted(kept, key=lambda s: -self._weight(terms[s], unknown=0))[:MOST_WORDS]
        joined = self._joined(kept) if related else {}
        # Encoding a word costs nearly as much as the query, and in a long one it decides little.
        strangers = [s for s in kept if s.isalpha() and s[2:] and self._row_of(terms[s]) is None]
        encoded = max(strangers, key=len) if strangers and len(kept) <= _FEW_WORDS else None

        found = []
        for surface in kept:
            term = terms[surface]
            matches = self._alike(surface, term, may_encode=surface == encoded) if related else {}
            matches |= {same: 1.0 for same in (term, joined.get(surface)) if same is not None}
            found.append(Word(surface, term, self._weight(term, unknown=self._rarest), matches))

        def positions(chosen: Iterable[str]) -> list[int]:
            keys = {s if terms.get(s) is None else terms[s] for s in chosen}
            return [at for at, word in enumerate(found) if keys & {word.surface, word.term}]

        return Intent(found, *vectors, positions(given), positions(wanted))

    def _weight(self, term: int | None, *, unknown: float) -> float:
        return unknown if term is None else float(self._rarity[term])

    def _joined(self, words: list[str]) -> dict[str, int]:
        """Where some service runs two neighbouring words together, that term stands for both."""
        joined: dict[str, int] = {}
        for first, second in pairwise(words):
            if self._lexicon.holders(first + second):
                term = self._lexicon.term_number(first + second)
                joined |= dict.fromkeys((first, second), term or 0)
        return joined

    def _row_of(self, term: int | None) -> int | None:
        row = bisect_left(self._embedded, term or 0)
        return row if row < len(self._embedded) and self._embedded[row] == term else None

    def _alike(self, surface: str, term: int | None, *, may_encode: bool) -> dict[int, float]:
        encoder = self._generation.encoder
        if encoder is None or not self._embedded:
            return {}
        if (row := self._row_of(term)) is not None:
            return dict(self._related_to_term(row))
        return self._related(encoder.encode([surface])[0]) if may_encode else {}

    def _related_to_row(self, row: int) -> dict[int, float]:
        assert self._table is not None
        return self._related(self._table.vectors[row])

    def _related(self, vector: Vectors) -> dict[int, float]:
        assert self._table is not None
        rows = self._table.nearest(vector[None], 3 * _RELATED_TERMS)[0]
        likeness = (self._table.cosines(vector, rows) - _RELATED_FROM) / (1 - _RELATED_FROM)
        best = sorted(zip(likeness.tolist(), rows.tolist(), strict=True))[-_RELATED_TERMS:]
        return {self._embedded[row]: min(like, _ALMOST_SAME) for like, row in best if like > 0}


def gist(text: str) -> str:
    """A query as it is embedded: like the operations' sentences, it drops the small talk."""
    kept = {*surfaces(text), *_KEPT_IN_SENTENCES}
    words = [word for word in split(text) if fold(word) in kept or surfaces(word.lower())]
    return " ".join(words or split(text)).lower()
