"""WordNet's path and Wu-Palmer similarities between all pairs of words.

A pair of words scores as its best pair of senses. The values are NLTK's with `simulate_root=False`:
senses with no common ancestor score 0. Each sense's ancestors are listed once, and one array
operation then scores it against every sense below an ancestor.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Synset = Any
Row = NDArray[np.float64]


def path_similarities(wordnet: Any, words: Sequence[str]) -> Iterator[Row]:
    """A row for each word: 1 / (1 + edges between the senses). WordNet must know every word."""
    senses = _Senses(wordnet, words)
    below = senses.below(lambda sense, ancestor: senses.ancestors(sense)[ancestor])

    def score(sense: Synset) -> Row:
        edges = np.full(len(senses.all), np.inf)
        for ancestor, climb in senses.ancestors(sense).items():
            others, descents = below[ancestor]
            edges[others] = np.minimum(edges[others], climb + descents)
        return 1 / (1 + edges)

    return senses.best_by_word(score)


def wu_palmer_similarities(wordnet: Any, words: Sequence[str]) -> Iterator[Row]:
    """A row for each word: 2d / (2d + edges from both senses to their subsumer, of depth d).

    Wu and Palmer (1994). As in NLTK, the subsumer is the common ancestor furthest from a root;
    among equals, the first sense itself, and then the first by name.
    """
    senses = _Senses(wordnet, words)
    below = senses.below(senses.edges)
    depths = {ancestor: (ancestor.min_depth(), ancestor.max_depth() + 1) for ancestor in below}

    def score(sense: Synset) -> Row:
        scores = np.zeros(len(senses.all))
        ranked = sorted(
            senses.ancestors(sense), key=lambda a: (-depths[a][0], a != sense, a.name())
        )
        for ancestor in reversed(ranked):  # So that the better subsumer overwrites the worse.
            others, descents = below[ancestor]
            twice = 2 * depths[ancestor][1]
            scores[others] = twice / (descents + (twice + senses.edges(sense, ancestor)))
        return scores

    return senses.best_by_word(score)


class _Senses:
    """Every sense of every word, word after word."""

    def __init__(self, wordnet: Any, words: Sequence[str]) -> None:
        self._by_word = [wordnet.synsets(word) for word in words]
        if not all(self._by_word):
            raise ValueError("A word that WordNet does not know has no similarity")
        self.all = [sense for senses in self._by_word for sense in senses]
        self.ancestors: Callable[[Synset], dict[Synset, int]] = cache(self._climb)
        self.edges: Callable[[Synset, Synset], int] = cache(self._shortest)

    def below(self, measure: Callable[[Synset, Synset], int]) -> dict[Synset, tuple[Any, Row]]:
        """For each ancestor, the positions of the senses under it and `measure` of each."""
        positions = defaultdict(list)
        for position, sense in enumerate(self.all):
            for ancestor in self.ancestors(sense):
                positions[ancestor].append(position)
        return {
            ancestor: (np.array(under), np.array([measure(self.all[p], ancestor) for p in under]))
            for ancestor, under in positions.items()
        }

    def best_by_word(self, score: Callable[[Synset], Row]) -> Iterator[Row]:
        starts = np.cumsum([0, *map(len, self._by_word)])[:-1]
        for senses in self._by_word:
            yield np.maximum.reduceat(np.max([score(sense) for sense in senses], axis=0), starts)

    def _climb(self, sense: Synset) -> dict[Synset, int]:
        """The fewest edges up to each ancestor. A sense is its own ancestor."""
        found, queue = {sense: 0}, [sense]
        for lower in queue:
            for upper in lower.hypernyms() + lower.instance_hypernyms():
                if upper not in found:
                    found[upper] = found[lower] + 1
                    queue.append(upper)
        return found

    def _shortest(self, sense: Synset, ancestor: Synset) -> int:
        """A sense with two parents may reach an ancestor sooner by going above it."""
        climbs = self.ancestors(sense)
        return min(climbs[top] + descent for top, descent in self.ancestors(ancestor).items())
