"""The array code against the formulas, written out plainly."""

import math

import numpy as np
import pytest

from discovery.search.lexicon import Lexicon
from discovery.search.words import _ZONE_WEIGHTS, WordIndex
from indexer.text import analyze
from indexer.text.profile import Zone


@pytest.fixture(scope="module")
def documents(sample_catalog):
    """Each unit as its service's row and its zones' terms, straight from the profiles."""
    generation, units = sample_catalog.snapshot.generation, []
    for row in range(len(generation.services)):
        profile = generation.profile(row)
        terms = iter([profile.terms[n] for n in np.frombuffer(profile.occurrences, np.int32)])
        for lengths in np.frombuffer(profile.lengths, np.int32).reshape(-1, len(Zone)):
            units.append((row, [[next(terms) for _ in range(length)] for length in lengths]))
    return units


def numbers(generation, text):
    return [Lexicon(generation).term_number(token.surface) for token in analyze(text)]


def test_bm25f(sample_catalog, documents):
    def idf(holders, total):
        return math.log(1 + (total - holders + 0.5) / (holders + 0.5))

    usual = [np.mean([len(z[zone]) for _, z in documents if z[zone]]) for zone in Zone]
    expected, most = np.zeros(len(documents)), 0
    for token in analyze("send weather code"):
        holders = [row for row, zones in documents if any(token.term in zone for zone in zones)]
        rarity = (idf(len(holders), len(documents)) + idf(len(set(holders)), 61)) / 2
        most += rarity
        for unit, (_, zones) in enumerate(documents):
            frequency = sum(
                _ZONE_WEIGHTS[z]
                * zones[z].count(token.term)
                / (0.5 + 0.5 * len(zones[z]) / usual[z])
                for z in Zone
            )
            expected[unit] += rarity * frequency / (frequency + 1.5)
    generation = sample_catalog.snapshot.generation
    found = WordIndex(generation).bm25(numbers(generation, "send weather code"))
    assert found == pytest.approx(expected / most, abs=1e-5)


@pytest.mark.parametrize("phrase", ["zip code", "code zip", "tracking number", "weather"])
def test_phrases(sample_catalog, documents, phrase):
    wanted = f" {' '.join(token.term for token in analyze(phrase))} "
    expected = [
        unit
        for unit, (_, zones) in enumerate(documents)
        if any(wanted in f" {' '.join(zone)} " for zone in zones)
    ]
    generation = sample_catalog.snapshot.generation
    assert WordIndex(generation).holding(numbers(generation, phrase), Zone).tolist() == expected
