"""Where strings, comments and constants lie in SQL of any dialect, whether or not it parses.

Every query of a log passes through here, but only one of each shape goes on to the parser.
"""

import re
from typing import NamedTuple

COMMENT = (
    r"--[^\n\r]*|/\*[\s\S]*?(?:\*/|\Z)|(?<!\S)\#(?=[ \t\#])[^\n\r]*|(?<![^\n])\#[^\n\r]*"
    r"|\x1b\[[\d;]*m"  # Frameworks colour the queries that they log.
)
QUOTED_NAME = r'"[^"\n]*"|`[^`\n]*`|\[[^\W\d][^\[\]\n]{0,127}\]'
_DOLLAR_STRING = r"\$(?P<tag>(?:[^\W\d]\w*)?)\$[\s\S]*?(?:\$(?P=tag)\$|\Z)"
STRINGS = tuple(
    rf"(?<![\w$]){_DOLLAR_STRING}|(?:\b[nebx])?'(?:{inside})*+'"
    for inside in (r"[^']|''", r"[^'\\]|''|\\[\s\S]", r"[^'\n]|''")
)
"""Standard strings; those with backslash escapes; and, where a quote was lost, those on a line."""

_NUMBER = r"(?<![\w$.])(?:0x[\da-f]++|(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d+)?)(?![\w$])"
_PARAMETER = r"\?\d*|\$\d+|(?<![\w:]):\w+|%s\b|%\(\w+\)s|(?<!\w)@p?\d+\b"
_POSITION = r"\d+(?:\s+(?:asc|desc))?"
_SORT_KEY = rf"{_POSITION}|(?!\d)[\w.]++(?:\([\w.]*\))?"
_POSITIONS = rf"\b(?:group|order)\s+by\s+(?:(?:{_SORT_KEY})\s*,\s*){{0,50}}{_POSITION}\b"
# MySQL and SQLite take "text" for a string. Whoever quotes names does so on both sides.
_DOUBLE_QUOTED = (
    r"""(?:(?<=[^"\s][=>])|(?<=[^"] =)|(?<=[^"] [<!][>=])|(?<=[^"] like)) ?"[^"\n]*"(?![."])"""
)
_SCANNERS = [
    re.compile(
        rf"(?P<comment>{COMMENT})|(?P<string>{string}|{_DOUBLE_QUOTED})|(?P<kept>{QUOTED_NAME}|{_POSITIONS})"
        rf"|(?P<number>{_NUMBER})|(?P<parameter>{_PARAMETER})|(?P<where>\bwhere\b)|(?P<stray>')",
        re.IGNORECASE,
    )
    for string in STRINGS
]
_LEADING_WILDCARD = re.compile(r"""[ \w]?['"][%_]""")
_VALUE = r"(?:-?0|'x')"
_IN_LIST = re.compile(rf"\bin ?\( ?{_VALUE}(?: ?, ?{_VALUE})*+ ?\)")
_ROW = r"\((?:[^()]|\([^()]*+\))*+\)"
_MORE_ROWS = re.compile(rf"(\bvalues ?{_ROW})(?: ?, ?{_ROW})++")
_STAND_IN = re.compile(r"'[xX]'|(?<![\w$.])-?0\b")


class Masked(NamedTuple):
    shape: str
    """Lower case, with no comments, and `0`, `'x'` or `'%x'` standing in for each constant."""
    key: str | None
    """The first constant after WHERE. None if there is none, or it is a bound parameter."""


def string_style(text: str) -> int:
    """The first of `STRINGS` under which no quote is left over and no string runs into a word."""
    for style, scanner in enumerate(_SCANNERS[:-1]):
        if not any(_misread(match) for match in scanner.finditer(text)):
            return style
    return len(STRINGS) - 1


def mask(sql: str) -> Masked:
    constants: list[str | None] = []
    filtering = False

    def replace(match: re.Match[str]) -> str:
        nonlocal filtering
        kind, text = match.lastgroup, match[0]
        if kind == "comment":
            return " "
        if kind in ("kept", "stray", "where"):
            filtering |= kind == "where"
            return text
        if filtering:
            constants.append(None if kind == "parameter" else text.strip("'\" "))
        if kind == "string":
            space = " " if text[0] == " " else ""
            return space + ("'%x'" if _LEADING_WILDCARD.match(text) else "'x'")
        return "0"

    scanner = _SCANNERS[string_style(sql) if "\\'" in sql else 0]
    shape = " ".join(scanner.sub(replace, sql).lower().split()).rstrip("; ")
    shape = _MORE_ROWS.sub(r"\1", _IN_LIST.sub("in (0)", shape))
    return Masked(shape, constants[0] if constants else None)


def with_placeholders(shape: str) -> str:
    """A shape as people write a template."""
    return _STAND_IN.sub("?", shape).replace("'%x'", "'%?'")


def _misread(match: re.Match[str]) -> bool:
    following = match.string[match.end() : match.end() + 1]
    return match.lastgroup == "stray" or (match.lastgroup == "string" and following.isalnum())
