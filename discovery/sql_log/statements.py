"""Split a script into statements.

A statement ends at a semicolon, a `GO` or `/` line, or the mark that MySQL's `DELIMITER` set. Logs
often have no such marks, so it also ends where a new one plainly starts a line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from discovery.sql_log.lexer import COMMENT, QUOTED_NAME, STRINGS, string_style

_VERBS = {"select", "insert", "update", "delete", "with"}
_OPENERS = {*_VERBS, "begin", "commit", "rollback", "create", "alter", "drop", "call", "exec"}
_WRAPPERS = {
    *["with", "create", "alter", "explain", "describe", "merge", "replace", "declare", "prepare"],
    *["grant", "revoke", "if", "while"],
}
"""Statements within which another may start a line."""
_WANT_MORE = {"union", "all", "distinct", "except", "intersect", "minus", "for", "do", "key", "as"}
_ROUTINES = {"procedure", "proc", "function", "trigger"}
_CTE = re.compile(r"\s+(?:recursive\s+)?\S{1,200}?\s*(?:\([^()]*\)\s*)?\bas\b", re.IGNORECASE)
_DELIMITER = re.compile(r"^[ \t]*delimiter[ \t]+(\S+)[ \t]*$", re.IGNORECASE | re.MULTILINE)


class UnclosedError(ValueError):
    """A comment or a dollar-quoted string would swallow the rest. The message is its start."""


@dataclass
class _Statement:
    start: int
    verb: str
    depth: int = 0
    blocks: int = 0
    """BEGIN and CASE, still open, within a routine."""
    routine: bool = False
    complete: bool = False
    previous: str = ""

    def read(self, word: str) -> None:
        self.depth += (word == "(") - (word == ")")
        if self.verb in ("create", "alter") and word in _ROUTINES:
            self.routine = True
        if self.routine and self.previous == "end":
            self.blocks += word in ("if", "loop", "while", "repeat")
        if self.routine:
            opens = word in ("begin", "case") and self.previous != "end"
            self.blocks += opens - (word == "end")
        if self.depth <= 0:
            if self.verb == "with" and word in _VERBS:
                self.verb = word
            if self.verb == "insert":
                self.complete |= word in ("values", "value", "select", "set")
            else:
                self.complete = self.verb not in _WRAPPERS
        self.previous = word

    def could_end(self) -> bool:
        return self.complete and self.depth <= 0 and self.previous not in _WANT_MORE


def split_statements(script: str) -> Iterator[str]:
    """Each statement from its first word, without the mark that ends it."""
    first, *rest = _DELIMITER.split(script)
    for mark, part in zip([";", *rest[::2]], [first, *rest[1::2]], strict=True):
        yield from _split(part, mark)


def _split(script: str, mark: str) -> Iterator[str]:
    other_mark = "" if mark == ";" else f"|{re.escape(mark)}"
    tokens = re.compile(
        rf"(?P<batch>^[ \t]*(?:go(?:[ \t]+\d+)?|/)[ \t]*${other_mark})|(?P<comment>{COMMENT})"
        rf"|{STRINGS[string_style(script)]}|{QUOTED_NAME}|\w+|\S",
        re.IGNORECASE | re.MULTILINE,
    )
    current: _Statement | None = None
    end = 0
    for token in tokens.finditer(script):
        if token.end() == len(script) and _never_closes(token):
            raise UnclosedError(" ".join(token[0][:60].split()))
        if token.lastgroup == "comment":
            continue
        word = token[0].lower()
        closes = token.lastgroup == "batch" or (
            word == mark and not (current and current.blocks > 0)
        )
        if current and (closes or (word in _OPENERS and _starts_anew(current, token, end))):
            yield script[current.start : end]
            current = None
        if not closes:
            current = current or _Statement(token.start(), word)
            current.read(word)
            end = token.end()
    if current:
        yield script[current.start : end]


def _starts_anew(current: _Statement, token: re.Match[str], previous_end: int) -> bool:
    script = token.string
    if not current.could_end() or script.find("\n", previous_end, token.start()) < 0:
        return False
    # WITH also starts a hint, as in WITH (NOLOCK).
    return token[0].lower() != "with" or bool(_CTE.match(script, token.end()))


def _never_closes(token: re.Match[str]) -> bool:
    if token["tag"] is not None:
        return token[0].count(f"${token['tag']}$") < 2
    return token[0].startswith("/*") and not token[0].endswith("*/")
