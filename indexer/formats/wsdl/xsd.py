"""Builds one service's table of types from the schema definitions that its operations reach."""

from collections import deque
from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from indexer.formats import namespaces
from indexer.formats.wsdl.annotations import documentation, joined, prose
from indexer.formats.wsdl.content import Content, occurring, one_of, wildcard
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import (
    Element,
    QName,
    child,
    children,
    extension_attribute,
    role,
)
from indexer.formats.wsdl.simple_types import (
    ANY,
    STRING,
    SimpleTypes,
    look_up_base,
    look_up_type,
    origin_of,
)
from indexer.formats.wsdl.substitutes import Substitutes, is_abstract
from indexer.model import Field, Place, Type

_ENCODINGS = (namespaces.SOAP11_ENCODING, namespaces.SOAP12_ENCODING)
_GROUPS = {"group": "group", "attributeGroup": "attribute group"}
_CONTAINERS = ("sequence", "all")


class TypeTable:
    """Hands out a type's position at once and reads it later, so recursion needs no stack."""

    def __init__(self, description: Description, substitutes: Substitutes) -> None:
        self._description = description
        self._substitutes = substitutes
        self._simple = SimpleTypes(description)
        self._types: list[Type] = []
        self._positions: dict[Definition | Type, int] = {}
        self._named: dict[QName, int] = {}
        self._unread: deque[tuple[int, Definition]] = deque()
        self._groups: dict[Definition, Content] = {}
        self._choices = count(1)

    def finish(self) -> tuple[Type, ...]:
        while self._unread:
            position, definition = self._unread.popleft()
            self._types[position] = self._complex_type(definition)
        return tuple(self._types)

    def type_named(self, name: QName) -> int:
        position = self._named.get(name)
        if position is None:
            position = self._named[name] = self.position(look_up_type(self._description, name))
        return position

    def position(self, source: Definition | Type) -> int:
        position = self._positions.setdefault(source, len(self._types))
        if position == len(self._types):
            if isinstance(source, Type):
                self._types.append(source)
            elif role(source.node.tag) == "simpleType":
                self._types.append(self._simple.named(source))
            else:
                self._types.append(ANY)
                self._unread.append((position, source))
        return position

    def global_field(self, place: Place, name: QName) -> Field:
        """The field for a reference to a top-level element or attribute."""
        found = self._description.exact(place, name)
        if found is None and name[0] in namespaces.BUILT_IN:
            found = self._description.find(place, name)
            known = ANY if place == "element" else STRING
        else:
            found = found or self._description.require(place, name)
            known = Type(name[1], "unknown", namespace=name[0])
        if found is None:
            return Field(name[1], self.position(known), place=place, namespace=name[0])
        return self.top_level(found, place)

    def top_level(self, definition: Definition, place: Place) -> Field:
        node, scope = definition.node, definition.scope
        return self._declared(node, dict(node.items()), scope, place, qualified=True)

    def _declared(
        self, node: Element, stated: dict[str, str], scope: Scope, place: Place, qualified: bool
    ) -> Field:
        """The field that an element or attribute declares. Most of parsing's time goes here."""
        name = stated.get("name", "")
        if type_name := stated.get("type"):
            position = self.type_named(scope.qname(node, type_name))
        else:
            position = self._unnamed_type(node, scope, place)
        if "fixed" in stated and self._types[position].kind == "simple":
            position = self.position(replace(self._types[position], values=(stated["fixed"],)))
        if "form" in stated:
            qualified = stated["form"] == "qualified"
        return Field(
            name if name.isidentifier() else self._description.unusual_name(name),
            position,
            documentation(node) if len(node) else "",
            place,
            stated.get("minOccurs") != "0",
            stated.get("maxOccurs", "1") != "1",
            scope.namespace if qualified else "",
            0,
            scope.concepts(node) if scope.document.is_annotated else (),
        )

    def _unnamed_type(self, node: Element, scope: Scope, place: Place) -> int:
        if (inner := child(node, "complexType", "simpleType")) is not None:
            return self.position(Definition(inner, scope))
        if head := self._substitutes.head_of(Definition(node, scope)):
            return self.top_level(head, place).type
        return self.position(ANY if place == "element" else STRING)

    def _complex_type(self, definition: Definition) -> Type:
        node, scope = definition.node, definition.scope
        content = self._content(node, scope)
        bases: tuple[int, ...] = ()
        is_array = False
        if (step := content.derivation) is not None:
            base = look_up_base(self._description, definition, _base_name(step, scope))
            is_array = (
                isinstance(base, Type) and base.name == "Array" and base.namespace in _ENCODINGS
            )
            if is_array:
                content.fields = [self._array_item(step, scope, content)]
            else:
                bases = self._inherit(definition, step, base, content)
        self._description.check_width(len(content.fields), node)
        if is_abstract(node):
            content.facets.append(("abstract", "true"))
            if concrete := self._substitutes.concrete_type(definition):
                self.position(concrete)
        return Type(
            self._description.checked_name(node),
            "array" if is_array else "record",
            tuple(content.fields),
            bases,
            joined(content.documentation) if content.documentation else "",
            scope.namespace,
            facets=tuple(dict.fromkeys(content.facets)) if content.facets else (),
            concepts=scope.concepts(node),
            origin=origin_of(self._description, scope),
        )

    def _inherit(
        self, definition: Definition, step: Element, base: Definition | Type, content: Content
    ) -> tuple[int, ...]:
        """Add to `content` what the base gives it, unless a reference to the base says that."""
        is_complex = isinstance(base, Definition) and role(base.node.tag) == "complexType"
        has_text = child(definition.node, "simpleContent") is not None
        if role(step.tag) == "extension":
            if is_complex or (isinstance(base, Type) and base.kind == "unknown" and not has_text):
                return (self.position(base),)
            if has_text:
                content.fields.insert(0, Field("value", self.position(base), place="text"))
            return ()
        if has_text:
            value = self.position(self._simple.value_of(definition))
            content.fields.insert(0, Field("value", value, place="text"))
        # A restriction restates the elements that it keeps, but inherits attributes silently.
        stated = {node.get("name") for node in children(step, "attribute")}
        stated |= {member.name for member in content.fields if member.place == "attribute"}
        for ancestor in self._substitutes.lineage(base):
            for member in self._copied(self._content(ancestor.node, ancestor.scope)).fields:
                if member.place == "attribute" and member.name not in stated:
                    stated.add(member.name)
                    content.fields.append(member)
        return ()

    def _array_item(self, step: Element, scope: Scope, content: Content) -> Field:
        elements = [member for member in content.fields if member.place == "element"]
        item = elements[0] if elements else Field("item", self.position(ANY))
        for node in children(step, "attribute"):
            if declared := extension_attribute(node, "arrayType"):
                name = scope.qname(node, declared.partition("[")[0])
                item = replace(item, type=self.type_named(name))
        return replace(item, required=False, repeated=True)

    def _content(self, parent: Iterable[Element], scope: Scope) -> Content:
        content = Content()
        self._add(parent, scope, content)
        return content

    def _add(self, nodes: Iterable[Element], scope: Scope, content: Content) -> None:
        for node in nodes:
            kind, stated = role(node.tag), dict(node.items())
            if stated.get("maxOccurs") == "0":
                continue
            if kind == "element":
                self._add_element(node, stated, scope, content)
            elif kind in _CONTAINERS and not stated:
                self._add(node, scope, content)
            elif kind in ("extension", "restriction"):
                content.derivation = node
                self._add(node, scope, content)
            elif kind in ("complexContent", "simpleContent", "annotation"):
                self._add(node, scope, content)
            elif kind == "attribute":
                self._add_attribute(node, scope, content)
            elif kind == "documentation":
                content.documentation.append(prose(node))
            else:
                content.extend(occurring(self._particle(kind, node, scope), node))

    def _particle(self, kind: str, node: Element, scope: Scope) -> Content:
        if kind in _CONTAINERS:
            return self._content(node, scope)
        if kind in _GROUPS:
            return self._group(node, scope, _GROUPS[kind])
        if kind == "choice":
            return one_of((self._content([branch], scope) for branch in node), next(self._choices))
        return wildcard(node, scope.namespace, self.position(ANY)) if kind == "any" else Content()

    def _add_element(
        self, node: Element, stated: dict[str, str], scope: Scope, content: Content
    ) -> None:
        if "ref" in stated:
            name = scope.qname(node, stated["ref"])
            content.extend(occurring(self._referenced(node, name), node))
        else:
            member = self._declared(node, stated, scope, "element", scope.qualifies_elements)
            content.fields.append(member)
        if (least := stated.get("minOccurs", "1")) not in ("0", "1"):
            content.facets.append((f"minOccurs {content.fields[-1].name}", least))

    def _referenced(self, node: Element, name: QName) -> Content:
        """A top-level element, or a choice among the members of its substitution group."""
        names = self._substitutes.elements_for(name)
        fields = [self.global_field("element", member) for member in names]
        if note := documentation(node):
            fields = [replace(f, documentation=joined([note, f.documentation])) for f in fields]
        if len(fields) == 1:
            return Content(fields)
        return self._copied(one_of((Content([f]) for f in fields), next(self._choices)))

    def _add_attribute(self, node: Element, scope: Scope, content: Content) -> None:
        use = node.get("use")
        if use == "prohibited":
            return
        if reference := node.get("ref"):
            name = scope.qname(node, reference)
            if name[0] in _ENCODINGS or name[1] == "arrayType":
                return
            member = self.global_field("attribute", name)
        else:
            stated = dict(node.items())
            member = self._declared(node, stated, scope, "attribute", scope.qualifies_attributes)
        content.fields.append(replace(member, required=use == "required"))

    def _group(self, node: Element, scope: Scope, space: str) -> Content:
        name = scope.qname(node, node.get("ref", ""))
        if name[0] in namespaces.BUILT_IN and not self._description.find(space, name):
            return Content()
        group = self._description.require(space, name)
        if group is not None and group.node in node.iterancestors():
            group = self._description.original(space, name) or group
        if group is None:
            return Content()
        if group not in self._groups:
            self._groups[group] = Content()  # what a group that contains itself sees
            found = self._content(group.node, group.scope)
            self._description.check_width(len(found.fields), group.node)
            facets, notes = dict.fromkeys(found.facets), dict.fromkeys(found.documentation)
            self._groups[group] = Content(found.fields, list(facets), list(notes))
        return self._copied(self._groups[group])

    def _copied(self, content: Content) -> Content:
        self._description.count_copies(len(content.fields))
        return content


def _base_name(step: Element, scope: Scope) -> QName:
    base = step.get("base")
    return scope.qname(step, base) if base else (namespaces.XSD, "anyType")
