"""Tolerant access to a loaded document, in which any value may have the wrong type."""

from typing import Any

from indexer.model import Problem

Object = dict[str, Any]

_TRUE = (True, "true", "True", "TRUE", "yes", "Yes")
_NOTHING: Object = {}


class UnreadableError(Exception):
    """A file is malformed, or past one of the limits."""

    def __init__(self, cause: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.problem = Problem(cause, message, "error", line)


def too_deep(limit: int, line: int | None = None) -> UnreadableError:
    message = f"Values are nested more than {limit} deep. Raise --max-nesting to read the file."
    return UnreadableError("too deeply nested", message, line)


def mapping(value: Any) -> Object:
    """The result is shared: never change it."""
    return value if type(value) is dict else _NOTHING


def sequence(value: Any) -> list[Any]:
    return value if type(value) is list else []


def text(value: Any) -> str:
    """A scalar as it was written; empty for anything else."""
    if type(value) is str:
        return value
    if type(value) is bool:
        return "true" if value else "false"
    return str(value) if type(value) is int else ""


def is_true(value: Any) -> bool:
    """YAML scalars stay text, so a flag may be a word."""
    return value in _TRUE
