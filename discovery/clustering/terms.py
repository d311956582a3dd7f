"""How much each term says of each service, read from the index's postings."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from indexer.store import Generation
from indexer.store.strings import Strings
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


class ServiceTerms:
    """A sparse table of services by terms, as parallel arrays in order of term."""

    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        first_units, starts = generation.array("first_units"), generation.array("posting_starts")
        self.size = len(first_units) - 1
        zones = np.array([_ZONE_WEIGHTS.get(zone, 0) for zone in Zone], np.float32)
        mentions = np.einsum("pz,z->p", generation.array("posting_counts"), zones)
        # Numbers are versions and serials. They sort first, before the character that follows 9.
        mentions[: starts[bisect_left(generation.strings("terms"), ":")]] = 0
        owners = np.repeat(np.arange(self.size, dtype=np.int32), np.diff(first_units))
        owners = owners[generation.array("posting_units")]
        # A term's postings are in order of unit, so those of one service stand together.
        is_first = np.diff(owners, prepend=-1) != 0
        is_first[starts[starts < len(owners)]] = True
        firsts = np.flatnonzero(is_first)
        counts = np.add.reduceat(mentions, firsts)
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
        """A term's usual spelling. Each further letter must double the services that use it."""
        return self._words[self._spellings[term]]

    @cached_property
    def _words(self) -> Strings:
        return self._generation.strings("words")

    @cached_property
    def _spellings(self) -> NDArray[np.intp]:
        lengths = np.diff(self._generation.array("words.offsets"))
        uses = self._generation.array("word_services").clip(min=1)
        by_use = np.argsort(lengths - np.log2(uses), kind="stable")
        terms, first = np.unique(self._generation.array("word_terms")[by_use], return_index=True)
        spellings = np.zeros(len(self.holders), np.intp)
        spellings[terms] = by_use[first]
        return spellings
