"""Says what an XML file is, by its root element, and what it imports."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from lxml import etree

from indexer.formats import namespaces
from indexer.formats.contract import Outline, Reference
from indexer.formats.namespaces import canonical
from indexer.formats.wsdl.document import (
    Element,
    children,
    read_tree,
    role,
    split_tag,
    target_namespace,
)
from indexer.limits import Limits
from indexer.model import Problem

_KINDS: dict[tuple[str, str], Literal["wsdl11", "wsdl20", "xsd"]] = {
    (namespaces.WSDL11, "definitions"): "wsdl11",
    (namespaces.WSDL20, "description"): "wsdl20",
    (namespaces.XSD, "schema"): "xsd",
}
_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body|h1)[\s>]", re.IGNORECASE)
_WEB_PAGE = Problem(
    "HTML page",
    "It is an HTML page, not a service description. Save the description itself.",
    "error",
)


def outline(content: bytes, limits: Limits) -> Outline:
    root, problems = read_tree(content, limits)
    errors = tuple(problem for problem in problems if problem.severity == "error")[:1]
    kind = None if root is None else _KINDS.get(split_tag(root.tag))
    if root is None or kind is None:
        return _unrecognised(content, root, errors)
    if errors:
        return Outline("broken", problems=errors)
    if _nests_beyond(limits.max_nesting)(root):
        message = f"Its elements nest more than {limits.max_nesting} deep. See --max-nesting."
        return Outline("broken", problems=(Problem("too deeply nested", message, "error"),))
    if kind == "xsd":
        references = dict.fromkeys(_schema_references(root))
        return Outline(kind, target_namespace(root), tuple(references))
    schemas = inline_schemas(root)
    has_service = bool(children(root, "service"))
    references = dict.fromkeys(_wsdl_references(root))
    for holder in children(root, "types") + schemas:
        references.update(dict.fromkeys(_schema_references(holder)))
    return Outline(
        kind,
        target_namespace(root),
        tuple(references),
        inline_namespaces=tuple(dict.fromkeys(map(target_namespace, schemas))),
        has_service=has_service,
        only_imports=not (has_service or children(root, "binding", "portType", "interface")),
    )


def inline_schemas(root: Element) -> list[Element]:
    holders = [root, *children(root, "types")]
    return [schema for holder in holders for schema in children(holder, "schema")]


def _unrecognised(content: bytes, root: Element | None, errors: tuple[Problem, ...]) -> Outline:
    namespace, name = ("", "") if root is None else split_tag(root.tag)
    if name.lower() == "html" or (not namespace and _HTML.search(content, 0, 2048)):
        return Outline("other", problems=(_WEB_PAGE,))
    if errors and (root is None or name.rpartition(":")[2] in ("definitions", "description")):
        return Outline("broken", problems=errors)
    where = f"the namespace {namespace}" if namespace else "no namespace"
    message = f"It is XML, but not WSDL or a schema: its root is <{name}>, in {where}."
    return Outline("other", problems=(Problem("not a service description", message, "error"),))


@cache
def _nests_beyond(levels: int) -> etree.XPath:
    deepest_readable = 2048  # libxml2 itself refuses more
    return etree.XPath(f"boolean({'/*' * (min(levels, deepest_readable) + 1)})")


def _wsdl_references(root: Element) -> Iterator[Reference]:
    for node in children(root, "import", "include"):
        if location := _location(node, "schemaLocation"):
            yield Reference(location, canonical(node.get("namespace")), "schema")
        else:
            namespace = canonical(node.get("namespace")) or target_namespace(root)
            yield Reference(_location(node, "location"), namespace, "wsdl")


def _schema_references(schema: Element) -> Iterator[Reference]:
    for node in children(schema, "import", "include", "redefine", "override"):
        is_import = role(node.tag) == "import"
        namespace = canonical(node.get("namespace")) if is_import else target_namespace(schema)
        location = _location(node, "schemaLocation") or _location(node, "location")
        if location or (is_import and namespace):
            yield Reference(location, namespace, "schema")


def _location(node: Element, attribute: str) -> str:
    return node.get(attribute, "").partition("#")[0].strip()
