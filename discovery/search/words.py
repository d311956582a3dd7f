"""Word search: BM25F over each unit's zones, exact identifiers, and phrases."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from indexer.arrays import Rows, Scores, begins_run, spans
from indexer.embeddings import tfidf
from indexer.store import Generation
from indexer.text.profile import Zone, identifier_key

if TYPE_CHECKING:
    from indexer.store.staging import Staged

_ZONE_WEIGHTS = {
    Zone.NAME: 3.0,
    Zone.DOCUMENTATION: 1.0,
    Zone.INPUT: 1.0,
    Zone.INNER_INPUT: 0.5,
    Zone.OUTPUT: 1.0,
    Zone.INNER_OUTPUT: 0.5,
    Zone.SERVICE_NAME: 1.5,
    Zone.SERVICE_DOCUMENTATION: 0.5,
    Zone.DETAIL: 0.3,
    Zone.REMOTE: 0.2,
}
_SATURATION, _LENGTH_EFFECT = 1.5, 0.5
_ALWAYS_SCORED = 20_000
_POSTINGS_AT_ONCE = 1 << 16


def save_word_weights(staged: "Staged") -> None:
    """Do the part of BM25F (Robertson, Zaragoza and Taylor, 2004) that no query changes."""
    starts, units = staged.array("posting_starts"), staged.array("posting_units")
    counts = staged.array("posting_counts")
    lengths = np.diff(staged.array("zone_starts")).reshape(-1, len(Zone))
    usual = np.maximum(lengths.sum(axis=0), 1) / np.maximum(np.count_nonzero(lengths, axis=0), 1)
    weights = np.array([_ZONE_WEIGHTS[zone] for zone in Zone], np.float32)
    scales = (weights / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / usual)).astype(np.float32)
    frequency = np.empty(len(units), np.float32)
    for at in range(0, len(units), _POSTINGS_AT_ONCE):
        part = slice(at, at + _POSTINGS_AT_ONCE)
        frequency[part] = np.einsum("pz,pz->p", counts[part], scales.take(units[part], axis=0))
    staged.save_array("posting_weights", frequency / (frequency + np.float32(_SATURATION)))

    # A word that one huge service repeats is still rare among services, so both views count.
    new_owners = begins_run(staged.unit_owners[units])
    new_owners[starts[:-1]] = True
    services = np.diff(np.searchsorted(new_owners.nonzero()[0], starts))
    holders = np.diff(starts)
    rarity = (_idf(holders, len(lengths)) + _idf(services, len(staged.services))) / 2
    staged.save_array("term_rarity", rarity.astype(np.float32))

    zones = np.zeros(len(counts), np.uint16)
    for zone in Zone:
        zones |= (counts[:, zone] > 0) * np.uint16(1 << zone)
    staged.save_array("posting_zones", zones)

    if not staged.has("vectors"):
        mentions = 1 + np.einsum("pz,z->p", counts, weights)
        values = tfidf.weights(mentions, np.repeat(holders, holders), len(lengths))
        norms = np.sqrt(np.bincount(units, values * values, len(lengths)))
        staged.save_array("posting_tfidf", (values / norms[units]).astype(np.float32))


def _idf(holders: Rows, total: int) -> Scores:
    return np.log(1 + (total - holders + 0.5) / (holders + 0.5))


class WordIndex:
    """Terms go by their numbers in the `Lexicon`."""

    def __init__(self, generation: Generation) -> None:
        self.rarity = generation.array("term_rarity")
        self._starts = generation.array("posting_starts")
        self._units = generation.array("posting_units")
        self._weights = generation.array("posting_weights")
        self._tfidf = generation.array("posting_tfidf") if generation.has("posting_tfidf") else None
        self._sequence = generation.array("term_sequence")
        self._zone_starts = generation.array("zone_starts")
        self._zones = generation.array("posting_zones")
        self._identifiers = generation.array("identifiers")
        self.size = (len(self._zone_starts) - 1) // len(Zone)

    def bm25(self, terms: Sequence[int]) -> Scores:
        """Every unit's score, as a share of the most that these terms could give."""
        # In a large catalogue, words such as "get" are most of the work and none of the answer.
        most = max(_ALWAYS_SCORED, self.size // 4)
        terms = [t for t in terms if self._starts[t + 1] - self._starts[t] <= most] or terms
        rarity = self.rarity[terms]
        return self._accumulate(terms, rarity / max(rarity.sum(), 1e-9), self._weights)

    def tfidf_cosines(self, terms: Sequence[int]) -> Scores:
        assert self._tfidf is not None
        numbers = np.array(terms, np.int64)
        query = tfidf.weights(1, self._starts[numbers + 1] - self._starts[numbers], self.size)
        return self._accumulate(terms, query / max(float(np.linalg.norm(query)), 1e-9), self._tfidf)

    def named(self, identifier: str) -> tuple[Rows, Rows]:
        """The units that have an operation, service or field of just this name, and which."""
        key = identifier_key(identifier) << 32
        first, last = self._identifiers.searchsorted(np.array([key, key | 0xFFFFFFFF], np.uint64))
        found = (self._identifiers[first:last] & 0xFFFFFFFF).astype(np.int64)
        return found >> 2, found & 3

    def zones_of(self, term: int, units: Rows) -> Rows:
        """For each unit, in ascending order, a bit for each of its zones that has the term."""
        first, last = self._starts[term : term + 2].tolist()
        holders = self._units[first:last]
        places = holders.searchsorted(units.astype(holders.dtype))
        has_it = holders.take(places, mode="clip") == units
        return self._zones[first:last].take(places, mode="clip") * has_it

    def name_terms(self, units: Rows) -> tuple[Rows, Rows]:
        """The terms of the units' names, each after its unit's position."""
        cells = units * len(Zone) + Zone.NAME
        starts, ends = self._zone_starts[cells], self._zone_starts[cells + 1]
        return np.repeat(np.arange(len(units)), ends - starts), self._sequence[spans(starts, ends)]

    def holding(self, terms: Sequence[int], zones: Iterable[Zone]) -> Rows:
        """The units in which these terms follow one another within one of the zones."""
        rarest = min(terms, key=lambda term: self._starts[term + 1] - self._starts[term])
        units = self._units[self._starts[rarest] : self._starts[rarest + 1]].astype(np.int64)
        cells = (units[:, None] * len(Zone) + np.array(sorted(zones))).ravel()
        starts = self._zone_starts[cells]
        places = spans(starts, np.maximum(starts, self._zone_starts[cells + 1] - len(terms) + 1))
        for offset, term in enumerate(terms):
            places = places[self._sequence[places + offset] == term]
        found = (self._zone_starts.searchsorted(places, side="right") - 1) // len(Zone)
        return found[begins_run(found)]

    def _accumulate(self, terms: Sequence[int], factors: Scores, weights: Scores) -> Scores:
        scores = np.zeros(self.size, np.float32)
        for term, factor in zip(terms, factors.astype(np.float32), strict=True):
            postings = slice(self._starts[term], self._starts[term + 1])
            np.add.at(scores, self._units[postings], weights[postings] * factor)
        return scores
