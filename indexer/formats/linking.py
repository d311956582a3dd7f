"""Decides, from outlines alone, which files are descriptions and which files each one needs."""

from collections import deque
from collections.abc import Mapping

from indexer.formats.contract import Link, Outline, Plan, Reference
from indexer.formats.locations import SuppliedFiles, is_refused
from indexer.formats.namespaces import BUILT_IN
from indexer.model import Problem

_WSDL = ("wsdl11", "wsdl20")
_UNUSED_DATA = Problem(
    "not a service description", "It is JSON or YAML that no description refers to.", "error"
)


def link(outlines: Mapping[str, Outline]) -> dict[str, Plan]:
    """Plan every file of one source. Keys are relative paths, or http(s) addresses."""
    files = SuppliedFiles(outlines)
    descriptions: dict[str, Plan] = {}
    reached: set[str] = set()
    for path in _candidates(outlines, files):
        if path in reached and not outlines[path].has_service:
            continue
        plan = _Closure(path, outlines, files).plan()
        for target in (found.target for found in plan.links):
            reached.add(target)
            if outlines[path].only_imports or not outlines[target].has_service:
                descriptions.pop(target, None)
        descriptions[path] = plan
    return {
        path: descriptions.get(path) or _other_plan(outline, path in reached)
        for path, outline in outlines.items()
    }


def _candidates(outlines: Mapping[str, Outline], files: SuppliedFiles) -> list[str]:
    """Files that may be descriptions: services first, imported interfaces last."""
    paths = [
        path
        for path, outline in outlines.items()
        if outline.kind in _WSDL or (outline.kind == "openapi" and outline.has_service)
    ]
    imported = {files.at(path, wanted) for path in paths for wanted in outlines[path].references}
    return sorted(paths, key=lambda path: (not outlines[path].has_service, path in imported, path))


def _other_plan(outline: Outline, reached: bool) -> Plan:
    if outline.kind == "broken":
        return Plan("failed", problems=outline.problems)
    if outline.kind == "other":
        return Plan("skipped", problems=outline.problems)
    if outline.kind == "data" and not reached:
        return Plan("skipped", problems=(_UNUSED_DATA,))
    return Plan("support")


class _Closure:
    """Everything that one description reaches."""

    def __init__(self, root: str, outlines: Mapping[str, Outline], files: SuppliedFiles) -> None:
        self._root = root
        self._outlines = outlines
        self._files = files
        self._links: list[Link] = []
        self._problems: list[Problem] = []
        self._reached: set[str] = set()
        self._schema_namespaces: set[str] = set()
        self._unfollowed: deque[tuple[str, Reference]] = deque()
        self._unlocated: deque[tuple[str, Reference]] = deque()

    def plan(self) -> Plan:
        self._reach(self._root)
        # Locations go first: they may supply the namespace that another import only names.
        while self._unfollowed or self._unlocated:
            if self._unfollowed:
                self._follow(*self._unfollowed.popleft())
            else:
                self._search(*self._unlocated.popleft())
        return Plan(None, tuple(self._links), tuple(dict.fromkeys(self._problems)))

    def _reach(self, path: str) -> None:
        self._reached.add(path)
        outline = self._outlines[path]
        self._schema_namespaces.update(outline.inline_namespaces)
        if outline.kind == "xsd":
            self._schema_namespaces.add(outline.namespace)
        self._unfollowed.extend((path, reference) for reference in outline.references)

    def _connect(self, origin: str, reference: Reference, target: str) -> None:
        self._links.append(Link(origin, reference, target))
        if target not in self._reached:
            self._reach(target)

    def _follow(self, origin: str, reference: Reference) -> None:
        target = self._files.at(origin, reference)
        if target is not None and self._files.suits(target, reference):
            self._connect(origin, reference, target)
        elif reference.namespace not in BUILT_IN:
            self._unlocated.append((origin, reference))

    def _search(self, origin: str, reference: Reference) -> None:
        supplied = reference.wants == "schema" and reference.namespace in self._schema_namespaces
        if supplied and not reference.location:
            return
        matches = self._stand_ins(origin, reference)
        wanted = reference.location or reference.namespace
        subject = wanted if origin == self._root else f"{wanted} (named in {origin})"
        if len(matches) == 1:
            self._connect(origin, reference, matches[0])
            if reference.location:
                message = f"{subject} is not in the source; {matches[0]} was read in its place."
                self._problems.append(Problem("import found elsewhere", message))
        elif matches:
            message = (
                f"{subject} could be any of {', '.join(matches)}. "
                "Point the import at the right one."
            )
            self._problems.append(Problem("ambiguous import", message, "gap"))
        elif reference.location:
            self._problems.append(self._absence(origin, reference, subject))
        # Toolkits import namespaces that they never use, so the parser reports any real loss.

    def _stand_ins(self, origin: str, reference: Reference) -> list[str]:
        if self._files.at(origin, reference) is not None:
            return []  # the right file is there, but unreadable
        named = self._files.named_like(origin, reference)
        if len(named) == 1:
            return named
        matches = self._files.in_namespace(origin, reference)
        outline = self._outlines[origin]
        if reference.namespace in (outline.namespace, *outline.inline_namespaces):
            # One piece of a namespace is missing, and a piece already read cannot be it.
            matches = [path for path in matches if path not in self._reached]
        return named or matches

    def _absence(self, origin: str, reference: Reference, subject: str) -> Problem:
        if (target := self._files.at(origin, reference)) is not None:
            reasons = " ".join(problem.message for problem in self._outlines[target].problems)
            message = f"{subject} cannot be used. {reasons or 'It is another kind of file.'}"
            return Problem("unreadable import", message, "gap")
        if is_refused(origin, reference.location):
            message = f"{subject} lies outside the source and was not read. Add a copy to it."
            return Problem("refused import", message, "gap")
        return Problem("missing import", f"{subject} is not in the source. Add it.", "gap")
