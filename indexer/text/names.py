"""Identifiers as phrases."""

import re
from functools import cached_property, lru_cache

from indexer.model import Service
from indexer.text.analysis import is_english
from indexer.text.compounds import separate
from indexer.text.splitting import split
from indexer.text.stopwords import FUNCTION_WORDS, TOOLKIT_WORDS

_WRAPPING = re.compile(
    r"^(?:array of |tns \d* ?)+|(?:(?:^| )(?:request|response|result|return|type|input|output))+$"
)
_PLACEHOLDER = re.compile(r"(?:in|out|input|output|string|body|item|option|parameters?|any)? ?\d*")
_MAY_BE_COMPOUND = re.compile(r"\b[a-z]{7,40}\b")
# The dictionary has so many obscure short words that almost anything could be cut into them.
_SHORTEST_DICTIONARY_PART = 4
_SHORT_PARTS = FUNCTION_WORDS | TOOLKIT_WORDS | {"add", "get", "id", "max", "min", "new", "set"}
_OWN_WORD_FREQUENCY = 10
_SHORTEST_PEELED, _SHORTEST_REST = 7, 3


@lru_cache(maxsize=1 << 16)
def phrase(name: str) -> str:
    """`GetQuoteSoap` gives `get quote`."""
    return " ".join(word for word in map(str.lower, split(name)) if word not in TOOLKIT_WORDS)


@lru_cache(maxsize=1 << 16)
def unwrapped(name: str) -> str:
    """`phrase`, less the affixes of wrappers and types; empty for a placeholder such as `arg0`."""
    core = _WRAPPING.sub("", phrase(name))
    return "" if _PLACEHOLDER.fullmatch(core) else core


class Separator:
    """Separates run-together words by the dictionary and by one service's own names.

    It knows nothing of other services, so what it gives never changes when they do.
    """

    def __init__(self, service: Service) -> None:
        self._service = service
        self._separated: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        if text not in self._separated:
            self._separated[text] = _MAY_BE_COMPOUND.sub(self._word, text)
        return self._separated[text]

    def _word(self, match: re.Match[str]) -> str:
        word = match[0]
        if word not in self._separated:
            parts = None if is_english(word) else separate(word, self._frequency) or _peel(word)
            self._separated[word] = phrase(" ".join(parts)) if parts else word
        return self._separated[word]

    def _frequency(self, part: str) -> int:
        if part in _SHORT_PARTS:
            return 1
        if len(part) > 2 and part in self._own_words:
            return _OWN_WORD_FREQUENCY
        return int(len(part) >= _SHORTEST_DICTIONARY_PART and is_english(part))

    @cached_property
    def _own_words(self) -> set[str]:
        service = self._service
        messages = [m for op in service.operations for m in (op.input, op.output) if m]
        names = {field.name for message in messages for field in message.fields}
        names.update(field.name for kind in service.types for field in kind.fields)
        names.update(
            [service.name], (t.name for t in service.types), (o.name for o in service.operations)
        )
        words = {word for name in names for word in phrase(name).split()}
        return {word for word in words if len(word) < 7 or is_english(word)}


def _peel(word: str) -> list[str] | None:
    """A long dictionary word at either end is no accident, even if the rest is unknown."""
    for length in range(len(word) - _SHORTEST_REST, _SHORTEST_PEELED - 1, -1):
        if is_english(word[:length]):
            return [word[:length], word[length:]]
        if is_english(word[-length:]):
            return [word[:-length], word[-length:]]
    return None
