"""How much each term says of each service, read from the index's postings."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import begins_run
from indexer.store import Generation
from indexer.text.profile import Zone

# Names say what a service is for. Inner fields are left out: their types are often borrowed.
_ZONE_WEIGHTS = {
    Zone.SERVICE_NAME: 2.0,
    Zone.SERVICE_DOCUMENTATION: 1.0,
    Zone.NAME: 1.0,
    Zone.INPUT: 1.0,
    Zone.OUTPUT: 1.0,
    Zone.DOCUMENTATION: 0.5,
    Zone.DETAIL: 0.3,
}
_HEADLINE_ZONES = (Zone.SERVICE_NAME, Zone.SERVICE_DOCUMENTATION, Zone.NAME, Zone.DOCUMENTATION)


class ServiceTerms:
    """A sparse table of services by terms, as parallel arrays in order of term."""

    def __init__(self, generation: Generation) -> None:
        self._words, self._uses = generation.strings("words"), generation.array("word_services")
        self._word_terms = generation.array("word_terms")
        starts = generation.array("posting_starts")
        self.size = len(generation.services)
        zones = np.array([_ZONE_WEIGHTS.get(zone, 0) for zone in Zone], np.float32)
        postings = generation.array("posting_counts")
        mentions = np.einsum("pz,z->p", postings, zones)
        # Numbers are versions and serials. They sort first, before the character that follows 9.
        mentions[: starts[bisect_left(generation.strings("terms"), ":")]] = 0
        owners = generation.unit_owners[generation.array("posting_units")]
        # A term's postings are in order of unit, so those of one service stand together.
        is_first = begins_run(owners)
        is_first[starts[starts < len(owners)]] = True
        firsts = np.flatnonzero(is_first)
        counts = np.add.reduceat(mentions, firsts)
        headlines = np.zeros(len(owners), bool)
        for zone in _HEADLINE_ZONES:
            headlines |= postings[:, zone] > 0
        self.in_headline = np.logical_or.reduceat(headlines, firsts)[counts > 0]
        """Whether the service has the term in a name or in documentation, not just in fields."""
        firsts = firsts[counts > 0]

        self.holders = np.diff(np.searchsorted(firsts, starts))
        """For each term, how many services have it."""
        self.terms = np.repeat(np.arange(len(self.holders)), self.holders)
        self.services = owners[firsts]
        self.counts = counts[counts > 0]
        """Mentions, weighted by where they stand."""

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """A TF-IDF of our own, of length 1 for each service."""
        rarity = np.log((self.size + 1) / (self.holders + 0.5))
        weights = np.log1p(self.counts) * rarity[self.terms]
        lengths = np.sqrt(np.bincount(self.services, weights**2, self.size))
        return (weights / lengths[self.services]).astype(np.float32)

    def word(self, term: int) -> str:
        """A term's usual spelling. A plural must be much commoner than the singular to win."""
        order, starts = self._words_by_term
        words, uses = self._words, self._uses
        spellings = {words[row]: uses[row] for row in order[starts[term] : starts[term + 1]]}
        return max(spellings, key=lambda word: spellings[word] / (4 if word[-1] == "s" else 1))

    @cached_property
    def _words_by_term(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        terms = self._word_terms
        order = np.argsort(terms, kind="stable")
        return order, np.searchsorted(terms[order], np.arange(len(self.holders) + 1))
