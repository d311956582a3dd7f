"""From a typed query to a request that can be ranked."""

import re
from dataclasses import dataclass

import numpy as np

from discovery.search.coverage import INPUT_ZONES, OUTPUT_ZONES
from discovery.search.intent import Intent, Interpreter, gist
from discovery.search.lexicon import Lexicon
from discovery.search.options import SearchOptions
from discovery.search.ranking import ExactNames, Ranker, Recipe, Request
from discovery.search.spelling import Speller
from discovery.search.syntax import Condition, outside_operators, read_operators, tasks_of
from indexer.arrays import Mask, Rows, union
from indexer.store import Generation
from indexer.text import split, surfaces
from indexer.text.analysis import name_words
from indexer.text.direction import direction_of
from indexer.text.profile import Zone
from indexer.text.stopwords import BOILERPLATE

_HTTP_OPERATION = re.compile(r"(?i)(?:get|put|post|delete|patch|head|options|trace) +/\S*")
_SPACES = re.compile(r"[^\S\n]+")
_SIDES = {"input": INPUT_ZONES, "output": OUTPUT_ZONES, "": tuple(Zone)}
_SHORTEST_COMPOUND = 6


@dataclass(frozen=True)
class Reading:
    """How a query was understood."""

    request: Request | None
    """None when nothing is left to rank by."""
    repaired: str | None
    allowed: Mask | None
    """The units that meet its operators."""
    notes: list[str]


class QueryReader:
    """Reads queries for one generation."""

    def __init__(self, generation: Generation, ranker: Ranker) -> None:
        self.lexicon = Lexicon(generation)
        self.interpreter = Interpreter(generation, self.lexicon)
        self._ranker = ranker
        # Word vectors also know common misspellings; a sentence model's vocabulary does not.
        trusted = generation.manifest.embedding.name == "sentence"
        encoder = generation.encoder if trusted else None
        self._speller = Speller(self.lexicon, encoder.knows if encoder else lambda word: False)

    def read(self, query: str, options: SearchOptions, recipe: Recipe) -> Reading:
        query = _SPACES.sub(" ", query)
        text, conditions = read_operators(query) if options.operators else (query, [])
        ignored = [condition.text for condition in conditions if not _words_of(condition)]
        conditions = [condition for condition in conditions if _words_of(condition)]
        notes = [
            f"{word!r} is too common to be indexed, so it filters nothing." for word in ignored
        ]
        allowed = self._meeting(conditions, whole_services=options.by == "service")
        if not split(text):
            return Reading(None, None, allowed, notes)

        may_be_name = recipe.exact_names and not conditions
        names = self._exact_names(text) if may_be_name else None
        repaired = None
        if options.repair and recipe.spelling:
            repair = self._speller.repair
            better = outside_operators(query, repair) if options.operators else repair(query)
            if better != query:
                text = read_operators(better)[0] if options.operators else better
                # A name that exists as typed needs no repair, though its words are better apart.
                if not (names and len(names.units) and len(split(text)) > 1):
                    repaired = better
                    names = self._exact_names(text, typed=query) if may_be_name else None
        tasks = tasks_of(text) if recipe.tasks else [text]
        intents = [self._intent(task, conditions, recipe) for task in tasks]
        demands = any(not condition.negated for condition in conditions)
        return Reading(Request(intents, recipe, names, demands), repaired, allowed, notes)

    def _exact_names(self, text: str, typed: str | None = None) -> ExactNames:
        units, kinds = self._ranker.words.named(text)
        if " " in (typed or text) or not len(units):
            return ExactNames(
                units, kinds, "identifier" if _HTTP_OPERATION.fullmatch(text) else "words"
            )
        is_word = len(split(text)) == 1 and (
            len(text) < _SHORTEST_COMPOUND or self._speller.is_word(text.lower())
        )
        return ExactNames(units, kinds, "word" if is_word else "identifier")

    def _intent(self, text: str, conditions: list[Condition], recipe: Recipe) -> Intent:
        given, wanted = (
            " ".join(c.text for c in conditions if c.side == side and not c.negated)
            for side in ("input", "output")
        )
        if recipe.direction and not (given or wanted):
            spaced = text if " " in text else " ".join(split(text))
            given, wanted = direction_of(spaced) or ("", "")
            if not (surfaces(given) and surfaces(wanted)):
                given = wanted = ""
        vector = None
        if recipe.meaning:
            vector = self.interpreter.encode(gist(text) if recipe.gist else text)
        words = surfaces(text)
        if given and wanted:
            words = [word for word in words if word != "given"]
        return self.interpreter.intent(
            words, (vector, vector), surfaces(given), surfaces(wanted), join=recipe.joined_words
        )

    def _meeting(self, conditions: list[Condition], *, whole_services: bool) -> Mask | None:
        owners, allowed = self._ranker.owners, None
        for condition in conditions:
            holds = np.zeros(len(owners), bool)
            holds[self._holding(condition)] = True
            if condition.negated and whole_services:
                holds = np.isin(owners, owners[holds])
            meets = ~holds if condition.negated else holds
            allowed = meets if allowed is None else allowed & meets
        return allowed

    def _holding(self, condition: Condition) -> Rows:
        """A name matches whether it is written apart or run together: zip code, zipcode."""
        words, index = _words_of(condition), self._ranker.words
        spellings = [words, ["".join(words)]] if len(words) > 1 else [words]
        if condition.side and len(words) == 1 and len(words[0]) >= _SHORTEST_COMPOUND:
            spellings.append(self._speller.separate(words[0]) or [])
        found = [np.empty(0, np.int64)]
        for spelling in spellings:
            kept = [word for word in spelling if word not in BOILERPLATE]
            terms = [n for word in kept if (n := self.lexicon.term_number(word)) is not None]
            if terms and len(terms) == len(kept):
                found.append(index.holding(terms, _SIDES[condition.side]))
        units = union(*found)
        # Of api_key only "key" is indexed, so the field's whole name must decide.
        parts = [*map(str.lower, split(condition.text)), *spellings[-1]]
        if condition.side and BOILERPLATE.intersection(parts):
            return np.intersect1d(units, index.named(condition.text)[0])
        return units


def _words_of(condition: Condition) -> list[str]:
    return name_words(condition.text) if condition.side else surfaces(condition.text)
