"""Telling what is given from what is wanted, in a request or in an operation's name."""

import re
from typing import NamedTuple

_FETCH = r"get|gets|find|finds|return|returns|give|gives|show|fetch|retrieve|look up|lookup|list"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<given>.+?)(?:->|=>|→)(?P<wanted>.+)",
        rf"(?:for (?:an? |the )?given|given|from|using|with|i have)\b(?P<given>.+?)"
        rf"\b(?:{_FETCH}|need|want)\b(?P<wanted>.+)",
        r"(?:for (?:an? |the )?given|given)\b(?P<given>.+),(?P<wanted>.+)",
        r"(?:.*\b)?from\b(?P<given>.+?)\b(?:to|into)\b(?P<wanted>.+)",
        r"(?:.*\b)?(?:convert|translate|turn|resolve|map)s?\b(?P<given>.+?)\b(?:to|into)\b(?P<wanted>.+)",
        r"(?P<wanted>.+?)\b(?:given|by|from)\b(?P<given>.+)",
        rf"(?P<wanted>(?:{_FETCH})\b.+?)\bfor\b(?P<given>.+)",
        r"(?!(?:add|send|how|i|we|need|want)\b)"
        r"(?P<given>\w+(?: \w+){0,2}) to (?P<wanted>\w+(?: \w+){0,2})$",
    )
]
_SENTENCE_END = re.compile(r"(?<=[a-z)])[.!?]\s*(?=[A-Z])")
_LONGEST = 300


class Direction(NamedTuple):
    given: str
    wanted: str


def direction_of(text: str) -> Direction | None:
    """Read "given X get Y", "Y by X", "X to Y" and the like from the first sentence."""
    sentence = _SENTENCE_END.split(text[:_LONGEST].strip(), maxsplit=1)[0]
    for form in _FORMS:
        if match := form.match(sentence):
            return Direction(match["given"].strip(), match["wanted"].strip())
    return None
