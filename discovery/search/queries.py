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
from discovery.search.syntax import Condition, read_operators, tasks_of
from indexer.arrays import Mask, Rows, union
from indexer.store import Generation
from indexer.text import split, surfaces
from indexer.text.direction import direction_of
from indexer.text.profile import Zone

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
        allowed = self._meeting(conditions, whole_services=options.by == "service")
        if not split(text):
            return Reading(None, None, allowed)

        names = self._exact_names(text) if recipe.exact_names and not conditions else None
        repaired = None
        if options.repair and recipe.spelling:
            better = self._repair(query, conditions)
            if better != query:
                text = read_operators(better)[0] if options.operators else better
                if not (names and len(names.units) and len(split(text)) > 1):
                    repaired = better
                    names = names and self._exact_names(text, typed=query)
                elif " " not in query:
                    names = names._replace(is_identifier=True)
        tasks = tasks_of(text) if recipe.tasks else [text]
        intents = [self._intent(task, conditions, recipe) for task in tasks]
        demands = any(not c.negated and surfaces(c.text) for c in conditions)
        return Reading(Request(intents, recipe, names, demands), repaired, allowed)

    def _repair(self, query: str, conditions: list[Condition]) -> str:
        """What stands under an operator is taken as typed."""
        if not conditions:
            return self._speller.repair(query)
        kept = "|".join(re.escape(condition.text) for condition in conditions if condition.text)
        pieces = re.split(f"({kept}|(?i:input:|output:))" if kept else "($^)", query)
        return "".join(p if at % 2 else self._speller.repair(p) for at, p in enumerate(pieces))

    def _exact_names(self, text: str, typed: str | None = None) -> ExactNames:
        is_one_token = " " not in (typed or text) and len(split(text)) > 1
        is_identifier = is_one_token or bool(_HTTP_OPERATION.fullmatch(text))
        return ExactNames(*self._ranker.words.named(text), is_identifier)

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
            words, (vector, vector), surfaces(given), surfaces(wanted), related=recipe.related_words
        )

    def _meeting(self, conditions: list[Condition], *, whole_services: bool) -> Mask | None:
        owners, allowed = self._ranker.owners, None
        for condition in conditions:
            if not surfaces(condition.text):
                continue
            holds = np.zeros(len(owners), bool)
            holds[self._holding(condition)] = True
            if condition.negated and whole_services:
                holds = np.isin(owners, owners[holds])
            meets = ~holds if condition.negated else holds
            allowed = meets if allowed is None else allowed & meets
        return allowed

    def _holding(self, condition: Condition) -> Rows:
        """A name matches whether it is written apart or run together: zip code, zipcode."""
        words = surfaces(condition.text)
        spellings = [words]
        if len(words) > 1:
            spellings.append(["".join(words)])
        elif condition.side and len(words[0]) >= _SHORTEST_COMPOUND:
            spellings.append(self._speller.separate(words[0][:40]) or [])
        found = [np.empty(0, np.int64)]
        for spelling in spellings:
            terms = [n for word in spelling if (n := self.lexicon.term_number(word)) is not None]
            if terms and len(terms) == len(spelling):
                found.append(self._ranker.words.holding(terms, _SIDES[condition.side]))
        return union(*found)
