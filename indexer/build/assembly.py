"""Merging the services' profiles into the arrays that search reads.

A *unit* is what gets ranked: an operation, or a whole service that has none. Units are numbered
service by service, in order of source and path, so an updated index equals one built afresh.
"""

from itertools import chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from indexer.arrays import begins_run
from indexer.store.records import ServiceRecord, unpack
from indexer.store.staging import Staged
from indexer.text.profile import Profile, Zone


def assemble(staged: Staged) -> list[str]:
    """Save services, units and postings. Return the texts to embed: units', then services'."""
    rows = staged.records.execute(
        "SELECT record, profile FROM services ORDER BY root, path, position"
    )
    records, profiles = [], []
    for record, profile in rows:
        records.append(msgspec.msgpack.decode(record, type=ServiceRecord))
        profiles.append(unpack(profile, Profile))

    staged.save_value("services", records)
    first_units = np.cumsum([0, *(len(profile.names) for profile in profiles)])
    staged.save_array("first_units", first_units)
    staged.save_strings("unit_names", chain.from_iterable(p.names for p in profiles))
    staged.save_strings("unit_keys", chain.from_iterable(p.keys for p in profiles))
    staged.save_strings("unit_summaries", chain.from_iterable(p.summaries for p in profiles))
    signatures = np.frombuffer(b"".join(profile.signatures for profile in profiles), np.uint32)
    staged.save_array("unit_signatures", signatures.reshape(-1, 2))
    _save_identifiers(staged, profiles, first_units)
    _save_words(staged, profiles)
    return [
        *chain.from_iterable(profile.sentences for profile in profiles),
        *(profile.sentence for profile in profiles),
    ]


def _save_identifiers(
    staged: Staged, profiles: list[Profile], first_units: NDArray[np.int64]
) -> None:
    """One sorted number each: 32 bits of key, 30 of unit, and 2 for what it names."""
    packed = [np.empty(0, np.uint64)]
    for profile, first in zip(profiles, first_units.tolist(), strict=False):
        keys, units, kinds = np.frombuffer(profile.identifiers, np.uint32).reshape(-1, 3).T
        packed.append(keys.astype(np.uint64) << 32 | (units + first) << 2 | kinds)
    staged.save_array("identifiers", np.sort(np.concatenate(packed)))


def _save_words(staged: Staged, profiles: list[Profile]) -> None:
    term_of: dict[str, str] = {}
    for profile in profiles:
        term_of.update(zip(profile.words, profile.terms, strict=True))
    words, terms = sorted(term_of), sorted(set(term_of.values()))
    word_ids = {word: number for number, word in enumerate(words)}
    term_ids = {term: number for number, term in enumerate(terms)}
    word_terms = np.array([term_ids[term_of[word]] for word in words], np.int32)

    holders = np.zeros(len(words), np.int32)
    occurrences = [np.empty(0, np.int32)]
    for profile in profiles:
        own = np.array([word_ids[word] for word in profile.words], np.int32)
        holders[own] += 1
        occurrences.append(word_terms[own][np.frombuffer(profile.occurrences, np.int32)])
    lengths = np.frombuffer(b"".join(profile.lengths for profile in profiles), np.int32)
    sequence = np.concatenate(occurrences, dtype=np.min_scalar_type(len(terms)), casting="unsafe")

    staged.save_strings("terms", terms)
    staged.save_strings("words", words)
    staged.save_array("word_terms", word_terms)
    staged.save_array("word_services", holders)
    # Each unit's terms in the order written, zone after zone.
    staged.save_array("term_sequence", sequence)
    staged.save_array("zone_starts", np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]))
    _save_postings(staged, sequence, lengths, len(terms))


def _save_postings(
    staged: Staged, sequence: NDArray[np.unsignedinteger], lengths: NDArray[np.int32], terms: int
) -> None:
    """For each term, the units that hold it, with its count in each of their zones."""
    # One sort of packed numbers: 32 bits of term, 28 of unit and 4 of zone.
    units, zones = np.divmod(np.arange(len(lengths), dtype=np.uint32), len(Zone))
    keys = sequence.astype(np.int64)
    keys <<= 32
    keys |= np.repeat(units << 4 | zones, lengths)
    keys.sort()
    firsts = np.flatnonzero(begins_run(keys))
    repeats = np.diff(firsts, append=len(keys)).clip(max=255).astype(np.uint8)
    keys = keys[firsts]
    is_new = begins_run(keys >> 4)
    counts = np.zeros((np.count_nonzero(is_new), len(Zone)), np.uint8)
    counts.ravel()[(np.cumsum(is_new) - 1) * len(Zone) + (keys & 15)] = repeats
    postings = keys[is_new]
    staged.save_array("posting_starts", np.searchsorted(postings, np.arange(terms + 1) << 32))
    staged.save_array("posting_units", (postings.astype(np.uint32) >> 4).astype(np.int32))
    staged.save_array("posting_counts", counts)
