"""Scoring units against intents. For one task, a score depends on nothing else that is found.

The nearest vectors and the best BM25 scores nominate candidates, and each candidate is then
scored exactly on every signal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from discovery.search.coverage import Coverage, match_words, name_share
from discovery.search.intent import Intent
from discovery.search.vectors import UnitVectors, cosines
from discovery.search.words import WordIndex
from indexer.arrays import Mask, Rows, Scores, largest, union
from indexer.store import Generation
from indexer.text.profile import Named


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The weight of each signal, and the steps that read a query. One serves every catalogue."""

    meaning: float = 1.0
    """Cosine between the query and the operation's sentence."""
    service: float = 0.15
    """Cosine between the query and the sentence of the operation's service."""
    bm25: float = 0.08
    coverage: float = 0.4
    """The share of the query's words, by rarity, that the operation has."""
    rare_words: float = 0.5
    """The operation has all the query's words, and one of them is rare."""
    direction: float = 0.4
    """Given words among the inputs and wanted words among the outputs, less the reverse."""
    name_coverage: float = 0.2
    """In a request of several tasks, the share of the operation's name that it mentions."""
    joined_words: bool = True
    """Let "zip code" match zipcode."""
    exact_names: bool = True
    spelling: bool = True
    tasks: bool = True
    gist: bool = True

    @property
    def total(self) -> float:
        return self.meaning + self.service + self.bm25 + self.coverage


_NOTHING = Recipe(**{name: type(value)() for name, value in vars(Recipe()).items()})
RECIPES = {
    "default": Recipe(),
    "words": replace(_NOTHING, bm25=1),
    "embedding": replace(_NOTHING, meaning=1),
}

# Added for an exact name, by how it was typed. An identifier outranks all else; words break ties.
NAME_BONUS = {
    "identifier": {Named.OPERATION: 2.0, Named.SERVICE: 2.0, Named.FIELD: 1.0},
    "word": {Named.OPERATION: 0.5, Named.SERVICE: 0.1, Named.FIELD: 0.0},
    "words": {Named.OPERATION: 0.03, Named.SERVICE: 0.0, Named.FIELD: 0.0},
}
# How far each task's best match is raised towards the best of all, so that none goes unanswered.
_LEVELLING = 0.8
_WORD_CANDIDATES = 0.5
_SAMPLE_STEP = 61


class ExactNames(NamedTuple):
    units: Rows
    kinds: Rows
    typed_as: Literal["identifier", "word", "words"]


@dataclass(frozen=True)
class Request:
    """Everything that ranking needs of a query or an example."""

    intents: Sequence[Intent]
    recipe: Recipe
    names: ExactNames | None = None
    demands_words: bool = False
    """Whether operators demand words, so that any unit that is allowed is a candidate."""
    favoured: Rows | None = None
    """Units that come first whatever they score: an example's own match."""


@dataclass(frozen=True)
class Ranked:
    """Candidates in order of unit, with the evidence for their scores."""

    units: Rows
    scores: Scores
    meaning: Scores
    tasks: Rows
    """The intent that each unit answers best."""
    coverage: list[Coverage]
    complete: bool
    """Whether a deeper search would find nothing more."""


class Ranker:
    """Scores the units of one generation."""

    def __init__(self, generation: Generation) -> None:
        self.words = WordIndex(generation)
        self.first_units = generation.array("first_units")
        self.owners = generation.unit_owners
        self._rarest = float(self.words.rarity.max(initial=1e-9))
        dense = generation.has("vectors")
        self.units = UnitVectors(generation) if dense else None
        self.services = generation.service_vectors if dense else None

    def rank(self, request: Request, depth: int, allowed: Mask | None) -> Ranked:
        bm25 = [self.words.bm25(intent.terms) for intent in request.intents]
        units, complete = self._candidates(request, bm25, depth, allowed)
        recipe = request.recipe
        coverage = [match_words(self.words, intent, units) for intent in request.intents]
        meaning = np.array([self._meaning(intent, units) for intent in request.intents])
        scores = recipe.meaning * meaning
        for row, intent, words, covered in zip(
            scores, request.intents, bm25, coverage, strict=True
        ):
            row += recipe.bm25 * words[units] + recipe.coverage * covered.share()
            row += recipe.service * self._service_meaning(intent, units)
            row += recipe.rare_words * covered.literal(self._rarest)
            if intent.given or intent.wanted:
                row += recipe.direction * covered.direction()
        scores /= recipe.total

        tasks = np.zeros(len(units), np.int64)
        if len(scores) > 1 and len(units):
            best = scores.max(axis=1, keepdims=True)
            scores += _LEVELLING * (best.max() - best)
            tasks = scores.argmax(axis=0)
            mentioned = name_share(self.words, request.intents, units)
            scores += recipe.name_coverage / recipe.total * (mentioned - 1)
        total = scores.max(axis=0) + self._bonus(request, units)
        return Ranked(units, total, meaning.max(axis=0), tasks, coverage, complete)

    def _candidates(
        self, request: Request, bm25: list[Scores], depth: int, allowed: Mask | None
    ) -> tuple[Rows, bool]:
        found, complete = [np.empty(0, np.int64)], True
        if len(request.intents) > 1:
            depth = max(depth // 2, 1)
        vectors = [intent.vector for intent in request.intents if intent.vector is not None]
        if self.units and vectors and request.recipe.meaning:
            nearest = self.units.nearest(np.array(vectors), depth, allowed)
            found.append(nearest[nearest >= 0])
            complete = bool((nearest >= 0).sum(axis=1).max() < depth)
        wanted = max(int(depth * (_WORD_CANDIDATES if len(found) > 1 else 1)), 1)
        for scores in bm25 if request.recipe.bm25 or len(found) == 1 else ():
            holders = _best_holders(scores if allowed is None else scores * allowed, wanted)
            found.append(holders)
            complete &= len(holders) < wanted
        if request.names:
            named = request.names.units[_bonuses(request.names) > 0]
            if allowed is not None:
                named = named[allowed[named]]
            found.append(named[largest(bm25[0][named], depth)])
        if request.demands_words and allowed is not None:
            found.append(allowed.nonzero()[0][:depth])
        if request.favoured is not None:
            favoured = request.favoured
            found.append(favoured if allowed is None else favoured[allowed[favoured]])
        return union(*found), complete

    def _meaning(self, intent: Intent, units: Rows) -> Scores:
        if self.units is None:
            return self.words.tfidf_cosines(intent.terms)[units]
        if intent.vector is None:
            return np.zeros(len(units), np.float32)
        return cosines(self.units.vectors, units, intent.vector)

    def _service_meaning(self, intent: Intent, units: Rows) -> Scores:
        if self.services is None or intent.service_vector is None:
            return np.zeros(len(units), np.float32)
        return cosines(self.services, self.owners[units], intent.service_vector)

    def _bonus(self, request: Request, units: Rows) -> Scores:
        bonus = np.zeros(len(units), np.float32)
        if request.names and len(request.names.units) and len(units):
            at = units.searchsorted(request.names.units).clip(max=len(units) - 1)
            present = units[at] == request.names.units
            np.maximum.at(bonus, at[present], _bonuses(request.names)[present])
        if request.favoured is not None:
            bonus[np.isin(units, request.favoured)] = 1
        return bonus


def _best_holders(scores: Scores, count: int) -> Rows:
    """Up to `count` units with the highest scores above zero."""
    # A sample suggests a floor that leaves a few times `count`, which is far less to select from.
    sample = np.sort(scores[::_SAMPLE_STEP])
    floor = sample[max(len(sample) - 1 - 4 * count // _SAMPLE_STEP, 0)] if len(sample) else 0
    holders = (scores > floor).nonzero()[0]
    if len(holders) < count and floor:
        holders = (scores > 0).nonzero()[0]
    return holders[largest(scores[holders], count)]


def _bonuses(names: ExactNames) -> Scores:
    return np.array([NAME_BONUS[names.typed_as][kind] for kind in Named], np.float32)[names.kinds]
