"""Turns JSON Schema into the model's types.

A referenced schema gets its position at once and is built later from a queue, so only nesting
within one file uses the stack, and recursive schemas need no special care.
"""

from typing import Any

from msgspec.structs import replace

from indexer.formats.openapi.prose import plain_prose
from indexer.formats.openapi.references import Document, Resolver, Target
from indexer.formats.openapi.values import Object, UnreadableError, mapping, sequence, text
from indexer.limits import Limits
from indexer.model import Field, Type, TypeKind

_FACETS = frozenset(
    (
        *("format", "default", "example", "pattern", "minLength", "maxLength", "minimum"),
        *("maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"),
        *("nullable", "readOnly", "writeOnly", "deprecated"),
    )
)
_COMBINERS = ("allOf", "oneOf", "anyOf")
_STRUCTURE = frozenset(
    (*_COMBINERS, "$ref", "properties", "additionalProperties", "items", "prefixItems")
)
_SHAPE = _STRUCTURE | {"type", "enum", "const"}
_LIMITS_PER_FILE = 50
_UNKNOWN = Type("", "unknown")


class TypeTable:
    """The types that a description's operations reach. Equal anonymous ones are stored once."""

    def __init__(self, resolver: Resolver, limits: Limits) -> None:
        self.types: list[Type] = []
        self._resolver = resolver
        self._limits = limits
        self._anonymous: dict[Type, int] = {}
        self._by_reference: dict[tuple[Document, str], int] = {}
        self._by_identity: dict[int, int] = {}
        self._added: dict[int, tuple[int, Any]] = {}
        """Holds on to each schema, so that no other can take its `id`."""
        self._fields_left = _LIMITS_PER_FILE * limits.max_fields
        self._unbuilt: list[tuple[int, Target]] = []
        self._derived: list[int] = []
        self._prose: dict[str, str] = {}

    def add(self, schema: Any, document: Document) -> int:
        """The position of a schema's type, with everything that it reaches built."""
        if id(schema) in self._added:
            return self._added[id(schema)][0]
        position = self._position(schema, document)
        self._added[id(schema)] = position, schema
        while self._unbuilt:
            reserved, (value, holder, name) = self._unbuilt.pop()
            built = self._build(mapping(value), holder, name, self.describe(value))
            self.types[reserved] = built
            if built.bases:
                self._derived.append(reserved)
        while self._derived:
            self._inherit_kind(self._derived.pop())
        return position

    def unknown(self) -> int:
        return self._intern(_UNKNOWN)

    def prose(self, markdown: Any) -> str:
        if type(markdown) is not str:
            return text(markdown)
        plain = self._prose.get(markdown)
        if plain is None:
            plain = self._prose[markdown] = plain_prose(markdown)
        return plain

    def describe(self, schema: Any) -> str:
        """OpenAPI 3.0 ignores what stands beside `$ref`, so authors put it in an `allOf`."""
        if type(schema) is not dict:
            return ""
        if "description" in schema:
            return self.prose(schema["description"])
        for part in sequence(schema.get("allOf")):
            if type(part) is dict and "description" in part:
                return self.prose(part["description"])
        return ""

    def check_count(self, count: int, owner: str) -> None:
        """References can repeat a list of fields without end, so the total is limited too."""
        self._fields_left -= count
        if self._fields_left < 0:
            raise UnreadableError(
                "too many fields",
                f"The description has over {_LIMITS_PER_FILE * self._limits.max_fields:,} fields, "
                f"which is {_LIMITS_PER_FILE} times --max-fields. Raise that to read the file.",
            )
        if count > self._limits.max_fields:
            raise UnreadableError(
                "too many fields",
                f"{owner or 'A schema'} has {count:,} fields, over the limit of "
                f"{self._limits.max_fields:,}. Raise --max-fields to read the file.",
            )

    def _position(self, schema: Any, document: Document) -> int:
        if type(schema) is not dict:
            schema = {}
        reference = schema.get("$ref")
        if type(reference) is str and "properties" not in schema:
            position = self._by_reference.get((document, reference))
            return self._reserve(reference, document) if position is None else position
        if _STRUCTURE.isdisjoint(schema):
            return self._intern(_leaf(schema, "", ""))
        if "properties" not in schema and (only := _sole_part(schema)) is not None:
            return self._position(
                {key: schema[key] for key in _FACETS & schema.keys()} | only, document
            )
        return self._intern(self._build(schema, document, "", ""))

    def _intern(self, anonymous: Type) -> int:
        position = self._anonymous.setdefault(anonymous, len(self.types))
        if position == len(self.types):
            self.types.append(anonymous)
            if anonymous.bases:
                self._derived.append(position)
        return position

    def _reserve(self, reference: str, document: Document) -> int:
        target = self._resolver.follow(reference, document)
        if target is None:
            position = self._intern(Type(reference.rpartition("/")[2], "unknown"))
        else:
            position = self._by_identity.setdefault(id(target.value), len(self.types))
            if position == len(self.types):
                self.types.append(_UNKNOWN)
                self._unbuilt.append((position, target))
        self._by_reference[document, reference] = position
        return position

    def _build(self, schema: Object, document: Document, name: str, documentation: str) -> Type:
        if _STRUCTURE.isdisjoint(schema):
            built = _leaf(schema, name, documentation)
        else:
            built = self._composite(schema, document, name, documentation)
        if name and document is not self._resolver.main:
            return replace(built, origin="imported")
        return built

    def _composite(self, schema: Object, document: Document, name: str, documentation: str) -> Type:
        parts = _flatten(schema)
        if len(parts) > 1:
            schema = {key: value for part in reversed(parts) for key, value in part.items()}
        fields = self._properties(parts, document)
        kind: TypeKind = "record"
        if not fields and ("items" in schema or "prefixItems" in schema):
            kind, fields = "array", [self._item(schema, document)]
        bases: list[int] = []
        for choice, part in enumerate(parts, start=1):
            if type(part.get("$ref")) is str:
                bases.append(self._position({"$ref": part["$ref"]}, document))
            if kind == "record" and ("oneOf" in part or "anyOf" in part):
                options = _options(part)
                if options and all("const" in option for option in options):
                    schema = options[0] | schema | {"enum": [each["const"] for each in options]}
                elif len(options) == 1:
                    bases.append(self._position(options[0], document))
                else:
                    fields += [self._option(option, document, choice) for option in options]
        if not fields and not bases:
            return _leaf(schema, name, documentation)
        self.check_count(len(fields), name)
        return Type(name, kind, tuple(fields), tuple(bases), documentation, facets=_facets(schema))

    def _properties(self, parts: list[Object], document: Document) -> list[Field]:
        required = {text(name) for part in parts for name in sequence(part.get("required"))}
        fields = []
        for part in parts:
            properties = mapping(part.get("properties"))
            for name, member in properties.items():
                position = self._position(member, document)
                fields.append(
                    Field(name, position, self.describe(member), "element", name in required)
                )
            if values := mapping(part.get("additionalProperties")):
                position = self._position(values, document)
                fields.append(Field("*", position, self.describe(values), "element", False, True))
        return fields

    def _item(self, schema: Object, document: Document) -> Field:
        item = schema.get("prefixItems") or schema.get("items")
        if type(item) is list:
            item = {"anyOf": item}
        return Field("item", self._position(item, document), self.describe(item), repeated=True)

    def _option(self, option: Object, document: Document, choice: int) -> Field:
        reference = text(option.get("$ref"))
        target = self._resolver.follow(reference, document) if reference else None
        name = target.name if target else text(option.get("title")) or text(option.get("type"))
        position = self._position(option, document)
        return Field(name or "option", position, self.describe(option), choice=choice)

    def _inherit_kind(self, position: int) -> None:
        """A type that only narrows a string or an array is one too."""
        lineage: dict[int, Type] = {}
        while (base := self.types[position]).kind == "record" and position not in lineage:
            if base.fields or not base.bases or len(lineage) == self._limits.max_nesting:
                return
            lineage[position], position = base, base.bases[0]
        if base.kind in ("simple", "array"):
            for heir, built in lineage.items():
                self.types[heir] = replace(
                    built,
                    kind=base.kind,
                    primitive=base.primitive,
                    values=base.values,
                    facets=built.facets or base.facets,
                )


def _leaf(schema: Object, name: str, documentation: str) -> Type:
    """The type of a schema that declares no fields."""
    primitive = schema.get("type", "")
    facets = _facets(schema)
    if type(primitive) is not str:
        names = [_literal(each) for each in sequence(primitive) or [primitive]]
        primitive = " or ".join(each for each in names if each != "null") or "null"
        if "null" in names:
            facets += (("nullable", "true"),)
    values: tuple[str, ...] = ()
    if "enum" in schema or "const" in schema:
        members = sequence(schema["enum"]) if "enum" in schema else [schema["const"]]
        values = tuple(map(_literal, members))
    kind: TypeKind = "simple"
    if primitive == "object" or primitive == "array":
        kind, primitive = "record" if primitive == "object" else "array", ""
    elif not primitive and not values:
        kind = "any"
    return Type(name, kind, (), (), documentation, "", primitive, values, facets)


def _literal(value: Any) -> str:
    return "null" if value is None else text(value)


def _facets(schema: Object) -> tuple[tuple[str, str], ...]:
    if "examples" in schema and sequence(schema["examples"]):
        schema = {"example": schema["examples"][0]} | schema
    if _FACETS.isdisjoint(schema):
        return ()
    return tuple(
        [
            (key, value)
            for key in sorted(_FACETS.intersection(schema))
            if (value := text(schema[key]))
        ]
    )


def _flatten(schema: Object) -> list[Object]:
    """A schema and the members of its `allOf`, at any depth."""
    parts = [schema]
    for part in parts:
        if "allOf" in part:
            parts += [member for member in sequence(part["allOf"]) if type(member) is dict]
    return parts


def _shaped(members: Any) -> list[Object]:
    """The members that say what a value is, as opposed to annotating it or allowing null."""
    return [
        member
        for member in sequence(members)
        if type(member) is dict
        and not _SHAPE.isdisjoint(member)
        and member.get("type", "") not in ("null", None)
    ]


def _options(schema: Object) -> list[Object]:
    return _shaped(schema.get("oneOf")) + _shaped(schema.get("anyOf"))


def _sole_part(schema: Object) -> Object | None:
    """The one schema that a combiner wraps merely to annotate it or to make it nullable."""
    if "items" in schema or "additionalProperties" in schema:
        return None
    members = [member for key in _COMBINERS if key in schema for member in _shaped(schema[key])]
    return members[0] if len(members) == 1 else None
