"""Saying why a result matched."""

from functools import cache

from discovery.search.coverage import ANYWHERE, INPUT_ZONES, OUTPUT_ZONES, Coverage
from discovery.search.lexicon import Lexicon
from discovery.search.ranking import NAME_BONUS, Ranked, Request
from indexer.text.profile import Named, Zone

_PLACES = {
    Zone.NAME: "operation name",
    Zone.DOCUMENTATION: "documentation",
    Zone.INPUT: "input",
    Zone.INNER_INPUT: "input",
    Zone.OUTPUT: "output",
    Zone.INNER_OUTPUT: "output",
    Zone.SERVICE_NAME: "service name",
    Zone.SERVICE_DOCUMENTATION: "service description",
    Zone.DETAIL: "details",
    Zone.REMOTE: "details",
}
_WORDS_SHOWN = 6
_LIKENESS_SHOWN = 0.3
_CLOSE_IN_MEANING = 0.5


class Explainer:
    """Explains results from one generation."""

    def __init__(self, lexicon: Lexicon, *, has_model: bool) -> None:
        self._lexicon = lexicon
        self._has_model = has_model

    def why(self, request: Request, ranked: Ranked, position: int) -> list[str]:
        reasons = []
        if request.names and len(request.names.units):
            kinds = request.names.kinds[request.names.units == ranked.units[position]].tolist()
            if kinds and NAME_BONUS[request.names.typed_as][kind := Named(min(kinds))]:
                reasons.append(f"exact {kind.name.lower()} name")
        reasons += self._word_reasons(ranked.coverage[ranked.tasks[position]], position)
        if self._has_model and ranked.meaning[position] >= _CLOSE_IN_MEANING:
            reasons.append("close in meaning")
        return reasons or ["among the nearest in meaning"]

    def _word_reasons(self, coverage: Coverage, position: int) -> list[str]:
        intent = coverage.intent
        first, last = coverage.positions.searchsorted((position, position + 1)).tolist()
        columns = (coverage.words, coverage.zones, coverage.terms, coverage.likeness)
        best: dict[int, tuple[float, Zone, int]] = {}
        rows = zip(*(column[first:last].tolist() for column in columns), strict=True)
        for word, zones, term, likeness in rows:
            if likeness >= _LIKENESS_SHOWN:
                weight, zone = _best_zone(zones, word in intent.given, word in intent.wanted)
                if word not in best or likeness * weight > best[word][0]:
                    best[word] = (likeness * weight, zone, term)

        places: dict[str, list[str]] = {}
        for word in sorted(sorted(best, key=lambda at: -intent.words[at].weight)[:_WORDS_SHOWN]):
            _, zone, term = best[word]
            typed = intent.words[word]
            text = (
                typed.surface
                if term == typed.term
                else f"{self._lexicon.forms(term)[0]} (for {typed.surface})"
            )
            places.setdefault(_PLACES[zone], []).append(text)
        return [f"{place}: {', '.join(words)}" for place, words in places.items()]


@cache
def _best_zone(zones: int, is_given: bool, is_wanted: bool) -> tuple[float, Zone]:
    """Of a set of zones, the one to name: that on the side asked for, else the weightiest."""
    asked = (INPUT_ZONES if is_given else ()) + (OUTPUT_ZONES if is_wanted else ())
    return max(
        (float(ANYWHERE[1 << zone]) + (zone in asked), zone) for zone in Zone if zones >> zone & 1
    )
