"""Samples as XML: a SOAP envelope, or a bare document."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import count

from discovery.samples.selection import WILDCARD, Part, select
from discovery.samples.values import sample_value
from indexer.formats import namespaces
from indexer.model import Binding, Message, Service, Type

_VERSIONS = {
    "soap11": (namespaces.SOAP11_ENVELOPE, namespaces.SOAP11_ENCODING),
    "soap12": (namespaces.SOAP12_ENVELOPE, namespaces.SOAP12_ENCODING),
}
_USUAL_PREFIXES = {
    namespaces.SOAP11_ENVELOPE: "soap",
    namespaces.SOAP12_ENVELOPE: "env",
    namespaces.SOAP11_ENCODING: "soapenc",
    namespaces.SOAP12_ENCODING: "enc",
    namespaces.XSD: "xsd",
    namespaces.XSI: "xsi",
}
_LETTER = "A-Za-z_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff"
_NOT_IN_A_NAME = re.compile(f"^[^{_LETTER}]|[^{_LETTER}0-9.\u00b7\u0300-\u036f-]")
_NOT_IN_TEXT = re.compile("[\x00-\x1f\x7f-\x9f]")
_INDENT = "  "


def envelope(service: Service, operation: str, request: Message, binding: Binding) -> str:
    soap, encoding = _VERSIONS[binding.protocol]
    writer = _Writer(service.types, encoding if binding.style.endswith("/encoded") else "")
    tags = {name: writer.name(soap, name) for name in ("Envelope", "Header", "Body")}

    def section(place: str) -> list[str]:
        parts = select(service.types, (f for f in request.fields if f.place == place))
        return [line for part in parts for line in writer.element(part)]

    body = section("element")
    if binding.style.startswith("rpc/"):
        wrapper = writer.name(binding.namespace or service.namespace, operation)
        style = {writer.name(soap, "encodingStyle"): encoding} if writer.encoding else {}
        body = list(_element(wrapper, style, body))
    headers = section("header")
    content = [*(_element(tags["Header"], {}, headers) if headers else ())]
    content += _element(tags["Body"], {}, body)
    return "\n".join(_element(tags["Envelope"], writer.declarations(), content))


def document(types: Sequence[Type], root: Part) -> str:
    writer = _Writer(types, "")
    return "\n".join(writer.element(root, is_root=True))


class _Writer:
    def __init__(self, types: Sequence[Type], encoding: str) -> None:
        self.encoding = encoding
        self._types = types
        self._prefixes: dict[str, str] = {}
        self._prefix_numbers = count(1)
        self._identifiers = count(1)

    def name(self, namespace: str, name: str) -> str:
        """A prefixed name. Illegal characters are spelled `_x005B_`, as .NET and SQL/XML do."""
        legal = _NOT_IN_A_NAME.sub(lambda match: f"_x{ord(match[0]):04X}_", name) or "value"
        if namespace == namespaces.XML:
            return f"xml:{legal}"
        if namespace and namespace not in self._prefixes:
            prefix = _USUAL_PREFIXES.get(namespace) or f"ns{next(self._prefix_numbers)}"
            self._prefixes[namespace] = prefix
        return f"{self._prefixes[namespace]}:{legal}" if namespace else legal

    def declarations(self) -> dict[str, str]:
        return {f"xmlns:{prefix}": namespace for namespace, prefix in self._prefixes.items()}

    def element(self, part: Part, *, is_root: bool = False) -> Iterator[str]:
        if part.field.name == WILDCARD:
            return _element(self.name(part.field.namespace or "urn:example", "anyElement"), {}, [])
        tag = self.name(part.field.namespace, part.field.name)
        attributes = self._type_attributes(part)
        text = self._value(part.type) if part.type.kind == "simple" else ""
        lines: list[str] = []
        for child in part.children:
            if child.field.place == "attribute":
                name = self.name(child.field.namespace, child.field.name)
                attributes[name] = self._value(child.type)
            elif child.field.place == "text":
                text = self._value(child.type)
            else:
                lines.extend(self.element(child))
        if is_root:
            attributes = self.declarations() | attributes
        return _element(tag, attributes, lines, text)

    def _value(self, simple: Type) -> str:
        if simple.primitive == "ID" and not simple.facets and not simple.values:
            return f"id{next(self._identifiers)}"
        return sample_value(simple)

    def _type_attributes(self, part: Part) -> dict[str, str]:
        attributes = {}
        if part.type.name and (part.stands_in or self.encoding):
            attributes[self.name(namespaces.XSI, "type")] = self._type_name(part.type)
        if self.encoding and part.type.kind == "array" and part.type.fields:
            item = self._type_name(self._types[part.type.fields[0].type])
            if self.encoding == namespaces.SOAP11_ENCODING:
                attributes[self.name(self.encoding, "arrayType")] = f"{item}[{len(part.children)}]"
            else:
                attributes[self.name(self.encoding, "itemType")] = item
        return attributes

    def _type_name(self, named: Type) -> str:
        if named.name:
            return self.name(named.namespace, named.name)
        return self.name(namespaces.XSD, "anyType")


def _element(
    tag: str, attributes: dict[str, str], lines: list[str], text: str = ""
) -> Iterator[str]:
    start = " ".join([tag, *(f'{name}="{_escaped(value)}"' for name, value in attributes.items())])
    if lines:
        yield f"<{start}>"
        yield from (_INDENT + line for line in lines)
        yield f"</{tag}>"
    else:
        yield f"<{start}>{_escaped(text)}</{tag}>" if text else f"<{start}/>"


def _escaped(text: str) -> str:
    return html.escape(_NOT_IN_TEXT.sub(" ", text))
