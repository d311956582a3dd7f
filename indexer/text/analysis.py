"""From text to tokens. Queries and documents both come through here."""

from functools import lru_cache
from typing import NamedTuple

import Stemmer

from indexer.text.splitting import fold, split
from indexer.text.stopwords import BOILERPLATE, FUNCTION_WORDS

# Shorter words are mostly acronyms, which a lemmatizer mangles: us, ups, aws give we, up, aw.
_SHORTEST_INFLECTED = 4
# Anything longer is a key or a hash.
_LONGEST_WORD = 40


class Token(NamedTuple):
    """One word in three forms."""

    surface: str
    """As written, less case and accents: `validations`."""
    lemma: str
    """The dictionary form, for word vectors and labels: `validation`."""
    term: str
    """What word search matches, shared by derived forms: `valid`."""


def analyze(text: str) -> list[Token]:
    """The words of a text that carry meaning."""
    return [token(surface) for surface in surfaces(text)]


def surfaces(text: str) -> list[str]:
    """The surface forms of `analyze`, at a fraction of its cost."""
    # Capitals mark an acronym (IT, WHO) only where the rest is not in capitals too.
    reduce = _surface_in_capitals if text.isupper() and len(text) > 3 else _surface
    return [surface for surface in map(reduce, split(text)) if surface]


def name_words(text: str) -> list[str]:
    """`surfaces`, except that a name which is one small word, such as `from`, keeps it."""
    return surfaces(text) or ([text.lower()] if text.lower() in FUNCTION_WORDS else [])


@lru_cache(maxsize=1 << 17)
def token(surface: str) -> Token:
    """The forms of a folded word."""
    if len(surface) < _SHORTEST_INFLECTED or not (surface.isascii() and surface.isalpha()):
        return Token(surface, surface, surface)
    import simplemma  # Its dictionary takes as long to load as the sentence model.

    lemma = fold(simplemma.lemmatize(surface, "en"))
    return Token(surface, lemma, stem(lemma))


def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return Stemmer.Stemmer("english", 0).stemWord(word)


@lru_cache(maxsize=1 << 17)
def is_english(surface: str) -> bool:
    """Whether the lemmatizer's dictionary holds the word."""
    import simplemma

    return simplemma.is_known(surface, "en")


@lru_cache(maxsize=1 << 17)
def _surface(word: str) -> str:
    if len(word) > 2 and word[-1] == "s" and word[:-1].isupper():
        word = word[:-1]
    surface = fold(word)
    is_acronym = len(word) > 1 and word.isupper()
    if surface in BOILERPLATE or (surface in FUNCTION_WORDS and not is_acronym):
        return ""
    return surface if len(surface) <= _LONGEST_WORD else ""


def _surface_in_capitals(word: str) -> str:
    return _surface(word.lower())
