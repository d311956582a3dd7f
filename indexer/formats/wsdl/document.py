"""One XML file, read without loading anything that it points at."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from lxml import etree

from indexer.formats import namespaces
from indexer.formats.namespaces import canonical
from indexer.limits import Limits
from indexer.model import Problem

Element: TypeAlias = etree._Element
QName: TypeAlias = tuple[str, str]

_LIBXML_MAX_DEPTH = 256
_MANY_CHILDREN = 8
_CORE = ("", namespaces.WSDL11, namespaces.WSDL20, namespaces.XSD)
_EXTENSIONS = {
    namespaces.SOAP11_BINDING: "soap11",
    namespaces.SOAP12_BINDING: "soap12",
    namespaces.HTTP_BINDING: "http",
    namespaces.MIME_BINDING: "mime",
    namespaces.WSDL20_SOAP: "wsoap",
    namespaces.WSDL20_HTTP: "whttp",
    namespaces.SAWSDL: "sawsdl",
    namespaces.QOS: "qos",
}
_UNDECLARED_PREFIXES = {"soap": "soap11", "soap12": "soap12", "http": "http", "mime": "mime"}
_LIBXML_ADVICE = re.compile(r",? (?:see xmlCtxt|use XML_PARSE|try XML_PARSE).*")
# .NET declares UTF-16 for any XML written to a string, however that is then saved.
_FALSELY_UTF16 = re.compile(rb"<\?xml[^>]{,80}encoding=.utf-?16", re.IGNORECASE)
_WRONG_ENCODING = (
    "The file is not in the encoding that it declares, or in UTF-8 if it declares none. "
    'Save it as UTF-8, with encoding="UTF-8" on its first line.'
)


class RefusedError(Exception):
    """The file is past a limit or not well-formed."""

    def __init__(self, cause: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.problem = Problem(cause, message, "error", line)


def split_tag(tag: object) -> QName:
    namespace, _, name = str(tag).rpartition("}")
    return canonical(namespace[1:]), name


def _role(tag: object) -> str:
    """A short name for a tag or attribute: `message`, `soap12:body`; empty for a foreign one.

    WSDL's and XML Schema's own names go unprefixed, because authors mix the two namespaces up.
    """
    namespace, name = split_tag(tag)
    prefix, _, name = name.rpartition(":")
    if extension := _EXTENSIONS.get(namespace) or _UNDECLARED_PREFIXES.get(prefix):
        return f"{extension}:{name}"
    return name if namespace in _CORE or name == "documentation" else ""


role: Callable[[object], str] = lru_cache(maxsize=4096)(_role)


def children(node: Element, *roles: str) -> list[Element]:
    return [child for child in likely_children(node, roles) if role(child.tag) in roles]


def likely_children(node: Element, roles: tuple[str, ...]) -> Iterable[Element]:
    """Lets lxml pass over most of a long list of children, at a cost too high for a short one."""
    if len(node) < _MANY_CHILDREN:
        return node
    return node.iterchildren(*["{*}" + name.rpartition(":")[2] for name in roles])


def child(node: Element, *roles: str) -> Element | None:
    for candidate in node:
        if role(candidate.tag) in roles:
            return candidate
    return None


def extension_attribute(node: Element, wanted: str) -> str:
    """The value of a namespaced attribute, named as `role` names it."""
    for name, value in node.items():
        if role(name) == wanted:
            return value
    return ""


def read_tree(content: bytes, limits: Limits) -> tuple[Element | None, list[Problem]]:
    """As much of the tree as can be had, and what was wrong with the text."""
    parser = etree.XMLParser(
        recover=True,  # only to get past bad namespaces; fatal errors are still reported
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=limits.max_nesting >= _LIBXML_MAX_DEPTH,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=True,
        # Never add collect_ids=False: it makes libxml2 read external DTDs from the disk.
    )
    text = content.lstrip()
    try:
        root = etree.fromstring(text, parser)
    except etree.XMLSyntaxError:
        root = None
    blank_lines = content.count(b"\n", 0, len(content) - len(text))
    faults = parser.error_log.filter_from_errors()
    if faults and _FALSELY_UTF16.match(text):
        return None, [Problem("wrong encoding", _WRONG_ENCODING, "error", blank_lines + 1)]
    if faults and root is not None:
        etree.strip_elements(root, etree.Entity, with_tail=False)
    return root, [_problem(fault, blank_lines) for fault in faults]


def _problem(fault: "etree._LogEntry", blank_lines: int) -> Problem:
    line = fault.line + blank_lines
    detail = _LIBXML_ADVICE.sub("", " ".join(fault.message.split()))
    message = f"{detail} (line {line}, column {fault.column})."
    if fault.domain == etree.ErrorDomains.NAMESPACE:
        return Problem("invalid namespace", message, "warning", line)
    if fault.type == etree.ErrorTypes.ERR_INVALID_ENCODING:
        return Problem("wrong encoding", _WRONG_ENCODING, "error", line)
    if "Excessive depth" in detail:
        return Problem("too deeply nested", f"{message} See --max-nesting.", "error", line)
    if "amplification" in detail or "entity nesting" in detail or "LOOP" in fault.type_name:
        return Problem("entity expansion", message, "error", line)
    if fault.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
        message = f"{message} External entities and DTDs are never loaded."
        return Problem("entity not loaded", message, "gap", line)
    return Problem("malformed XML", message, "error", line)


class Document:
    """A well-formed file, and the prefixes that it declares."""

    def __init__(self, path: str, root: Element) -> None:
        self.path = path
        self.root = root
        self.namespace = target_namespace(root)
        declared = set(_declarations(root))
        self.rewritten = sorted({uri for _, uri in declared if uri in namespaces.REWRITTEN})
        self.prefixes: dict[str, str | None] = {"xml": namespaces.XML}
        """Each prefix's namespace, or None where that depends on the element."""
        meanings = {(prefix, canonical(uri)) for prefix, uri in declared}
        for prefix, namespace in meanings:
            self.prefixes[prefix] = None if prefix in self.prefixes else namespace
        self.prefixes[""] = None
        self.is_annotated = any(namespace == namespaces.SAWSDL for _, namespace in meanings)


def target_namespace(node: Element) -> str:
    return canonical(node.get("targetNamespace"))


def _declarations(root: Element) -> Iterator[tuple[str, str]]:
    events: Iterable[Any] = etree.iterwalk(root, events=("start-ns",))
    for _, (prefix, uri) in events:
        yield prefix or "", uri
