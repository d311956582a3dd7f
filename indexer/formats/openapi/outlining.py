"""Says whether a file is an OpenAPI description, and which files it refers to."""

import re
from contextlib import suppress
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

_ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ")
_FILE_REFERENCE = re.compile(rb'"\$ref"\s*+:\s*+"[^"#]')
_OPENS_AS_MAPPING = re.compile(rb"(?:\s++|[#%].*+|//.*+|---)*+(?:\{|[\"']?[\w$.-]++[\"']? *+:)")
_TELLTALE = re.compile(
    rb"""(?:openapi|swagger)["']? *+:\s*+["']?[23]\.\d|paths["']? *+:\s*+\{?\s*+["']?/.*:"""
)
_TOP_LEVEL = msgspec.json.Decoder(dict[str, msgspec.Raw])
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
        if _OPENS_AS_MAPPING.match(content) and _TELLTALE.search(content):
            return Outline("broken", problems=(error.problem,))
        if looks_like_json(content) or _OPENS_AS_MAPPING.match(content):
            return Outline("other", problems=(error.problem,))
        return _NOT_A_DESCRIPTION


def version_of(document: Object) -> str:
    return (text(document.get("openapi")) or text(document.get("swagger"))).strip()


def is_library(document: Object) -> bool:
    """Whether a description only holds parts for others to use."""
    if any(document.get(section) for section in PATH_SECTIONS + WEBHOOK_SECTIONS):
        return False
    parts = mapping(document.get("components")).keys() - {"securitySchemes"}
    return any(document["components"][part] for part in parts) or any(
        document.get(section) for section in ("definitions", "parameters", "responses")
    )


def _skim(content: bytes, limits: Limits) -> Object | None:
    """A stand-in for the usual JSON description, which has paths and refers to no other file.

    Only the version is decoded. Any other file gives None, and must be loaded in full.
    """
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        try:
            sections = _TOP_LEVEL.decode(content)
        except RecursionError as error:
            raise too_deep(limits.max_nesting) from error
        check_json_nesting(content, limits)
        if (
            "paths" in sections
            and not _EMPTY_OBJECT.fullmatch(sections["paths"])
            and not _FILE_REFERENCE.search(content)
        ):
            keys = sections.keys() & {"openapi", "swagger"}
            return {"paths": True} | {key: load(bytes(sections[key]), limits) for key in keys}
    return None


def _outline_of(document: Any, *, may_refer: bool) -> Outline:
    if not isinstance(document, dict | list):
        return _NOT_A_DESCRIPTION
    references = tuple(map(Reference, survey(document).locations)) if may_refer else ()
    version = version_of(mapping(document)) or text(mapping(document).get("swaggerVersion"))
    if not version[:1].isdigit():
        return Outline("data", references=references)
    if version.partition(".")[0] not in ("2", "3"):
        message = f"Version {version} is not read. Convert the file to Swagger 2.0 or OpenAPI 3."
        return _other("unsupported version", message)
    return Outline("openapi", references=references, has_service=not is_library(mapping(document)))


def _other(cause: str, message: str) -> Outline:
    return Outline("other", problems=(Problem(cause, message, "error"),))


_NOT_A_DESCRIPTION = _other("not a description", "The file is neither WSDL nor OpenAPI.")
