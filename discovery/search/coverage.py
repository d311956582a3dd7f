"""Matching a query word by word against the zones of each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discovery.search.intent import Intent
from discovery.search.words import Contents, WordIndex
from indexer.arrays import Rows, Scores
from indexer.text.profile import Zone

INPUT_ZONES = (Zone.INPUT, Zone.INNER_INPUT)
OUTPUT_ZONES = (Zone.OUTPUT, Zone.INNER_OUTPUT)


def _by_zone(weights: dict[Zone, float]) -> Scores:
    """The best weight for every set of zones, indexed by the set's bits."""
    members = np.arange(1 << len(Zone))[:, None] >> np.arange(len(Zone)) & 1
    return (members * [weights.get(zone, 0) for zone in Zone]).max(axis=1).astype(np.float32)


# How fully a word counts as covered, by where it stands.
ANYWHERE = _by_zone(
    {
        Zone.NAME: 1.0,
        Zone.DOCUMENTATION: 0.8,
        Zone.INPUT: 0.8,
        Zone.INNER_INPUT: 0.6,
        Zone.OUTPUT: 0.8,
        Zone.INNER_OUTPUT: 0.6,
        Zone.SERVICE_NAME: 0.9,
        Zone.SERVICE_DOCUMENTATION: 0.6,
        Zone.DETAIL: 0.5,
        Zone.REMOTE: 0.35,
    }
)
_AS_INPUT = _by_zone({Zone.INPUT: 1.0, Zone.INNER_INPUT: 0.8})
_AS_OUTPUT = _by_zone({Zone.OUTPUT: 1.0, Zone.INNER_OUTPUT: 0.8, Zone.NAME: 0.8})
_REVERSAL_PENALTY = 0.5


@dataclass(frozen=True)
class Coverage:
    """Each term of a candidate that is like some word of the intent."""

    intent: Intent
    candidates: int
    positions: Rows
    """The candidate, in ascending order."""
    zones: Rows
    """A bit for each zone that has the term."""
    terms: Rows
    words: Rows
    likeness: Scores

    def share(self) -> Scores:
        """Squared, so that a stray word in common earns little and the last word earns most."""
        return self._share(self._best(ANYWHERE), range(len(self.intent.words))) ** 2

    def literal(self, rarest: float) -> Scores:
        """Near 1 only where the very words stand, wherever that is, and one of them is rare.

        A model knows little of a rare word, so having it is better evidence than any cosine.
        """
        words = self.intent.words
        rarity = max((word.weight for word in words if word.term is not None), default=0) / rarest
        present = np.zeros((self.candidates, len(words)), np.float32)
        same = (self.likeness == 1).nonzero()[0]
        present[self.positions[same], self.words[same]] = 1
        evidence = rarity * self._share(present, range(len(words)))
        return (evidence * evidence * evidence) ** 2  # Only near 1 does it count.

    def direction(self) -> Scores:
        """Both sides must fit, as a geometric mean: an input alone answers nothing."""
        inputs, outputs = self._best(_AS_INPUT), self._best(_AS_OUTPUT)
        given, wanted = self.intent.given, self.intent.wanted
        if not (given and wanted):
            return self._share(inputs, given) if given else self._share(outputs, wanted)
        forward = np.sqrt(self._share(inputs, given) * self._share(outputs, wanted))
        backward = np.sqrt(self._share(inputs, wanted) * self._share(outputs, given))
        return forward - _REVERSAL_PENALTY * backward

    def _best(self, zone_weights: Scores) -> Scores:
        """For each candidate and word, its best match."""
        width = len(self.intent.words)
        best = np.zeros(self.candidates * width, np.float32)
        cells = self.positions * width + self.words
        np.maximum.at(best, cells, self.likeness * zone_weights[self.zones])
        return best.reshape(self.candidates, width)

    def _share(self, best: Scores, words: Sequence[int]) -> Scores:
        weights = np.zeros(len(self.intent.words), np.float32)
        weights[list(words)] = [self.intent.words[at].weight for at in words]
        return np.vecdot(best, weights / max(weights.sum(), 1e-9))


def match_words(index: WordIndex, intent: Intent, contents: Contents) -> Coverage:
    distinct = list({term for word in intent.words for term in word.matches})
    rows = np.zeros(len(index.rarity), np.int16)  # Row 0 of the table is for all other terms.
    rows[distinct] = np.arange(1, len(distinct) + 1)
    table = np.zeros((len(distinct) + 1, len(intent.words)), np.float32)
    for column, word in enumerate(intent.words):
        table[rows.take(list(word.matches)), column] = list(word.matches.values())
    positions, terms, zones = contents.select(rows.take(contents.terms) > 0)
    likeness = table.take(rows.take(terms), axis=0)
    found, words = likeness.nonzero()
    return Coverage(
        intent,
        len(contents.ends),
        positions[found],
        zones[found],
        terms[found],
        words,
        likeness[found, words],
    )


def name_share(index: WordIndex, intents: Sequence[Intent], contents: Contents) -> Scores:
    """The share of each unit's name, by rarity, that any of the intents mentions."""
    likeness = np.zeros(len(index.rarity), np.float32)
    for word in (word for intent in intents for word in intent.words if word.matches):
        np.maximum.at(likeness, list(word.matches), list(word.matches.values()))
    in_name = contents.all_zones.take(contents.places) & (1 << Zone.NAME) > 0
    positions, terms, _ = contents.select(in_name)
    rarity = index.rarity[terms]
    mentioned = np.bincount(positions, rarity * likeness[terms], len(contents.ends))
    return (
        mentioned / np.maximum(np.bincount(positions, rarity, len(contents.ends)), 1e-9)
    ).astype("f")
