"""Errors that a user can put right. Interfaces show their message, never a traceback."""

import importlib
import shlex
import sys
from types import ModuleType


class DiscoveryError(Exception):
    """The message names the cause and the next step."""


class NotFoundError(DiscoveryError):
    """No service, cluster or source goes by the name that was given."""


class IndexUnavailableError(DiscoveryError):
    """The index is missing, damaged or too new to read."""


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import a module that an optional extra provides, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise DiscoveryError(
            f"This needs {error.name}, from the '{extra}' extra. Add it to this installation with: "
            f'{shlex.quote(sys.executable)} -m pip install "web-service-discovery[{extra}]"'
        ) from error
