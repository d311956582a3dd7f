"""A search from start to finish: read, filter, rank, order, and cut to a page."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from discovery.qos.ratings import Ratings
from discovery.search.examples import Example, compared_units, example_intent, file_name, own_rows
from discovery.search.facets import Facets, all_of
from discovery.search.hits import HitBuilder, Outcome
from discovery.search.options import SearchOptions
from discovery.search.ordering import Ordered, blend_with_qos, first_of_each, order
from discovery.search.queries import QueryReader
from discovery.search.ranking import RECIPES, Ranked, Ranker, Request
from discovery.search.results import Answer, Hit
from discovery.search.syntax import checked
from indexer.arrays import Mask, Rows, spans
from indexer.store import Generation

# Candidates asked of the vector scan: at least, per result wanted, and when counting matches.
_LEAST_DEPTH, _DEPTH_PER_RESULT, _COUNTING_DEPTH = 384, 8, 1_000
_DEEPENING = 4
_NO_QOS = (
    "No service has QoS measurements yet, so all are unrated. Write a table with "
    "`discovery qos template`, fill it in, and load it with `discovery qos import FILE`."
)


class Engine:
    """Searches one generation. It keeps nothing from one query to the next, so threads share it."""

    def __init__(self, generation: Generation) -> None:
        self.recipes = dict(RECIPES)
        self._generation = generation
        self._ranker = Ranker(generation)
        self._reader = QueryReader(generation, self._ranker)
        self._facets = Facets(generation)
        self._hits = HitBuilder(generation)
        self._families = generation.array("families")

    def search(self, query: str, options: SearchOptions, ratings: Ratings) -> Answer:
        text = checked(query)
        reading = self._reader.read(text, options, self.recipes[options.ranker])
        allowed = reading.allowed
        if text and reading.request is None and allowed is None and not reading.notes:
            allowed = np.zeros(len(self._ranker.owners), bool)  # Nothing but punctuation.
        answer = self._answer(text, reading.request, allowed, options, ratings)
        answer.repaired = reading.repaired
        answer.notes += reading.notes
        return answer

    def like(
        self,
        example: Example,
        options: SearchOptions,
        ratings: Ratings,
        *,
        exclude_self: bool = False,
    ) -> Answer:
        profile, encoder = example.profile, self._generation.encoder
        texts = [*(profile.sentences[unit] for unit in compared_units(profile)), profile.sentence]
        recipe = self.recipes[options.ranker]
        vectors = encoder.encode(texts) if encoder else None
        intent = example_intent(self._reader.interpreter, profile, vectors)
        own = self._units_of(own_rows(self._generation, example))
        request = Request([intent], recipe, favoured=own if recipe.exact_names else None)
        allowed = self._all_but(own) if exclude_self else None
        answer = self._answer(example.service, request, allowed, options, ratings)
        answer.query_id = file_name(example.path)
        return answer

    def similar(self, row: int, options: SearchOptions, ratings: Ratings) -> list[Hit]:
        ranker, profile, vectors = self._ranker, self._generation.profile(row), None
        own = self._units_of(np.array([row]))
        if ranker.units and ranker.services is not None:
            operations = ranker.units.vectors[own[compared_units(profile)]]
            vectors = np.vstack([operations, ranker.services[row]])
        intent = example_intent(self._reader.interpreter, profile, vectors)
        request = Request([intent], self.recipes[options.ranker])
        return self._answer("", request, self._all_but(own), options, ratings).results

    def _answer(
        self,
        query: str,
        request: Request | None,
        allowed: Mask | None,
        options: SearchOptions,
        ratings: Ratings,
    ) -> Answer:
        masks = self._facets.masks(options.filters, ratings)
        if request and options.nearest_clusters:
            masks["nearest"] = self._nearest_clusters(request, options.nearest_clusters)
        outcome, leaders = self._find(request, allowed, all_of(masks.values()), options, ratings)
        ordered, end = outcome.ordered, options.offset + options.limit
        answer = Answer(
            query=query,
            results=self._results(outcome, leaders[options.offset : end].tolist(), options.fold),
            weak=bool(len(leaders)) and not ordered.good.any(),
            matches=int(ordered.good[leaders].sum()),
            more=len(leaders) > end,
            words=self._matching_words(request),
        )
        filters = options.filters
        if (
            filters.classes or filters.thresholds or options.qos_weight
        ) and not ratings.any_measured:
            answer.notes = [_NO_QOS]
        if options.facets:
            if masks:
                outcome, _ = self._find(request, allowed, None, replace(options, offset=0), ratings)
            good = outcome.ordered.only(outcome.ordered.good.nonzero()[0])
            keys = (
                self._fold_keys(outcome.ranked, good, outcome.by_service) if options.fold else None
            )
            answer.facets = self._facets.counts(good.services, keys, masks, ratings)
        return answer

    def _find(
        self,
        request: Request | None,
        units: Mask | None,
        services: Mask | None,
        options: SearchOptions,
        ratings: Ratings,
    ) -> tuple[Outcome, Rows]:
        """Search ever deeper until the page is full. Also gives the ranks that are not folded."""
        ranker, by_service = self._ranker, options.by == "service"
        passing = None if services is None else np.repeat(services, np.diff(ranker.first_units))
        allowed = all_of([units, passing])
        wanted = options.offset + options.limit + 1
        depth = max(_COUNTING_DEPTH if options.facets else _LEAST_DEPTH, _DEPTH_PER_RESULT * wanted)
        if options.exact:
            depth = 2 * len(ranker.owners) + 2
        while True:
            if request is None:
                ranked, ordered = self._list(allowed, options, ratings)
            else:
                ranked = ranker.rank(request, depth, allowed)
                ordered = order(ranker.owners[ranked.units], ranked.scores, by_service=by_service)
                ordered = blend_with_qos(ordered, ratings.scores, options.qos_weight)
            leaders = np.arange(len(ordered.services))
            if options.fold:
                leaders = first_of_each(self._fold_keys(ranked, ordered, by_service))
            if len(leaders) >= wanted or ranked.complete:
                return Outcome(request, ranked, ordered, ratings, by_service), leaders
            depth *= _DEEPENING

    def _list(
        self, allowed: Mask | None, options: SearchOptions, ratings: Ratings
    ) -> tuple[Ranked, Ordered]:
        """With nothing to rank by, go by name, or by QoS if that has any weight."""
        owners = self._ranker.owners
        units = np.arange(len(owners)) if allowed is None else allowed.nonzero()[0]
        positions = np.arange(len(units))
        if options.by == "service":
            positions = first_of_each(owners[units])
        services = owners[units[positions]]
        keys = [self._places_by_name[services]]
        if options.qos_weight:
            keys.append(-np.nan_to_num(ratings.scores[services], nan=-1))
        scores = np.zeros(len(units), np.float32)
        listed = Ordered(positions, services, scores[positions], np.ones(len(positions), bool))
        return Ranked(units, scores, scores, units, [], True), listed.only(np.lexsort(keys))

    def _results(self, outcome: Outcome, ranks: list[int], fold: bool) -> list[Hit]:
        hits = [self._hits.hit(outcome, rank) for rank in ranks]
        if fold:
            keys = self._fold_keys(outcome.ranked, outcome.ordered, outcome.by_service)
            leaders = dict(zip(keys[ranks].tolist(), hits, strict=True))
            copies = np.isin(keys, keys[ranks])
            copies[ranks] = False
            for rank in copies.nonzero()[0].tolist():
                leaders[keys[rank]].copies.append(self._hits.hit(outcome, rank, brief=True))
        return hits

    def _fold_keys(self, ranked: Ranked, ordered: Ordered, by_service: bool) -> Rows:
        families = self._families[ordered.services].astype(np.int64)
        if by_service:
            return families
        signatures = self._generation.array("unit_signatures")
        return families << 32 | signatures[ranked.units[ordered.positions], 1]

    def _nearest_clusters(self, request: Request, count: int) -> Mask:
        """A cluster is as near as the sum of its members' scores among the best few."""
        ranked = self._ranker.rank(request, _LEAST_DEPTH, None)
        owners, clusters = self._ranker.owners[ranked.units], self._facets.clusters
        best = order(owners, ranked.scores, by_service=True)
        weights = np.maximum(best.scores, 0) / np.arange(1, len(best.scores) + 1)
        nearness = np.bincount(clusters[best.services], weights, minlength=1)
        return np.isin(clusters, np.argsort(-nearness, kind="stable")[:count])

    def _units_of(self, rows: Rows) -> Rows:
        return spans(self._ranker.first_units[rows], self._ranker.first_units[rows + 1])

    def _all_but(self, units: Rows) -> Mask:
        allowed = np.ones(len(self._ranker.owners), bool)
        allowed[units] = False
        return allowed

    def _matching_words(self, request: Request | None) -> list[str]:
        numbers = [term for intent in request.intents for term in intent.terms] if request else []
        return [
            word for term in dict.fromkeys(numbers) for word in self._reader.lexicon.forms(term)
        ]

    @cached_property
    def _places_by_name(self) -> Rows:
        names = [service.name.casefold() for service in self._generation.services]
        return np.argsort(sorted(range(len(names)), key=names.__getitem__))
