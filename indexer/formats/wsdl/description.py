"""Every named definition in a bundle, and the problems met while looking them up."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec import Struct

from indexer.formats.contract import Bundle
from indexer.formats.namespaces import canonical
from indexer.formats.wsdl.annotations import concepts
from indexer.formats.wsdl.document import (
    Document,
    Element,
    QName,
    RefusedError,
    read_tree,
    role,
    target_namespace,
)
from indexer.formats.wsdl.recognition import inline_schemas
from indexer.limits import Limits
from indexer.model import Problem

_SYMBOL_SPACES = {
    "complexType": "type",
    "simpleType": "type",
    "element": "element",
    "attribute": "attribute",
    "group": "group",
    "attributeGroup": "attribute group",
    "message": "message",
    "portType": "interface",
    "interface": "interface",
    "binding": "binding",
}
_XML_NAME = re.compile(r"[^\W\d][\w.\-\u00b7\u0300-\u1fff]*")
_MAX_PROBLEMS_PER_CAUSE = 25
_COPIES_PER_FIELD_LIMIT = 20


@dataclass(slots=True, eq=False)
class Scope:
    """What a schema or a WSDL document decides for the definitions inside it."""

    document: Document
    namespace: str
    qualifies_elements: bool = False
    qualifies_attributes: bool = False
    is_chameleon: bool = False
    _names: dict[str, QName] = field(default_factory=dict)

    def qname(self, node: Element, text: str) -> QName:
        """What a prefixed name in one of the node's attributes means."""
        if known := self._names.get(text):
            return known
        prefix, _, name = text.strip().rpartition(":")
        everywhere = self.document.prefixes.get(prefix, "")
        # Asking an element for its prefixes is slow, and needless for those with one meaning.
        namespace = canonical(node.nsmap.get(prefix or None)) if everywhere is None else everywhere
        resolved = (namespace or (self.namespace if self.is_chameleon else ""), name)
        if everywhere is not None:
            self._names[text] = resolved
        return resolved

    def concepts(self, *nodes: Element) -> tuple[str, ...]:
        return concepts(*nodes) if self.document.is_annotated else ()


class Definition(Struct, frozen=True):
    node: Element
    scope: Scope

    @property
    def name(self) -> str:
        return self.node.get("name", "").strip()


class Description:
    """A WSDL with all that it imports. All its schemas see each other, imported or not."""

    def __init__(self, bundle: Bundle, limits: Limits) -> None:
        self.limits = limits
        self.path = bundle.path
        self.outline = bundle.outline
        self.wsdls: list[Scope] = []
        self._problems: dict[Problem, None] = {}
        self._definitions: dict[str, dict[QName, Definition]] = defaultdict(dict)
        self._redefinitions: set[Definition] = set()
        self._redefined: dict[tuple[str, QName], Definition] = {}
        self._copies = 0
        self._gather(bundle)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Each problem once, with a count in place of a long tail of one cause."""
        counts: Counter[str] = Counter()
        kept, last = [], {}
        for problem in self._problems:
            counts[problem.cause] += 1
            if counts[problem.cause] <= _MAX_PROBLEMS_PER_CAUSE:
                kept.append(problem)
            else:
                last[problem.cause] = problem
        for cause, problem in last.items():
            message = f"There are {counts[cause] - _MAX_PROBLEMS_PER_CAUSE} more like these."
            kept.append(Problem(cause, message, problem.severity))
        return tuple(kept)

    def report(self, cause: str, message: str, severity: Literal["warning", "gap"]) -> None:
        self._problems[Problem(cause, message, severity)] = None

    def checked_name(self, node: Element) -> str:
        name = node.get("name", "")
        return name if name.isidentifier() else self.unusual_name(name)

    def unusual_name(self, written: str) -> str:
        name = written.strip()
        if name and not _XML_NAME.fullmatch(name):
            self.report("invalid name", f"'{name}' is not a legal XML name.", "warning")
        return name

    def check_width(self, fields: int, node: Element) -> None:
        if fields > (limit := self.limits.max_fields):
            message = f"A message or type has more than {limit:,} fields. See --max-fields."
            raise RefusedError("too many fields", message, node.sourceline)

    def count_copies(self, fields: int) -> None:
        """Count fields that are written once but stored many times, so they cannot fill memory."""
        self._copies += fields
        if self._copies > (limit := self.limits.max_fields * _COPIES_PER_FIELD_LIMIT):
            message = f"Its groups and messages expand to over {limit:,} fields. See --max-fields."
            raise RefusedError("too many fields", message)

    def all(self, space: str) -> list[Definition]:
        return list(self._definitions[space].values())

    def exact(self, space: str, name: QName) -> Definition | None:
        return self._definitions[space].get(name)

    def original(self, space: str, name: QName) -> Definition | None:
        """The definition that `xsd:redefine` replaced, which its replacement may build on."""
        return self._redefined.get((space, name))

    def find(self, space: str, name: QName) -> Definition | None:
        """The definition of that name or, with a warning, the only one of that local name."""
        if found := self._definitions[space].get(name):
            return found
        namesakes = self._by_local_name.get((space, name[1]), ())
        if len(namesakes) != 1:
            return None
        used = spelled((namesakes[0].scope.namespace, name[1]))
        message = f"The {space} {spelled(name)} is not defined; {used} was used."
        self.report("wrong namespace", message, "warning")
        return namesakes[0]

    def require(self, space: str, name: QName) -> Definition | None:
        """As `find`, but an absence is a gap."""
        found = self.find(space, name)
        if found is None:
            self.report_undefined(space, name)
        return found

    def report_undefined(self, space: str, name: QName) -> None:
        self.report(f"undefined {space}", f"The {space} {spelled(name)} is not defined.", "gap")

    @cached_property
    def _by_local_name(self) -> dict[tuple[str, str], list[Definition]]:
        index = defaultdict(list)
        for space, definitions in self._definitions.items():
            for (_, name), definition in definitions.items():
                index[space, name].append(definition)
        return index

    def _gather(self, bundle: Bundle) -> None:
        links = defaultdict(list)
        for link in bundle.plan.links:
            links[link.origin].append(link)
        paths = dict.fromkeys([bundle.path, *(link.target for link in bundle.plan.links)])
        documents = {path: self._load(path, bundle.contents[path]) for path in paths}
        pending = deque([(bundle.path, documents[bundle.path].namespace)])
        seen = set(pending)
        while pending:
            path, namespace = pending.popleft()
            self._add_document(documents[path], namespace)
            inherited = "" if documents[path].namespace else namespace
            for link in links[path]:
                target = documents[link.target]
                # A schema with no namespace takes that of each schema that includes it.
                borrowed = (link.reference.namespace or inherited) if _is_schema(target) else ""
                if (visit := (link.target, target.namespace or borrowed)) not in seen:
                    seen.add(visit)
                    pending.append(visit)

    def _load(self, path: str, content: bytes) -> Document:
        root, problems = read_tree(content, self.limits)
        if root is None:
            raise RefusedError("malformed XML", f"{path} is not well-formed XML.")
        document = Document(path, root)
        where = "" if path == self.path else f"In {path}: "
        for problem in problems:
            line = None if where else problem.line
            self._problems[
                Problem(problem.cause, where + problem.message, problem.severity, line)
            ] = None
        for uri in document.rewritten:
            message = f"{where}{uri} was read as the standard namespace, which begins with http:."
            self.report("https namespace", message, "warning")
        return document

    def _add_document(self, document: Document, namespace: str) -> None:
        if _is_schema(document):
            self._add_schema(document, document.root, namespace)
            return
        self.wsdls.append(Scope(document, namespace))
        self._add_definitions(document.root, self.wsdls[-1])
        for schema in inline_schemas(document.root):
            self._add_schema(document, schema, target_namespace(schema))

    def _add_schema(self, document: Document, schema: Element, namespace: str) -> None:
        scope = Scope(
            document,
            namespace,
            qualifies_elements=schema.get("elementFormDefault") == "qualified",
            qualifies_attributes=schema.get("attributeFormDefault") == "qualified",
            is_chameleon=namespace != target_namespace(schema),
        )
        self._add_definitions(schema, scope)

    def _add_definitions(self, parent: Element, scope: Scope) -> None:
        for node in parent:
            kind = role(node.tag)
            if space := _SYMBOL_SPACES.get(kind):
                name = (scope.namespace, node.get("name", "").strip())
                definition = Definition(node, scope)
                first = self._definitions[space].setdefault(name, definition)
                if first is not definition:
                    self._note_repeat(space, name, first, definition)
            elif kind in ("redefine", "override"):
                self._redefinitions.update(Definition(inner, scope) for inner in node)
                self._add_definitions(node, scope)

    def _note_repeat(self, space: str, name: QName, first: Definition, again: Definition) -> None:
        if first in self._redefinitions:
            self._redefined[space, name] = again
        elif not _alike(first.node, again.node):
            message = f"The {space} {spelled(name)} has two definitions; the first was used."
            self.report("conflicting definitions", message, "warning")


def spelled(name: QName) -> str:
    return f"{{{name[0]}}}{name[1]}" if name[0] else name[1]


def _is_schema(document: Document) -> bool:
    return role(document.root.tag) == "schema"


def _alike(one: Element, other: Element) -> bool:
    written = [[(part.tag, part.items()) for part in node.iter()] for node in (one, other)]
    return written[0] == written[1] or _shape(one) == _shape(other)


def _shape(node: Element) -> list[tuple[str, dict[str, str]]]:
    """A definition without its prose, layout and choice of prefixes."""
    return [
        (role(part.tag), {name: value.rpartition(":")[2] for name, value in part.items()})
        for part in node.iter()
        if role(part.tag) not in ("", "annotation", "documentation")
    ]
