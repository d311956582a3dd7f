"""Separating words that were run together, such as `ibanvalidate`."""

import math
from collections.abc import Callable

# A split pays this, in nats, for each word, so that few long words beat many short ones.
_COST_PER_WORD = 9.0
_LEAST_MEAN_LENGTH = 3


def separate(word: str, frequency: Callable[[str], float]) -> list[str] | None:
    """The likeliest words that make up `word`. `frequency` is zero for what is no word."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for end in range(2, len(word) + 1):
        ways = [
            (cost + _COST_PER_WORD - math.log(seen), [*words, word[start:end]])
            for start, (cost, words) in best.items()
            if 1 < end - start < len(word) and (seen := frequency(word[start:end]))
        ]
        if ways:
            best[end] = min(ways)
    words = best.get(len(word), (0, []))[1]
    return words if words and len(word) >= _LEAST_MEAN_LENGTH * len(words) else None
