"""Hands each file to its format's reader, and keeps one bad file from stopping a run."""

import re
from collections.abc import Mapping
from importlib import import_module

from indexer.formats.contract import Bundle, Outline, Parsed
from indexer.formats.linking import link
from indexer.limits import Limits
from indexer.model import Problem

# Named rather than imported, so that searching never pays for loading lxml or PyYAML.
_XML = "indexer.formats.wsdl"
_JSON_OR_YAML = "indexer.formats.openapi"
_READERS = {"wsdl11": _XML, "wsdl20": _XML, "openapi": _JSON_OR_YAML}

_OPENS_WITH_A_TAG = re.compile(rb"[\xef\xbb\xbf\xfe\xff\x00\s]*<")
# What a browser shows above raw XML, and the headers that `curl -i` saves.
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:This XML file does not appear|HTTP/[\d.]+ 200)")
_AFTER_PREAMBLE = Problem(
    "text before the description",
    "It begins with a browser's notice or with HTTP headers. Delete those lines.",
    "error",
    1,
)
_EMPTY = Problem("empty file", "The file is empty.", "error")


def outline(content: bytes, limits: Limits) -> Outline:
    """Recognise a file by its content. Never raises."""
    if not content or content.isspace():
        return Outline("other", problems=(_EMPTY,))
    if _PREAMBLE.match(content):
        return Outline("other", problems=(_AFTER_PREAMBLE,))
    reader = import_module(_XML if _OPENS_WITH_A_TAG.match(content) else _JSON_OR_YAML)
    try:
        return reader.outline(content, limits)
    except Exception as error:  # noqa: BLE001 - the file is reported as failed
        return Outline("broken", problems=(_unexpected(error),))


def parse(bundle: Bundle, limits: Limits) -> Parsed:
    """Read a description and the files that it reaches. Never raises."""
    reader = import_module(_READERS[bundle.outline.kind])
    try:
        parsed: Parsed = reader.parse(bundle, limits)
    except Exception as error:  # noqa: BLE001 - the file is reported as failed
        parsed = Parsed("failed", problems=(_unexpected(error),))
    problems = tuple(dict.fromkeys(bundle.plan.problems + parsed.problems))
    if not parsed.services:
        return Parsed(parsed.state, problems=problems)
    whole = all(problem.severity == "warning" for problem in problems)
    return Parsed("indexed" if whole else "partial", parsed.services, problems)


def read_files(contents: Mapping[str, bytes], limits: Limits) -> dict[str, Parsed]:
    """All three steps at once, for files that are already in memory."""
    outlines = {path: outline(content, limits) for path, content in contents.items()}
    results = {}
    for path, plan in link(outlines).items():
        if plan.state is None:
            needed = (path, *(found.target for found in plan.links))
            bundle = Bundle(path, outlines[path], plan, {name: contents[name] for name in needed})
            results[path] = parse(bundle, limits)
        else:
            results[path] = Parsed(plan.state, problems=plan.problems)
    return results


def _unexpected(error: Exception) -> Problem:
    if isinstance(error, RecursionError):
        return Problem("too deeply nested", "Its definitions nest too deeply to read.", "error")
    message = f"The reader stopped on {type(error).__name__}: {error}. Please report this file."
    return Problem("unexpected error", message, "error")
