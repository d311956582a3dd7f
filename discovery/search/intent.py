"""What a query or an example asks for, in the terms and vectors of one index."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from discovery.search.lexicon import Lexicon
from indexer.embeddings import Vectors
from indexer.store import Generation
from indexer.text import fold, split, surfaces
from indexer.text.stopwords import BOILERPLATE, TOOLKIT_WORDS

MOST_WORDS = 48
_KEPT_IN_SENTENCES = BOILERPLATE - TOOLKIT_WORDS


@dataclass(frozen=True, slots=True)
class Word:
    """One word of a query."""

    surface: str
    terms: tuple[int, ...]
    """Its own term, and that of it joined to a neighbour, where some service has them."""
    weight: float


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
        return list(dict.fromkeys(term for word in self.words for term in word.terms))


class Interpreter:
    """Builds intents for one generation."""

    def __init__(self, generation: Generation, lexicon: Lexicon) -> None:
        self._generation, self._lexicon = generation, lexicon
        self._rarity = generation.array("term_rarity")
        # A word that no service uses is as rare as can be.
        self._rarest = math.log(1 + len(generation.services))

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
        join: bool = True,
    ) -> Intent:
        """All words are surface forms. Of many, the rarest are kept."""
        terms = {surface: self._lexicon.term_number(surface) for surface in words}
        keys = {surface: surface if term is None else term for surface, term in terms.items()}
        first_forms = {key: surface for surface, key in reversed(keys.items())}
        kept = [surface for surface, key in keys.items() if first_forms[key] == surface]
        if len(kept) > MOST_WORDS:
            kept = sorted(kept, key=lambda s: -self._weight(terms[s], unknown=0))[:MOST_WORDS]
        joined = self._joined(kept) if join else {}
        found = [
            Word(
                surface,
                tuple(term for term in (terms[surface], joined.get(surface)) if term is not None),
                self._weight(terms[surface], unknown=self._rarest),
            )
            for surface in kept
        ]

        def positions(chosen: Iterable[str]) -> list[int]:
            wanted = {keys.get(surface) for surface in chosen}
            return [at for at, surface in enumerate(kept) if keys[surface] in wanted]

        return Intent(found, *vectors, positions(given), positions(wanted))

    def _weight(self, term: int | None, *, unknown: float) -> float:
        return unknown if term is None else self._rarity.item(term)

    def _joined(self, words: list[str]) -> dict[str, int | None]:
        """Where some service runs two neighbouring words together, that term stands for both."""
        return {
            word: self._lexicon.term_number(first + second)
            for first, second in pairwise(words)
            if self._lexicon.holders(first + second)
            for word in (first, second)
        }


def gist(text: str) -> str:
    """A query as it is embedded: like the operations' sentences, it drops the small talk."""
    kept = {*surfaces(text), *_KEPT_IN_SENTENCES}
    words = [word for word in split(text) if fold(word) in kept or surfaces(word.lower())]
    return " ".join(words or split(text)).lower()
