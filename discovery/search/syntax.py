"""The operators of a typed query, and the separate tasks of a long one."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from indexer.errors import DiscoveryError
from indexer.text import fold, split, surfaces, token

LONGEST_QUERY = 5_000
_MOST_TASKS = 12

_OPERATOR = re.compile(
    r'(?<!\S)(?P<minus>-(?=[\w"]))?(?:(?P<side>input|output):\s*)?'
    r'(?:"(?P<phrase>[^"]*)"|(?P<word>[^\s"]+))',
    re.IGNORECASE,
)
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u201e", '"""')
_BREAK = re.compile(r"([;.!?]\s+|,\s+|\n+|\s+(?=(?:and\s+)?then\s)|\s+(?=and\s))")
_LEAD_IN = re.compile(
    r"(?:(?:and|then|also|first|next|finally|lastly|afterwards?|after that|additionally|while|"
    r"please|[a-z]+ly,|(?:i|we) (?:need|want|would like|have) to|how (?:do|can) (?:i|we))"
    r"(?![a-z])[ ,]*)*",
    re.IGNORECASE,
)
_WORDS_IN_A_TASK = 3


class Condition(NamedTuple):
    """Words that a result must have, or must not."""

    text: str
    side: Literal["", "input", "output"]
    negated: bool


def read_operators(query: str) -> tuple[str, list[Condition]]:
    """The text that is left to rank by, and the conditions."""
    pieces = list(_pieces(query))
    conditions = [condition for _, condition in pieces if condition]
    kept = (("" if c.negated else c.text) if c else typed for typed, c in pieces)
    return "".join(kept).strip(), conditions


def outside_operators(query: str, change: Callable[[str], str]) -> str:
    """Change the plain text of a query. What stands under an operator is taken as typed."""
    return "".join(typed if condition else change(typed) for typed, condition in _pieces(query))


def _pieces(query: str) -> Iterator[tuple[str, Condition | None]]:
    done = 0
    for match in _OPERATOR.finditer(query.translate(_CURLY_QUOTES)):
        text = match["word"] if match["phrase"] is None else match["phrase"]
        side: Any = (match["side"] or "").lower()
        negated = bool(match["minus"])
        if side or match["phrase"] is not None or (negated and not text[0].isdigit()):
            yield query[done : match.start()], None
            yield query[match.start() : match.end()], Condition(text, side, negated)
            done = match.end()
    yield query[done:], None


def checked(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise DiscoveryError(f"A query may have up to {LONGEST_QUERY:,} characters.")
    return query.encode(errors="replace").decode().strip()


def tasks_of(text: str) -> list[str]:
    """Cut "do this, do that and then the other" into its tasks. Anything else stays whole."""
    pieces = _BREAK.split(text)
    if len(pieces) == 1 or len(surfaces(text)) < 2 * _WORDS_IN_A_TASK:
        return [text]
    tasks = [_without_lead_in(pieces[0])]
    for separator, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        task = _without_lead_in(piece)
        if _is_task(task) and len(surfaces(tasks[-1])) > 1:
            tasks.append(task)
        elif task:
            tasks[-1] += separator + piece
    # A description may list nouns that double as verbs; a request opens with a verb.
    is_request = _opens_with_verb(tasks[0]) or len(tasks) > 3
    if len(tasks) == 1 or not is_request:
        return [text]
    return [*tasks[: _MOST_TASKS - 1], *filter(None, [" ".join(tasks[_MOST_TASKS - 1 :])])]


def _without_lead_in(piece: str) -> str:
    return _LEAD_IN.sub("", piece.strip(), count=1)


def _is_task(piece: str) -> bool:
    return len(surfaces(piece)) >= _WORDS_IN_A_TASK and _opens_with_verb(piece)


def _opens_with_verb(piece: str) -> bool:
    """A word is taken for a verb if the lemmatizer knows its -ing form."""
    word = fold(next(iter(split(piece[:60])), ""))
    if not surfaces(word):
        return False
    if word.endswith("ing"):
        return token(word).lemma != word
    forms = (f"{word}ing", f"{word[:-1]}ing", f"{word}{word[-1]}ing", f"{word}ed", f"{word}d")
    return any(token(form).lemma == word for form in forms)
