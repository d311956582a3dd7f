"""Cutting text and identifiers into words."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

# .NET writes a character that XML names forbid as _x0020_.
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_ASCII_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"


def split(text: str) -> list[str]:
    """The words of prose or of an identifier, as written: `getUSZip5` gives get, US, Zip, 5."""
    if "_x" in text:
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return _word_pattern(text).findall(text) if text.isascii() else [w for _, w in locate(text)]


def locate(text: str) -> list[tuple[int, str]]:
    """Each word with its offset. Scripts that run words together give overlapping pairs."""
    words = []
    for match in _word_pattern(text).finditer(text):
        word, start = match[0], match.start()
        if len(word) > 2 and _is_unspaced(word[0]):
            words += [(start + at, word[at : at + 2]) for at in range(len(word) - 1)]
        else:
            words.append((start, word))
    return words


def without_addresses(text: str) -> str:
    """Links in documentation say where it is kept, not what a service does."""
    return _ADDRESS.sub(" ", text) if "://" in text or "www." in text else text


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Drop case and accents. Marks that spell vowels, as in Indic scripts, stay."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c < "\u0370"))


def _word_pattern(text: str) -> Any:
    return _ASCII_WORD if text.isascii() else _patterns()[0]


def _is_unspaced(character: str) -> bool:
    return not character.isascii() and bool(_patterns()[1].match(character))


@cache
def _patterns() -> tuple[Any, Any]:
    import regex  # The standard module knows no scripts, but is faster on ASCII.

    upper, lower = r"(?:\p{Lu}\p{M}*)", r"(?:\p{Ll}\p{M}*)"
    caseless = rf"[[\p{{Lo}}\p{{Lm}}\p{{M}}]--[{_UNSPACED}]]+"
    word = (
        rf"[{_UNSPACED}]+|{upper}{{2,}}s(?!\p{{Ll}})|{upper}+(?![\p{{Ll}}\p{{M}}])"
        rf"|{upper}?{lower}+|{caseless}|\d+"
    )
    return regex.compile(word, regex.VERSION1), regex.compile(f"[{_UNSPACED}]")
