"""Says whether a file is an OpenAPI description, and which files it refers to."""

import re
from typing import Any

import msgspec

from indexer.formats.contract import Outline, Reference
from indexer.formats.openapi.loading import (
    as_utf8,
    check_json_nesting,
    collector_paused,
    load,
    looks_like_json,
)
from indexer.formats.openapi.references import survey
from indexer.formats.openapi.values import Object, UnreadableError, mapping, text, too_deep
from indexer.limits import Limits
from indexer.model import Problem

PATH_SECTIONS = ("paths", "x-ms-paths")
WEBHOOK_SECTIONS = ("webhooks", "x-webhooks")

_VERSIONS = ("openapi", "swagger", "swaggerVersion")
_ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ")
_FILE_REFERENCE = re.compile(rb'"\$ref"\s*+:\s*+"[^"#]')
_OPENS_AS_MAPPING = re.compile(rb"(?:\s++|[#%].*+|//.*+|---)*+(?:\{|[\"']?[\w$.-]++[\"']? *+:)")
_TELLTALE = re.compile(
    rb"""(?:openapi|swagger)["']? *+:\s*+["']?[23]\.\d|paths["']? *+:\s*+\{?\s*+["']?/.*:"""
)
_TOP_LEVEL = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])
_EMPTY_OBJECT = re.compile(rb"\{\s*\}|null")


def outline(content: bytes, limits: Limits) -> Outline:
    if content.startswith(_ARCHIVE_STARTS):
        return _other("archive", "This is an archive. To index it, name it as a source.")
    content = as_utf8(content)
    try:
        with collector_paused():
            document = _skim(content, limits) or load(content, limits)
            return _outline_of(document, may_refer=b"$ref" in content)
    except UnreadableError as error:
        if _is_evidently_openapi(content):
            return Outline("broken", problems=(error.problem,))
        if content.startswith(b"```") and _TELLTALE.search(content):
            return _other("code fence", "The description is inside a ``` code fence. Remove that.")
        if looks_like_json(content) or _OPENS_AS_MAPPING.match(content):
            return Outline("other", problems=(error.problem,))
        return _NOT_A_DESCRIPTION


def version_of(document: Object) -> str:
    return next(filter(None, (text(document.get(key)).strip() for key in _VERSIONS)), "")


def is_library(document: Object) -> bool:
    """Whether a description only holds parts for others to use."""
    if any(document.get(section) for section in PATH_SECTIONS + WEBHOOK_SECTIONS):
        return False
    if "paths" in document and (document.get("servers") or document.get("host")):
        return False  # It runs somewhere, so it is a service whose operations are missing.
    parts = mapping(document.get("components")).keys() - {"securitySchemes"}
    return any(document["components"][part] for part in parts) or any(
        document.get(section) for section in ("definitions", "parameters", "responses")
    )


def _skim(content: bytes, limits: Limits) -> Object | None:
    """A stand-in for a JSON file, with only the version decoded; None if that cannot outline it."""
    try:
        top_level = _TOP_LEVEL.decode(content)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    except RecursionError as error:
        raise too_deep(limits.max_nesting) from error
    check_json_nesting(content, limits)
    sections = mapping(top_level)
    versions = {key: load(bytes(sections[key]), limits) for key in _VERSIONS if key in sections}
    may_be_library = versions and _EMPTY_OBJECT.fullmatch(sections.get("paths", b"{}"))
    if may_be_library or _FILE_REFERENCE.search(content):
        return None
    return versions | {"paths": True}


def _is_evidently_openapi(malformed: bytes) -> bool:
    """A README may quote a description, but then in a code fence."""
    telltale = _OPENS_AS_MAPPING.match(malformed) and _TELLTALE.search(malformed)
    return telltale is not None and b"\n```" not in malformed[: telltale.start()]


def _outline_of(document: Any, *, may_refer: bool) -> Outline:
    if not isinstance(document, dict | list):
        return _NOT_A_DESCRIPTION
    references = tuple(map(Reference, survey(document).locations)) if may_refer else ()
    version = version_of(mapping(document))
    if not version[:1].isdigit():
        return Outline("data", references=references)
    if version.partition(".")[0] not in ("2", "3"):
        message = f"Version {version} is not read. Convert the file to Swagger 2.0 or OpenAPI 3."
        return _other("unsupported version", message)
    return Outline("openapi", references=references, has_service=not is_library(mapping(document)))


def _other(cause: str, message: str) -> Outline:
    return Outline("other", problems=(Problem(cause, message, "error"),))


_NOT_A_DESCRIPTION = _other("not a service description", "The file is neither WSDL nor OpenAPI.")
