"""Users' text, made safe to write to a terminal."""

import re

# Control characters, marks that reorder the text around them, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, *, keep_lines: bool = False) -> str:
    cleaned = _UNPRINTABLE.sub(" ", str(text))
    return cleaned if keep_lines else cleaned.replace("\n", " ")
