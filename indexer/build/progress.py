"""How a build tells its caller what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the name of a step, how much of it is done, and its total if that is known."""


def silent(step: str, done: int, total: int | None) -> None:
    """Report nothing."""
