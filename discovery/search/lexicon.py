"""The catalogue's vocabulary."""

from bisect import bisect_left
from functools import lru_cache

from indexer.store import Generation
from indexer.text import stem, token


class Lexicon:
    """Words as written, and the terms that they reduce to, both numbered in sorted order."""

    def __init__(self, generation: Generation) -> None:
        self._terms = generation.strings("terms")
        self._words = generation.strings("words")
        self._word_terms = generation.array("word_terms")
        self._holders = generation.array("word_services")
        self._find = lru_cache(maxsize=1 << 14)(self._words.find)
        self.forms = lru_cache(maxsize=1 << 12)(self._forms)
        self.starting_with = lru_cache(maxsize=64)(self._starting_with)

    def term_number(self, surface: str) -> int | None:
        """None when no service uses any form of the word. A known word needs no lemmatizer."""
        word = self._find(surface)
        if word is None:
            # The stem mostly settles it, and spares loading the lemmatizer.
            found = self._terms.find(stem(surface)) if surface[3:] else None
            return self._terms.find(token(surface).term) if found is None else found
        return int(self._word_terms[word])

    def holders(self, surface: str) -> int:
        """How many services use exactly this word."""
        word = self._find(surface)
        return 0 if word is None else int(self._holders[word])

    def _forms(self, term: int) -> list[str]:
        """The words that reduce to a term, the most used first."""
        words = (self._word_terms == term).nonzero()[0].tolist()
        return [self._words[word] for word in sorted(words, key=lambda word: -self._holders[word])]

    def _starting_with(self, prefix: str) -> list[str]:
        first, last = (bisect_left(self._words, edge) for edge in (prefix, f"{prefix}\U0010ffff"))
        return [self._words[number] for number in range(first, last)]
