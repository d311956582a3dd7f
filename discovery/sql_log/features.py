"""The set of features by which templates are compared. The choice of features is our own.

They are read from a template's text, so a query that does not parse has them too.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from discovery.sql_log.lexer import QUOTED_NAME

_NAME = rf"(?:{QUOTED_NAME}|[^\W\d][\w$]*+)"
_TOKEN = re.compile(rf"(?P<token>{_NAME}|'%\?'|[<>!=]+|[(),?*])(?P<qualifier>\.)?")
_CLAUSES = {
    **dict.fromkeys(["from", "join", "into", "update", "table"], "table"),
    **dict.fromkeys(["where", "on", "using", "having"], "condition"),
    **dict.fromkeys(["select", "returning"], "select"),
    **{word: word for word in ["group", "order", "set", "values", "with", "limit"]},
}
_READS = {"select", "with"}
_OPERATORS = {"=", "<>", "!=", "<", ">", "<=", ">=", "is"}
_COMPARISONS = {*_OPERATORS, "like", "ilike", "in", "between"}
_CONSTANTS = {"?", "'%?'", "null"}
_SYNTAX = {
    *["between", "case", "except", "exists", "full", "group", "having", "ilike", "in", "intersect"],
    *["left", "like", "limit", "minus", "not", "null", "or", "order", "over", "right", "union"],
    "'%?'",
}
_KEYWORDS = {
    *["all", "and", "as", "asc", "by", "cross", "delete", "desc", "distinct", "else", "end"],
    *["inner", "insert", "natural", "offset", "outer", "then", "top", "when", "(", ")", ",", "?"],
    *_CLAUSES,
    *_OPERATORS,
    *_SYNTAX,
}


class Feature(NamedTuple):
    verb: str
    """Empty for a read. It keeps an UPDATE apart from a SELECT of the same columns."""
    kind: str
    name: str


def features(template: str) -> frozenset[Feature]:
    matches = _TOKEN.finditer(template.lower())
    tokens = [match["token"].strip('"`[]') for match in matches if not match["qualifier"]]
    verb = next((token for token in tokens if token != "("), "")
    verb = "" if verb in _READS else verb
    found = {("syntax", token) for token in tokens if token in _SYNTAX} | set(_names(tokens))
    aliases = {name for kind, name in found if kind == "alias"}
    kept = [Feature(verb, kind, name) for kind, name in found if name not in aliases]
    return frozenset(kept or [Feature(verb, "syntax", "")])


def _names(tokens: list[str]) -> Iterator[tuple[str, str]]:
    """Each name, with the part that it plays."""
    padded = ["", *tokens, "", ""]
    clauses = [""]
    for before, token, after, beyond in zip(padded, tokens, padded[2:], padded[3:], strict=False):
        clause = clauses[-1]
        if token == "(":
            clauses.append("columns" if clause == "table" and before not in _KEYWORDS else clause)
        elif token == ")" and len(clauses) > 1:
            clauses.pop()
        elif token in _CLAUSES:
            clauses[-1] = _CLAUSES[token]
        elif token not in _KEYWORDS:
            kind = _kind(clause, before, after)
            yield kind, token
            if kind != "column":
                continue
            if clause in ("set", "group") or (clause == "select" and len(clauses) == 1):
                yield clause, token
            elif after in _COMPARISONS and beyond in _CONSTANTS:
                yield "filter", token


def _kind(clause: str, before: str, after: str) -> str:
    if before in ("as", ")") or clause == "with":
        return "alias"
    if clause == "table":
        return "table" if before in _KEYWORDS else "alias"
    return "function" if after == "(" else "column"
