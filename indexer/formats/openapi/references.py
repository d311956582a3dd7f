"""Finds and follows `$ref`, within a file and between files."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from indexer.formats.contract import Bundle
from indexer.formats.openapi.loading import as_utf8, load
from indexer.formats.openapi.values import Object, UnreadableError, mapping
from indexer.limits import Limits
from indexer.model import Problem

_KEYED_BY_NAME = frozenset(
    (
        *("properties", "schemas", "definitions", "$defs", "parameters", "responses", "headers"),
        *("requestBodies", "pathItems", "webhooks"),
    )
)
_NEVER_FOLLOWED = ("example", "examples", "default", "description", "externalDocs")


class Survey(NamedTuple):
    """The references that leave a document, and the names by which its own parts can be reached."""

    locations: list[str]
    named: Object


def survey(root: Any) -> Survey:
    """Examples and vendor extensions are left out: a service is complete without them."""
    locations: set[str] = set()
    named: Object = dict(mapping(mapping(root).get("definitions")))  # Swagger's `$ref: Pet`
    pending = [(root, True)]
    while pending:
        node, keys_are_names = pending.pop()
        if type(node) is list:
            pending += [(item, False) for item in node]
        elif type(node) is dict:
            for key, value in node.items():
                if type(value) is not str:
                    if keys_are_names or not (key in _NEVER_FOLLOWED or key.startswith("x-")):
                        names_next = key in _KEYED_BY_NAME and (node is root or not keys_are_names)
                        pending.append((value, names_next))
                elif key == "$ref":
                    locations.add(value.partition("#")[0])
                elif key in ("$id", "$anchor"):
                    named[value if key == "$id" else f"#{value}"] = node
    return Survey(sorted(locations - named.keys() - {""}), named)


@dataclass(eq=False)
class Document:
    """One loaded file, with what is known of the references written in it."""

    path: str
    root: Any
    targets: dict[str, "Target | None"] = field(default_factory=dict)

    @cached_property
    def survey(self) -> Survey:
        return survey(self.root)


class Target(NamedTuple):
    """Where a reference leads."""

    value: Any
    document: Document
    name: str


class Resolver:
    """Follows the references of one bundle, noting each that leads nowhere as a gap."""

    def __init__(self, bundle: Bundle, limits: Limits) -> None:
        self._contents = bundle.contents
        self._limits = limits
        self._links = {
            (link.origin, link.reference.location): link.target for link in bundle.plan.links
        }
        self._plan_has_gaps = any(problem.severity == "gap" for problem in bundle.plan.problems)
        self.main = Document(bundle.path, load(as_utf8(bundle.contents[bundle.path]), limits))
        self._documents: dict[str, Document | None] = {bundle.path: self.main}
        self.problems: dict[Problem, None] = {}

    def resolve(self, value: Any, document: Document) -> tuple[Any, Document]:
        """A value that may be a reference, or None if it is a broken one.

        What stands beside `$ref` overrides the target.
        """
        if type(value) is not dict or type(reference := value.get("$ref")) is not str:
            return value, document
        target = self.follow(reference, document)
        if target is None:
            return None, document
        if len(value) > 1 and type(target.value) is dict:
            return target.value | value, target.document
        return target.value, target.document

    def follow(self, reference: str, document: Document) -> Target | None:
        """The end of a chain of references, however long."""
        chain: dict[tuple[Document, str], None] = {}
        while reference not in document.targets:
            if (document, reference) in chain:
                self.gap("reference loop", f"{reference} leads only back to itself.", document)
                target = None
                break
            chain[document, reference] = None
            target = self._step(reference, document)
            if target is None or not is_alias(target.value):
                break
            reference, document = target.value["$ref"], target.document
        else:
            target = document.targets[reference]
        for holder, written in chain:
            holder.targets[written] = target
        return target

    def gap(self, cause: str, message: str, document: Document) -> None:
        where = "" if document is self.main else f"In {document.path}: "
        self.problems[Problem(cause, where + message, "gap")] = None

    def close(self) -> None:
        """Breaks the cycles between documents, so that their memory is freed at once."""
        for document in filter(None, self._documents.values()):
            document.targets.clear()

    def _step(self, reference: str, origin: Document) -> Target | None:
        location, _, fragment = reference.partition("#")
        document: Document | None = origin
        value = origin.root
        if (origin.path, location) in self._links:
            document = self._open(self._links[origin.path, location])
            value = document and document.root
        elif location and self._plan_has_gaps and location in origin.survey.locations:
            document = None  # The plan names this gap.
        elif location:
            value = origin.survey.named.get(location)
        if document is None:
            return None
        name = "" if fragment.strip("/") else PurePosixPath(location).stem
        if fragment.startswith("/"):
            for token in unquote(fragment).rstrip("/").split("/")[1:]:
                name = token.replace("~1", "/").replace("~0", "~")
                value = _child(value, name)
        elif fragment:
            name, value = fragment, document.survey.named.get(f"#{fragment}")
        if value is None:
            self.gap("dangling reference", f"{reference} refers to nothing.", origin)
            return None
        return Target(value, document, name)

    def _open(self, path: str) -> Document | None:
        if path not in self._documents:
            try:
                root = load(as_utf8(self._contents[path]), self._limits)
                self._documents[path] = Document(path, root)
            except UnreadableError as error:
                self._documents[path] = None
                self.gap(error.problem.cause, f"Cannot read {path}. {error}", self.main)
        return self._documents[path]


def is_alias(value: Any) -> bool:
    """Whether a value is a reference that adds no fields of its own, as OpenAPI 3.1 lets it."""
    return type(value) is dict and type(value.get("$ref")) is str and "properties" not in value


def _child(value: Any, key: str) -> Any:
    if type(value) is list and key.isdecimal() and len(key) < 10 and int(key) < len(value):
        return value[int(key)]
    return mapping(value).get(key)
