"""Finds the supplied file that a reference means. Nothing here touches a disk or a network."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from urllib.parse import unquote, urljoin

from indexer.formats.contract import Outline, Reference

_SUITABLE = {
    "schema": ("xsd", "wsdl11", "wsdl20"),
    "wsdl": ("xsd", "wsdl11", "wsdl20"),
    "data": ("data", "openapi"),
}
_ADDRESS = re.compile(r"https?://[^/?#]*", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][A-Za-z0-9+.-]*:")
_SAVED_AS_NOISE = re.compile(r"(?:\.(?:xsd|wsdl|xml))+$|[\W_]")
_MAX_CANDIDATES = 10

_Key = tuple[str, ...]


def is_refused(origin: str, location: str) -> bool:
    """Whether a location leads out of the folder, archive or site that holds `origin`."""
    target = _join(origin, location)
    if site := _ADDRESS.match(origin):
        target_site = _ADDRESS.match(target)
        return target_site is None or target_site[0].lower() != site[0].lower()
    return bool(_ABSOLUTE.match(location)) or target.partition("/")[0] == ".."


class SuppliedFiles:
    """A source's files, by path, by the name that they were saved as and by namespace."""

    def __init__(self, outlines: Mapping[str, Outline]) -> None:
        self._outlines = outlines

    def at(self, origin: str, reference: Reference) -> str | None:
        """The file at the very location that the reference gives."""
        if not reference.location:
            return None
        spellings = (unquote(reference.location), reference.location)
        for location in reversed(spellings) if _ADDRESS.match(origin) else spellings:
            if (target := _join(origin, location)) in self._outlines:
                return target
        return None

    def suits(self, path: str, reference: Reference) -> bool:
        return self._outlines[path].kind in _SUITABLE[reference.wants]

    def named_like(self, origin: str, reference: Reference) -> list[str]:
        """The nearest files that a download of the location could have been saved as."""
        name = _saved_name(reference.location)
        if not name:
            return []
        if reference.wants == "data":
            # With no namespace to confirm a guess, a dangling relative path stays dangling.
            is_address = _ADDRESS.match(reference.location)
            return self._nearest(origin, ("data", "", name)) if is_address else []
        return self._nearest(
            origin,
            (reference.wants, reference.namespace, name),
            ("schema", reference.namespace, name),
            ("schema", "", name),
        )

    def in_namespace(self, origin: str, reference: Reference) -> list[str]:
        """The nearest support files whose target namespace the reference names."""
        if not reference.namespace:
            return []
        return self._nearest(
            origin, (reference.wants, reference.namespace), ("schema", reference.namespace)
        )

    def _nearest(self, origin: str, *keys: _Key) -> list[str]:
        for scope in _scopes(origin):
            for key in keys:
                others = (path for path in self._index.get((scope, key), ()) if path != origin)
                if found := list(islice(others, _MAX_CANDIDATES)):
                    return found
        return []

    @cached_property
    def _index(self) -> dict[tuple[str, _Key], list[str]]:
        index = defaultdict(list)
        for path in sorted(self._outlines):
            for key in _keys(path, self._outlines[path]):
                for scope in _scopes(path):
                    index[scope, key].append(path)
        return index


def _keys(path: str, outline: Outline) -> Iterator[_Key]:
    if outline.kind in _SUITABLE["data"]:
        if not outline.has_service:
            yield "data", "", _saved_name(path)
    elif outline.kind in _SUITABLE["wsdl"]:
        role = "schema" if outline.kind == "xsd" else "wsdl"
        yield role, outline.namespace, _saved_name(path)
        if not outline.has_service:
            yield role, outline.namespace


def _scopes(path: str) -> Iterator[str]:
    """Ever wider surroundings: a file's folder, all below that, its parent, all below that..."""
    folder = path
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder
        yield folder + "/**"


def _saved_name(location: str) -> str:
    """The same for `http://host/A.svc?xsd=xsd0`, `A.svc_xsd=xsd0` and `a.svc.xsd0.xsd`."""
    name = unquote(location).replace("\\", "/").rpartition("/")[2]
    return _SAVED_AS_NOISE.sub("", name[-255:].lower().replace("xsd=xsd", "xsd"))


def _join(origin: str, location: str) -> str:
    if _ADDRESS.match(origin):
        try:
            return urljoin(origin, location)
        except ValueError:  # such as an unclosed bracket in the host
            return ""
    return posixpath.normpath(
        posixpath.join(posixpath.dirname(origin), location.replace("\\", "/"))
    )
