"""The catalogue's vocabulary."""

from bisect import bisect_left
from functools import lru_cache

from indexer.store import Generation
from indexer.text import token


class Lexicon:
    """Words as written, and the terms that they reduce to, both numbered in sorted order."""

    def __init__(self, generation: Generation) -> None:
        self.terms = generation.strings("terms")
        self._words = generation.strings("words")
        self._word_terms = generation.array("word_terms")
        self._holders = generation.array("word_services")
        self._find = lru_cache(maxsize=1 << 14)(self._words.find)
        self.starting_with = lru_cache(maxsize=64)(self._starting_with)

    def term_number(self, surface: str) -> int | None:
        """None when no service uses any form of the word. A known word needs no lemmatizer."""
        word = self._find(surface)
        if word is None:
            return self.terms.find(token(surface).term)
        return int(self._word_terms[word])

    def holders(self, surface: str) -> int:
        """How many services use exactly this word."""
        word = self._find(surface)
        return 0 if word is None else int(self._holders[word])

    def _starting_with(self, prefix: str) -> list[str]:
        first, last = (bisect_left(self._words, edge) for edge in (prefix, f"{prefix}\U0010ffff"))
        return [self._words[number] for number in range(first, last)]
