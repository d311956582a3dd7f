"""Finding a query's words in text that is about to be shown."""

from collections.abc import Collection, Iterator

from indexer.text import analyze, is_english, locate

_SHORTEST_COMPOUND, _SHORTEST_PART = 7, 3


def mark(text: str, terms: Collection[str]) -> list[tuple[str, bool]]:
    """Cut `text` into pieces that join back into it, each with whether it matched."""
    pieces: list[tuple[str, bool]] = []
    done = 0
    for start, end in _matches(text, terms):
        if end <= max(start, done):
            continue
        if start > done:
            pieces.append((text[done:start], False))
        pieces.append((text[max(start, done) : end], True))
        done = end
    return [*pieces, (text[done:], False)] if done < len(text) else pieces


def _matches(text: str, terms: Collection[str]) -> Iterator[tuple[int, int]]:
    def is_match(word: str) -> bool:
        return any(token.term in terms for token in analyze(word))

    for start, word in locate(text) if terms else ():
        end, plain = start + len(word), word.lower()
        if is_match(word):
            yield start, end
        elif (
            _SHORTEST_COMPOUND <= len(word) == len(plain)
            and any(term[:_SHORTEST_PART] in plain for term in terms)
            and not is_english(plain)
        ):
            # Words that were run together: mark the longest match at each end.
            sizes = range(min(len(word) - 2, 20), _SHORTEST_PART - 1, -1)
            yield start, start + next((size for size in sizes if is_match(word[:size])), 0)
            yield end - next((size for size in sizes if is_match(word[-size:])), 0), end
