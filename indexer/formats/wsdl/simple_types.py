"""XML Schema's built-in types, and the simple types derived from them."""

from typing import Literal

from msgspec.structs import replace

from indexer.formats import namespaces
from indexer.formats.wsdl.annotations import documentation, joined
from indexer.formats.wsdl.description import Definition, Description, Scope
from indexer.formats.wsdl.document import Element, QName, child, children, role
from indexer.model import Type, TypeKind

_PRIMITIVE_NAMES = """
    string normalizedString token language Name NCName QName NOTATION NMTOKEN NMTOKENS ID IDREF
    IDREFS ENTITY ENTITIES anyURI boolean base64Binary hexBinary float double decimal integer long
    int short byte nonNegativeInteger positiveInteger nonPositiveInteger negativeInteger
    unsignedLong unsignedInt unsignedShort unsignedByte dateTime dateTimeStamp date time duration
    dayTimeDuration yearMonthDuration gYear gYearMonth gMonth gMonthDay gDay anySimpleType
"""
_PRIMITIVES = {name: name for name in _PRIMITIVE_NAMES.split()} | {
    # The names that drafts of XML Schema, SOAP encoding and attachments use.
    "timeInstant": "dateTime",
    "timeDuration": "duration",
    "uriReference": "anyURI",
    "binary": "base64Binary",
    "base64": "base64Binary",
    "DataHandler": "base64Binary",
    "swaRef": "anyURI",
}
_ANYTHING = ("anyType", "ur-type")
# Authors reach these by mistake, through a default namespace; the others hold types of their own.
_WITHOUT_OTHER_TYPES = (namespaces.XSD, namespaces.WSDL11, namespaces.WSDL20)
_LENGTHS = ("length", "minLength", "maxLength")
_RANGES = ("minInclusive", "maxInclusive", "minExclusive", "maxExclusive")
_FACETS = frozenset({*_LENGTHS, *_RANGES, "pattern", "totalDigits", "fractionDigits"})

ANY = Type("anyType", "any", namespace=namespaces.XSD, origin="builtin")
STRING = Type("string", "simple", namespace=namespaces.XSD, primitive="string", origin="builtin")


def look_up_type(description: Description, name: QName) -> Definition | Type:
    """A type's definition; or the finished type, if it is built in or undefined."""
    namespace, local = name
    is_standard = local in _PRIMITIVES or local in _ANYTHING
    if namespace in namespaces.BUILT_IN and (is_standard or namespace not in _WITHOUT_OTHER_TYPES):
        return _built_in(name)
    if found := description.exact("type", name):
        return found
    if is_standard:
        message = f"The type {local} was read as XML Schema's, though its namespace is another."
        description.report("wrong namespace", message, "warning")
        return _built_in((namespaces.XSD, local))
    return description.require("type", name) or Type(local, "unknown", namespace=namespace)


def _built_in(name: QName) -> Type:
    namespace, local = name
    primitive = _PRIMITIVES.get(local, "")
    kind: TypeKind = "simple" if primitive else "any"
    return Type(local, kind, namespace=namespace, primitive=primitive, origin="builtin")


def look_up_base(description: Description, owner: Definition, name: QName) -> Definition | Type:
    base = look_up_type(description, name)
    if base == owner:
        return description.original("type", name) or ANY
    return base


def derivation_of(node: Element) -> Element | None:
    """The `restriction` or `extension` through which a complex type has a base."""
    content = child(node, "simpleContent", "complexContent")
    return None if content is None else child(content, "restriction", "extension")


class SimpleTypes:
    """Flattens each chain of restrictions into a primitive, its values and its facets."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._read: dict[Definition, Type] = {}

    def value_of(self, source: Definition | Type) -> Type:
        """The unnamed shape of a simple type, or of the text in a complex one."""
        if isinstance(source, Type):
            return Type("", "simple", primitive=source.primitive or "string")
        if source not in self._read:
            self._read[source] = self.value_of(STRING)  # what a circular derivation sees
            self._read[source] = self._derive(source)
        return self._read[source]

    def _derive(self, definition: Definition) -> Type:
        node, scope = definition.node, definition.scope
        step = child(node, "restriction", "list", "union")
        step = derivation_of(node) if step is None else step
        if step is None:
            return self.value_of(STRING)
        names = step.get("base") or step.get("itemType") or step.get("memberTypes") or ""
        sources = [
            look_up_base(self._description, definition, scope.qname(step, name))
            for name in names.split()
        ]
        sources += [Definition(inner, scope) for inner in children(step, "simpleType")]
        bases = [self.value_of(source) for source in sources or [STRING]]
        if role(step.tag) == "list":
            return replace(bases[0], facets=(*bases[0].facets, ("list", "true")))
        if role(step.tag) == "union":
            return _union(bases)
        return _restricted(bases[-1], step)

    def named(self, definition: Definition) -> Type:
        node, scope = definition.node, definition.scope
        value = self.value_of(definition)
        return replace(
            value,
            name=self._description.checked_name(node),
            namespace=scope.namespace,
            documentation=joined([documentation(node), value.documentation]),
            concepts=scope.concepts(node),
            origin=origin_of(self._description, scope),
        )


def origin_of(description: Description, scope: Scope) -> Literal["inline", "imported"]:
    return "inline" if scope.document.path == description.path else "imported"


def _union(members: list[Type]) -> Type:
    """An enumeration if every member is one; otherwise the first member that is not."""
    for member in members:
        if not member.values:
            return member
    values = dict.fromkeys(value for member in members for value in member.values)
    return replace(members[0], values=tuple(values))


def _restricted(base: Type, step: Element) -> Type:
    values, documented = [], [step]
    facets: dict[str, str] = {}
    for node in step:
        name = role(node.tag)
        if name == "enumeration":
            values.append(node.get("value", ""))
            if len(node):
                documented.append(node)
        elif name == "pattern" and name in facets:  # patterns of one step are alternatives
            facets[name] += "|" + node.get("value", "")
        elif name in _FACETS:
            facets[name] = node.get("value", "")
    return Type(
        "",
        "simple",
        documentation=documentation(*documented),
        primitive=base.primitive,
        values=tuple(values) or base.values,
        facets=tuple((dict(base.facets) | facets).items()),
    )
