"""The QoS classes, best first."""

from indexer.errors import DiscoveryError

CLASSES = ("platinum", "gold", "silver", "bronze", "unrated")
UNRATED = CLASSES.index("unrated")

LOWEST_SCORES = (0.81, 0.71, 0.61, 0.0)
"""Where each rated class begins: the bands of the QWS dataset (Al-Masri and Mahmoud, 2007)."""

_NAMES = {
    spelling: name
    for spellings in (CLASSES, ("1", "2", "3", "4"), ("excellent", "good", "average", "poor"))
    for spelling, name in zip(spellings, CLASSES, strict=False)
}


def parse_class(text: str) -> str:
    name = _NAMES.get(text.strip().casefold().rstrip(".").removesuffix(".0"))
    if name is None:
        raise DiscoveryError(
            f"{text[:60]!r} is not a QoS class. Use {', '.join(CLASSES)}; 1 to 4; or Excellent, "
            "Good, Average or Poor."
        )
    return name
