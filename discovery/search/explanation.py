"""Saying why a result matched."""

from functools import cache

from discovery.search.coverage import ANYWHERE, INPUT_ZONES, OUTPUT_ZONES, Coverage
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
_CLOSE_IN_MEANING = 0.5


def why(request: Request, ranked: Ranked, position: int) -> list[str]:
    """Short reasons for the candidate at this position."""
    reasons = []
    if request.names and len(request.names.units):
        kinds = request.names.kinds[request.names.units == ranked.units[position]].tolist()
        if kinds and NAME_BONUS[request.names.typed_as][kind := Named(min(kinds))]:
            reasons.append(f"exact {kind.name.lower()} name")
    coverage = ranked.coverage[ranked.tasks.item(position)]
    reasons += _word_reasons(coverage, position)
    if coverage.intent.vector is not None and ranked.meaning.item(position) >= _CLOSE_IN_MEANING:
        reasons.append("close in meaning")
    return reasons or ["among the nearest in meaning"]


def _word_reasons(coverage: Coverage, position: int) -> list[str]:
    intent, zones = coverage.intent, coverage.zones[position].tolist()
    found = [at for at, bits in enumerate(zones) if bits]
    if len(found) > _WORDS_SHOWN:
        found = sorted(sorted(found, key=lambda at: -intent.words[at].weight)[:_WORDS_SHOWN])
    places: dict[str, list[str]] = {}
    for at in found:
        zone = _best_zone(zones[at], at in intent.given, at in intent.wanted)
        places.setdefault(_PLACES[zone], []).append(intent.words[at].surface)
    return [f"{place}: {', '.join(words)}" for place, words in places.items()]


@cache
def _best_zone(zones: int, is_given: bool, is_wanted: bool) -> Zone:
    """Of a set of zones, the one to name: that on the side asked for, else the weightiest."""
    asked = (INPUT_ZONES if is_given else ()) + (OUTPUT_ZONES if is_wanted else ())
    held = (zone for zone in Zone if zones >> zone & 1)
    return max(held, key=lambda zone: (zone in asked, ANYWHERE[1 << zone]))
