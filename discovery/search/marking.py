"""Finding a query's words in text that is about to be shown."""

from collections.abc import Collection, Iterator

from indexer.text import locate, surfaces

_SHORTEST_COMPOUND, _SHORTEST_PART = 7, 3


def mark(text: str, words: Collection[str]) -> list[tuple[str, bool]]:
    """Cut `text` into pieces that join back into it, each with whether it matched."""
    pieces: list[tuple[str, bool]] = []
    done = 0
    for start, end in _matches(text, words):
        if end <= max(start, done):
            continue
        if start > done:
            pieces.append((text[done:start], False))
        pieces.append((text[max(start, done) : end], True))
        done = end
    return [*pieces, (text[done:], False)] if done < len(text) else pieces


def _matches(text: str, words: Collection[str]) -> Iterator[tuple[int, int]]:
    for start, word in locate(text) if words else ():
        end, plain = start + len(word), word.lower()
        if any(surface in words for surface in surfaces(word)):
            yield start, end
        elif _SHORTEST_COMPOUND <= len(word) == len(plain):
            # Words that were run together: mark the longest match at each end.
            parts = [part for part in words if _SHORTEST_PART <= len(part) < len(plain) - 1]
            head = max((len(part) for part in parts if plain.startswith(part)), default=0)
            tail = max((len(part) for part in parts if plain.endswith(part)), default=0)
            if (head and tail) or len(plain) - max(head, tail) >= _SHORTEST_PART:
                yield from ((start, start + head), (end - tail, end))
