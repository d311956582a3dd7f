"""A short text that a regular expression matches.

The expression comes from a description, so it is never run: only its character classes are.
"""

import string

import regex

_TOKEN = regex.compile(
    r"""(?P<atom>\\[pP]\{[^}]*\}|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\.
            |\[\^?(?:\\.|-\[[^\]]*\]|[^\]\\])*+\]|\((?:\?(?::|<?[=!]|P?<\w+>|[a-z]+:?))?|.)
        (?:(?P<repeat>[?*+])\??|\{(?P<least>\d{1,9})(?:(?P<comma>,)(?P<most>\d{0,9}))?\}\??)?""",
    regex.VERBOSE | regex.DOTALL,
)
_CANDIDATES = "aA1" + string.ascii_letters + string.digits + string.punctuation + " "
_XML_CLASSES = {r"\i": "a", r"\c": "a"}
_ANCHORS = ("^", "$", r"\b", r"\A", r"\Z", r"\z")
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
_MAX_LENGTH = 500


def matching(pattern: str, min_length: int = 1) -> str:
    """Take every first alternative and fewest repeats, then repeat more to reach the length."""
    shortest = _generate(pattern, 0)
    return (
        _generate(pattern, min_length - len(shortest)) if len(shortest) < min_length else shortest
    )


def _generate(pattern: str, spare: int) -> str:
    texts, ignored, openers = [""], [False], []
    for token in _TOKEN.finditer(pattern[: 4 * _MAX_LENGTH]):
        atom = token["atom"]
        if atom.startswith("("):
            texts.append("")
            ignored.append(ignored[-1])
            openers.append(atom)
            continue
        if atom == "|":
            ignored[-1] = True
            continue
        if atom == ")" and openers:
            ignored.pop()
            text = texts.pop()
            text = "" if openers.pop() in _LOOKAROUNDS else text
        else:
            text = "" if ignored[-1] else _character(atom)
        if text and not ignored[-1]:
            least, most = _repeats(token)
            extra = max(0, min(most - least, -(-spare // len(text))))
            spare -= extra * len(text)
            texts[-1] = (texts[-1] + text * min(least + extra, _MAX_LENGTH))[:_MAX_LENGTH]
    return texts[0]


def _repeats(token: "regex.Match[str]") -> tuple[int, int]:
    if token["least"]:
        most = (token["most"] or _MAX_LENGTH) if token["comma"] else token["least"]
        return int(token["least"]), int(most)
    return {"?": (0, 1), "*": (0, _MAX_LENGTH), "+": (1, _MAX_LENGTH)}.get(token["repeat"], (1, 1))


def _character(atom: str) -> str:
    if atom in _ANCHORS:
        return ""
    if len(atom) == 1:
        return "a" if atom == "." else atom
    try:
        found = regex.search(_XML_CLASSES.get(atom, atom), _CANDIDATES + atom)
    except regex.error:
        return "a"
    return found[0] if found else "a"
