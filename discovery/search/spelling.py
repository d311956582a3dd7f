"""Repairing misspelt, run-together and unfinished words against the catalogue's vocabulary."""

import re
from collections.abc import Callable

from discovery.search.lexicon import Lexicon
from indexer.text import is_english
from indexer.text.compounds import separate
from indexer.text.stopwords import BOILERPLATE, FUNCTION_WORDS

# Whole words and the humps of camel case. Acronyms are left alone.
_WORD = re.compile(r"(?:(?<![^\W\d_])[A-Za-z]|(?<=[a-z])[A-Z])[a-z]{2,39}(?![^\W\dA-Z_])")
_SHORTEST_MISSPELLING, _SHORTEST_WITH_TWO_SLIPS = 4, 8
# Descriptions misspell too. One that a service uses yields to a word this much more common.
_OVERRULING_RATIO, _SHORTEST_OVERRULED = 8, 6
_TRUSTED_HOLDERS = 20
_UNFINISHED_ODDS = 20


class Speller:
    """Everyday words are never changed, even where the catalogue lacks them."""

    def __init__(self, lexicon: Lexicon, model_knows: Callable[[str], bool]) -> None:
        self._lexicon = lexicon
        self._model_knows = model_knows

    def repair(self, text: str) -> str:
        plain = text.lower() if text.isupper() and len(text) > 6 else text

        def repaired(match: re.Match[str]) -> str:
            word = match[0].lower()
            better = self._repair_word(word, is_last=match.end() == len(plain))
            if better is None:
                return match[0]
            return better.capitalize() if match[0][0].isupper() else better

        outcome = _WORD.sub(repaired, plain)
        return text if outcome == plain else outcome

    def is_word(self, word: str) -> bool:
        return self._model_knows(word) or is_english(word)

    def separate(self, word: str) -> list[str] | None:
        """The likeliest known words that, run together, give this one."""
        return separate(word, self._weight_as_part)

    def _repair_word(self, word: str, *, is_last: bool) -> str | None:
        if word in FUNCTION_WORDS or word in BOILERPLATE:
            return None
        holders = self._lexicon.holders(word)
        if holders >= _TRUSTED_HOLDERS or (holders and len(word) < _SHORTEST_OVERRULED):
            return None
        if self._model_knows(word):
            return None
        near = self._nearest(word, at_least=max(1, holders * _OVERRULING_RATIO))
        if is_english(word):
            return near[1] if near and self._is_obscure_variant(word, *near) else None
        whole = self._completion(word) if is_last and not holders else None
        if near and near[0] == 1 and not self._is_likelier(whole, near[1]):
            return near[1]
        if holders:
            return None
        words = self.separate(word)
        if words and not (whole and is_english(whole)):
            return " ".join(words)
        return whole or (near[1] if near else None)

    def _completion(self, start: str) -> str | None:
        return max(self._lexicon.starting_with(start), key=self._lexicon.holders, default=None)

    def _is_likelier(self, completion: str | None, correction: str) -> bool:
        """A last word that begins a known one is seldom a slip; it is still being typed."""
        holders = self._lexicon.holders
        return completion is not None and holders(completion) * _UNFINISHED_ODDS > holders(
            correction
        )

    def _is_obscure_variant(self, word: str, slips: int, common: str) -> bool:
        """The dictionary also lists rare words that people mostly type by mistake: calender."""
        is_unused = self._lexicon.term_number(word) is None
        return (
            is_unused
            and slips == 1
            and len(word) > _SHORTEST_OVERRULED
            and self._model_knows(common)
        )

    def _nearest(self, word: str, *, at_least: int) -> tuple[int, str] | None:
        if len(word) < _SHORTEST_MISSPELLING:
            return None
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        # People seldom get the first letter wrong, though they do swap it with the second.
        choices = [*self._lexicon.starting_with(word[0]), word[1] + word[0] + word[2:]]
        slips = 2 if len(word) >= _SHORTEST_WITH_TWO_SLIPS else 1
        found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=None)
        ranked = sorted(
            (int(distance), -holders, choice)
            for choice, distance, _ in found
            if distance and (holders := self._lexicon.holders(choice)) >= at_least
        )
        return (ranked[0][0], ranked[0][2]) if ranked else None

    def _weight_as_part(self, part: str) -> int:
        if len(part) > 1 and (part in FUNCTION_WORDS or part in BOILERPLATE):
            return _TRUSTED_HOLDERS
        return self._lexicon.holders(part) if len(part) > 2 or part in ("id", "ip", "us") else 0
