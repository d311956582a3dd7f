"""What the names and documentation of operations say."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from indexer.model import Operation
from indexer.text import split, surfaces, token

ACTIONS = {
    verb: action
    for action, verbs in {
        "create": "create add insert new",
        "read": "get read retrieve fetch list find load select",
        "update": "update set modify edit change put save",
        "delete": "delete remove destroy",
    }.items()
    for verb in verbs.split()
}
_ACCESSORS = ("get", "set", "is", "has")
_COLLECTIONS = ("all", "list", "xml", "data", "info")
_HOUSEKEEPING = {
    *["login", "logout", "logon", "logoff", "log", "session", "authenticate", "token", "key"],
    *["ping", "echo", "test", "hello", "alive", "health", "status", "version", "about", "help"],
    *["license", "licence", "usage", "quota", "remaining", "error", "tests", "supported"],
}
_PLURAL = re.compile("..[^isu]s$")
# Longer documentation is taken to say something, which spares reading it.
_LONGEST_ECHO = 80


def action_and_subject(name: str) -> tuple[str, str]:
    """`addUser`, `UserAdd` and `addUserByName` give `create` and `user`. Other verbs give none."""
    words = list(takewhile("by".__ne__, (word.lower() for word in split(name))))
    for at in (0, -1) if len(words) > 1 else ():
        if words[at] in ACTIONS:
            return ACTIONS[words.pop(at)], " ".join(_terms_in_order(" ".join(words)))
    return "", ""


def accessor_verb(name: str) -> str:
    """`get`, `set`, `is` or `has`; empty for any other name."""
    words = split(name)
    return words[0].lower() if len(words) > 1 and words[0].lower() in _ACCESSORS else ""


def gets_one(name: str) -> bool:
    """Whether an accessor's name promises one value. A string may also hide a whole list."""
    words = [word.lower() for word in split(name)]
    is_plural = any(word in _COLLECTIONS or _PLURAL.search(word) for word in words[1:])
    return accessor_verb(name) not in ("", "set") and not is_plural


def is_housekeeping(name: str) -> bool:
    """Whether any service might offer it, whatever its subject."""
    return not _HOUSEKEEPING.isdisjoint(word.lower() for word in split(name))


def names_a_subject(name: str) -> bool:
    """`getWeather` does; `divide` and `getAll` do not."""
    return any(word.lower() not in (*_COLLECTIONS, "record") for word in split(name)[1:])


def topic_of(text: str) -> frozenset[str]:
    """The terms of a name, less the verbs that any service uses."""
    return frozenset(_terms_in_order(text))


def says_nothing_new(operation: Operation) -> bool:
    """Whether the documentation is absent, or only spells out the operation's name."""
    text = f"{operation.summary} {operation.documentation}".strip()
    if len(text) > _LONGEST_ECHO:
        return False
    return not text or set(surfaces(text)) <= set(surfaces(operation.name))


def cohesion(topics: Sequence[frozenset[str]]) -> float:
    """The mean cosine between each two sets of terms; 1 where there is no pair.

    The sum over all pairs is the squared length of the sum of the unit vectors, less their own.
    """
    if len(topics) < 2:
        return 1.0
    total: dict[str, float] = defaultdict(float)
    for topic in topics:
        for term in topic:
            total[term] += 1 / math.sqrt(len(topic))
    pairs = math.fsum(weight * weight for weight in total.values()) - sum(map(bool, topics))
    return max(0.0, pairs / (len(topics) * (len(topics) - 1)))


@lru_cache(maxsize=1 << 16)
def _terms_in_order(text: str) -> tuple[str, ...]:
    words = (word for word in surfaces(text) if word not in ACTIONS and not word.isdigit())
    return tuple(token(word).term for word in words)
