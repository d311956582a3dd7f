"""A value that fits a simple type, under the facets of XML Schema or JSON Schema."""

import base64
import math
from collections.abc import Mapping

from discovery.samples.patterns import matching
from indexer.model import Type

# Keyed by XML Schema primitive or JSON Schema format.
_STOCK = {
    "boolean": "true",
    "date": "2025-01-31",
    "time": "09:30:00Z",
    "dateTime": "2025-01-31T09:30:00Z",
    "dateTimeStamp": "2025-01-31T09:30:00Z",
    "date-time": "2025-01-31T09:30:00Z",
    "duration": "P1D",
    "dayTimeDuration": "P1D",
    "yearMonthDuration": "P1M",
    "gYear": "2025",
    "gYearMonth": "2025-01",
    "gMonth": "--01",
    "gMonthDay": "--01-31",
    "gDay": "---31",
    "language": "en",
    "anyURI": "https://example.com/",
    "uri": "https://example.com/",
    "url": "https://example.com/",
    "email": "name@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
_FRACTIONS = ("decimal", "float", "double", "number")
_WHOLE = ("integer", "int", "long", "short", "byte")
_NEGATIVE = ("negativeInteger", "nonPositiveInteger")
_MAX_LENGTH = 500


def primitive_of(simple: Type) -> str:
    """The first primitive, where JSON Schema allows several."""
    return simple.primitive.partition(" ")[0]


def is_number(primitive: str) -> bool:
    return primitive in _FRACTIONS or primitive.lower().endswith(_WHOLE)


def sample_value(simple: Type) -> str:
    facets = dict(simple.facets)
    stated = facets.get("example") or facets.get("default")
    if simple.values:
        return stated if stated in simple.values else simple.values[0]
    if stated and len(stated) <= _MAX_LENGTH:
        return stated
    primitive = primitive_of(simple)
    shortest = int(_facet(facets, "length", "minLength") or 0)
    shortest = min(max(shortest, 0), _MAX_LENGTH)
    if "pattern" in facets and primitive not in _STOCK and not _has_range(facets):
        return matching(facets["pattern"], max(shortest, 1))
    if is_number(primitive):
        return _number(primitive, facets)
    longest = _facet(facets, "length", "maxLength")
    text = "string".ljust(shortest, "x")[: None if longest is None else int(longest)]
    if primitive == "hexBinary":
        return text.encode().hex()
    if primitive == "base64Binary" or facets.get("format") == "byte":
        return base64.b64encode(text.encode()).decode()
    if primitive in _STOCK:
        return facets.get("minInclusive") or facets.get("maxInclusive") or _STOCK[primitive]
    return _STOCK.get(facets.get("format", ""), text)


def _has_range(facets: Mapping[str, str]) -> bool:
    return any(name.endswith(("clusive", "imum")) for name in facets)


def _number(primitive: str, facets: Mapping[str, str]) -> str:
    """One, if it is in range; otherwise a value at or near a bound."""
    step = abs(_facet(facets, "multipleOf") or 1)
    above, below = _facet(facets, "minExclusive"), _facet(facets, "maxExclusive")
    low, high = _facet(facets, "minInclusive", "minimum"), _facet(facets, "maxInclusive", "maximum")
    # OpenAPI 3.0 marks a bound as exclusive with a flag, and 3.1 with the number itself.
    above = low if facets.get("exclusiveMinimum") == "true" else above
    below = high if facets.get("exclusiveMaximum") == "true" else below
    above = _facet(facets, "exclusiveMinimum") if above is None else above
    below = _facet(facets, "exclusiveMaximum") if below is None else below

    def fits(value: float) -> bool:
        within = (low is None or value >= low) and (high is None or value <= high)
        return within and (above is None or value > above) and (below is None or value < below)

    bounds = [bound for bound in (low, above, high, below) if bound is not None]
    candidates = [-step if primitive in _NEGATIVE else step]
    candidates += [(bound // step + shift) * step for bound in bounds for shift in (0, 1, -1)]
    candidates += [sum(bounds) / len(bounds)] if bounds else []
    value = next(filter(fits, candidates), candidates[0])
    return f"{value:.10f}".rstrip("0").rstrip(".")


def _facet(facets: Mapping[str, str], *names: str) -> float | None:
    for name in names:
        try:
            value = float(facets.get(name, ""))
        except ValueError:
            continue
        if math.isfinite(value):
            return value
    return None
