"""Samples as JSON values."""

import json
import re

from msgspec.structs import replace

from discovery.samples.selection import Part
from discovery.samples.values import is_number, primitive_of, sample_value
from indexer.model import Type

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?")
_LITERALS = {"true": True, "false": False}


def json_value(part: Part) -> object:
    if part.type.kind == "array":
        return [json_value(item) for item in part.children]
    if part.type.kind == "simple":
        return _scalar(part.type)
    members: dict[str, object] = {}
    for child in part.children:
        value = json_value(child)
        if not child.field.choice:
            members[child.field.name] = value
        elif isinstance(value, dict):  # a `oneOf` option adds its properties to the object
            members |= value
        elif len(part.children) == 1:
            return value
    return members


def _scalar(simple: Type) -> object:
    text, primitive = sample_value(simple), primitive_of(simple)
    if primitive == "null":
        return None
    if primitive == "boolean":
        return _LITERALS.get(text.lower(), True)
    if not primitive and text in _LITERALS:
        return _LITERALS[text]
    if (is_number(primitive) or not primitive) and _NUMBER.fullmatch(text):
        return json.loads(text)
    if is_number(primitive):  # the description's own example is not a number
        return json.loads(sample_value(replace(simple, values=(), facets=())))
    return text
