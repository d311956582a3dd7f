"""What may stand in for a definition: substitution groups and derived types."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from indexer.formats.wsdl.description import Definition, Description
from indexer.formats.wsdl.document import Element, QName, RefusedError, child, role
from indexer.formats.wsdl.simple_types import derivation_of
from indexer.model import Type


def is_abstract(node: Element) -> bool:
    return node.get("abstract") in ("true", "1")


class Substitutes:
    def __init__(self, description: Description) -> None:
        self._description = description

    def elements_for(self, name: QName) -> list[QName]:
        """The elements that may appear where this one is referred to."""
        head = self._description.exact("element", name)
        if head is None or head not in self._members:
            return [name]
        found = [(member.scope.namespace, member.name) for member in _concrete(head, self._members)]
        return found or [name]

    def concrete_type(self, abstract: Definition) -> Definition | None:
        """The nearest type that a message can use in place of an abstract one."""
        return next(_concrete(abstract, self._extensions), None)

    def head_of(self, element: Definition) -> Definition | None:
        """The nearest head of the element's substitution group that states a type."""
        seen = {element}
        while (head := self._head(element)) and head not in seen:
            if head.node.get("type") or child(head.node, "complexType", "simpleType") is not None:
                return head
            seen.add(element := head)
        return None

    def lineage(self, start: Definition | Type | None) -> Iterator[Definition]:
        """A complex type, then each of its ancestors."""
        seen = set()
        while isinstance(start, Definition) and role(start.node.tag) == "complexType":
            if start in seen:
                return
            seen.add(start)
            if len(seen) > (limit := self._description.limits.max_nesting):
                message = f"A type has more than {limit} ancestors. See --max-nesting."
                raise RefusedError("too deeply nested", message)
            yield start
            start = self._base(start)

    def _head(self, element: Definition) -> Definition | None:
        node, scope = element.node, element.scope
        name = node.get("substitutionGroup")
        return self._description.exact("element", scope.qname(node, name)) if name else None

    def _base(self, definition: Definition) -> Definition | None:
        step = derivation_of(definition.node)
        if step is None:
            return None
        return self._description.exact("type", definition.scope.qname(step, step.get("base", "")))

    @cached_property
    def _members(self) -> dict[Definition, list[Definition]]:
        members = defaultdict(list)
        for element in self._description.all("element"):
            if head := self._head(element):
                members[head].append(element)
        return members

    @cached_property
    def _extensions(self) -> dict[Definition, list[Definition]]:
        extensions = defaultdict(list)
        for definition in self._description.all("type"):
            step = derivation_of(definition.node)
            extends = step is not None and role(step.tag) == "extension"
            if extends and (base := self._base(definition)):
                extensions[base].append(definition)
        return extensions


def _concrete(
    top: Definition, below: Mapping[Definition, list[Definition]]
) -> Iterator[Definition]:
    """A definition and all beneath it, nearest first, leaving out the abstract ones."""
    family, seen = [top], {top}
    for member in family:
        if not is_abstract(member.node):
            yield member
        unseen = [lower for lower in below.get(member, ()) if lower not in seen]
        seen.update(unseen)
        family += unseen
