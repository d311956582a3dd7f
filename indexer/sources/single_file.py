"""One description, with whatever it needs from its own folder."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from indexer.formats import outline
from indexer.formats.contract import Reference
from indexer.limits import Limits
from indexer.sources.contract import Entry, Seen, SourceUnavailableError
from indexer.sources.folder import Folder, is_ignored
from indexer.sources.refusals import printable

# The folder may be someone's home, so the search for a misplaced import stays close by.
_MOST_NEIGHBOURS = 2_000
_DEEPEST_NEIGHBOUR = 2
_XML_SCHEMA_OR_WSDL = re.compile(rb"XMLSchema|/wsdl")


class SingleFile:
    """Only the named file is listed; the others are there for its imports to find."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._file = path.resolve()
        self._root = self._file.parent
        self._folder = Folder(self._root, limits)
        self._limits = limits
        self.location = str(path)
        self.name = path.name

    def entries(self, seen: Mapping[str, Seen]) -> Iterator[Entry]:
        if seen and self.name not in seen:
            raise SourceUnavailableError(
                f"{self.location} is no longer a folder or an archive. Restore it, or forget the "
                "source and index it again."
            )
        pending = deque([(self.name, self._file)])
        offered = {self.name}
        while pending:
            path, file = pending.popleft()
            entry = self._folder.read(file, path, seen)
            yield entry._replace(listed=path == self.name)
            for reference in self._references(entry, file, seen):
                for found in self._candidates(path, reference):
                    target = printable(found.relative_to(self._root).as_posix())
                    if target not in offered and found != self._file:
                        offered.add(target)
                        pending.append((target, found))

    def _references(
        self, entry: Entry, file: Path, seen: Mapping[str, Seen]
    ) -> tuple[Reference, ...]:
        if entry.refusal:
            return ()
        content = entry.content
        if content is None:
            content = seen[entry.path].content() or self._content(file)
        return outline(content, self._limits).references

    def _candidates(self, origin: str, reference: Reference) -> list[Path]:
        """The file at the reference's location; failing that, any that the linker may accept."""
        written = reference.location.replace("\\", "/")
        for location in (written, unquote(written)):
            relative = posixpath.normpath(posixpath.join(posixpath.dirname(origin), location))
            file = self._root / relative
            with suppress(OSError, ValueError, RuntimeError):
                if (
                    not relative.startswith(("../", "/"))
                    and file.parent.resolve().is_relative_to(self._root)
                    and file.is_file()
                ):
                    return [file]
        same_name = self._neighbours.get(posixpath.basename(unquote(written)).casefold(), [])
        if reference.wants == "data":
            return same_name
        return same_name + self._by_namespace.get(reference.namespace, [])

    @cached_property
    def _neighbours(self) -> dict[str, list[Path]]:
        by_name: dict[str, list[Path]] = {}
        for file in islice(_nearest_first(self._root), _MOST_NEIGHBOURS):
            by_name.setdefault(file.name.casefold(), []).append(file)
        return by_name

    @cached_property
    def _by_namespace(self) -> dict[str, list[Path]]:
        by_namespace: dict[str, list[Path]] = {}
        for files in self._neighbours.values():
            for file in filter(_may_be_imported, files):
                found = outline(self._content(file), self._limits)
                if found.kind in ("xsd", "wsdl11", "wsdl20") and not found.has_service:
                    by_namespace.setdefault(found.namespace, []).append(file)
        return by_namespace

    def _content(self, file: Path) -> bytes:
        return self._folder.read(file, file.name, {}).content or b""


def _nearest_first(root: Path) -> Iterator[Path]:
    """Regular files, level by level. Links are not followed."""
    folders = [root]
    for _ in range(_DEEPEST_NEIGHBOUR + 1):
        level, folders = folders[:_MOST_NEIGHBOURS], []
        for folder in level:
            with suppress(OSError), os.scandir(folder) as listing:
                for child in sorted(listing, key=lambda child: child.name):
                    if is_ignored(child.name):
                        continue
                    if child.is_dir(follow_symlinks=False):
                        folders.append(Path(child))
                    elif child.is_file(follow_symlinks=False):
                        yield Path(child)


def _may_be_imported(file: Path) -> bool:
    """A look at the start, to avoid reading every photograph. UTF-16 loses its zero bytes."""
    with suppress(OSError), file.open("rb") as opened:
        return _XML_SCHEMA_OR_WSDL.search(opened.read(16_384).replace(b"\0", b"")) is not None
    return False
