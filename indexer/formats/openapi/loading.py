"""Turns JSON or YAML into dictionaries, lists and scalars."""

import gc
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from indexer.formats.openapi.values import UnreadableError, too_deep
from indexer.limits import Limits

_JSON = msgspec.json.Decoder(float_hook=str)  # Version 1.10 is not version 1.1.
_JSON_START = re.compile(rb"\s*[{\[]")
_ERROR_OFFSET = re.compile(r" \(byte (\d+)\)")
_ESCAPE = re.compile(rb'\\[\\"]')
_STRING = re.compile(rb'"[^"]*"')
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def as_utf8(content: bytes) -> bytes:
    """The same text without a byte order mark. JSON and YAML both allow UTF-16 and UTF-32."""
    encoding = json.detect_encoding(content)
    return content if encoding == "utf-8" else content.decode(encoding, "replace").encode()


def looks_like_json(content: bytes) -> bool:
    return _JSON_START.match(content) is not None


def load(content: bytes, limits: Limits) -> Any:
    """Reads UTF-8. Fractions, and all of YAML's scalars but null, come back as text."""
    if not looks_like_json(content):
        return _load_yaml(content, limits)
    try:
        return _JSON.decode(content)
    except RecursionError as error:
        raise too_deep(limits.max_nesting) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        _check_encoding(content)
        # YAML's flow style also starts with a bracket, and it allows trailing commas.
        if "truncated" not in str(error):
            with suppress(UnreadableError):
                return _load_yaml(content, limits)
        raise _malformed_json(content, str(error)) from error


def check_json_nesting(content: bytes, limits: Limits) -> None:
    """Measures well-formed JSON by peeling off its innermost brackets, without decoding it."""
    skeleton = _ESCAPE.sub(b"", content).translate(_ONE_KIND_OF_BRACKET, _NOT_STRUCTURE)
    skeleton = _STRING.sub(b"", skeleton.replace(b'""', b""))
    for _ in range(limits.max_nesting):
        skeleton = skeleton.replace(b"[]", b"")
        if not skeleton:
            return
    raise too_deep(limits.max_nesting)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Documents hold no cycles, and searching millions of new objects for one is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _load_yaml(content: bytes, limits: Limits) -> Any:
    from indexer.formats.openapi.yaml_loader import load_yaml

    _check_encoding(content)
    return load_yaml(content, limits)


def _check_encoding(content: bytes) -> None:
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        message = "The file is not UTF-8 text. Save it as UTF-8."
        raise UnreadableError("wrong encoding", message, line) from error


def _malformed_json(content: bytes, reason: str) -> UnreadableError:
    offset = _ERROR_OFFSET.search(reason)
    position = int(offset[1]) if offset else len(content)
    column = position - content.rfind(b"\n", 0, position)
    reason = _ERROR_OFFSET.sub("", reason).removeprefix("JSON is malformed: ").lower()
    message = f"The JSON is malformed at column {column}: {reason}."
    return UnreadableError("malformed JSON", message, content.count(b"\n", 0, position) + 1)
