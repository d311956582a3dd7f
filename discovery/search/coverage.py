"""Matching a query word by word against the zones of each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discovery.search.intent import Intent
from discovery.search.words import WordIndex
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
    """Where each candidate has each word of an intent."""

    intent: Intent
    zones: Rows
    """A row for each candidate and a column for each word, with a bit for each zone."""

    def share(self) -> Scores:
        """Squared, so that a stray word in common earns little and the last word earns most."""
        return self._share(ANYWHERE.take(self.zones)) ** 2

    def literal(self, rarest: float) -> Scores:
        """Near 1 only where all the words stand, wherever that is, and one of them is rare.

        A model knows little of a rare word, so having it is better evidence than any cosine.
        """
        rarity = max((word.weight for word in self.intent.words if word.terms), default=0) / rarest
        evidence = rarity * self._share((self.zones > 0).astype(np.float32))
        return (evidence * evidence * evidence) ** 2

    def direction(self) -> Scores:
        """Both sides must fit, as a geometric mean: an input alone answers nothing."""
        inputs, outputs = _AS_INPUT.take(self.zones), _AS_OUTPUT.take(self.zones)
        given, wanted = self.intent.given, self.intent.wanted
        if not (given and wanted):
            return self._share(inputs, given) if given else self._share(outputs, wanted)
        forward = np.sqrt(self._share(inputs, given) * self._share(outputs, wanted))
        backward = np.sqrt(self._share(inputs, wanted) * self._share(outputs, given))
        return forward - _REVERSAL_PENALTY * backward

    def _share(self, covered: Scores, among: Sequence[int] | None = None) -> Scores:
        weights = [
            word.weight if among is None or at in among else 0
            for at, word in enumerate(self.intent.words)
        ]
        return np.vecdot(covered, np.array(weights, np.float32) / max(sum(weights), 1e-9))


def match_words(index: WordIndex, intent: Intent, units: Rows) -> Coverage:
    zones = np.zeros((len(units), len(intent.words)), np.uint16)
    for column, word in enumerate(intent.words):
        for term in word.terms:
            zones[:, column] |= index.zones_of(term, units)
    return Coverage(intent, zones)


def name_share(index: WordIndex, intents: Sequence[Intent], units: Rows) -> Scores:
    """The share of each unit's name, by rarity, that any of the intents mentions."""
    is_mentioned = np.zeros(len(index.rarity), bool)
    is_mentioned[[term for intent in intents for term in intent.terms]] = True
    positions, terms = index.name_terms(units)
    rarity = index.rarity[terms]
    mentioned = np.bincount(positions, rarity * is_mentioned[terms], len(units))
    whole = np.bincount(positions, rarity, len(units))
    return (mentioned / np.maximum(whole, 1e-9)).astype(np.float32)
