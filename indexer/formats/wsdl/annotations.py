"""What authors attach to definitions: prose, SAWSDL concepts and QoS claims."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from indexer.formats.markup import INLINE_TAG, plain_text
from indexer.formats.wsdl.document import (
    Element,
    children,
    extension_attribute,
    likely_children,
    role,
    split_tag,
)

_BEFORE_LOCAL_NAME = re.compile(r".*[#/:]")


def documentation(*nodes: Element) -> str:
    """The prose written directly inside the nodes, wherever it stands among their children."""
    texts = []
    for node in nodes:
        for child in likely_children(node, ("documentation", "annotation")):
            name = role(child.tag)
            if name == "documentation":
                texts.append(prose(child))
            elif name == "annotation":
                texts.append(documentation(child))
    return joined(texts) if texts else ""


def prose(node: Element) -> str:
    return plain_text("".join(_pieces(node)) if len(node) else node.text or "")


def joined(texts: Iterable[str]) -> str:
    return " ".join(text for text in dict.fromkeys(texts) if text)


def _pieces(node: Element) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        name = split_tag(child.tag)[1].lower()
        gap = "" if INLINE_TAG.fullmatch(name) else " "
        yield gap
        if role(child.tag) != "qos:QoS" and name not in ("script", "style"):
            yield from _pieces(child)
        yield gap + (child.tail or " ")  # the parser drops a tail that is only white space


def concepts(*nodes: Element) -> tuple[str, ...]:
    """Local names of the concepts in `sawsdl:modelReference` (SAWSDL, sections 2.1 and 3.7)."""
    names = (
        unquote(_BEFORE_LOCAL_NAME.sub("", reference.rstrip("#/"), count=1))
        for node in nodes
        for holder in (node, *children(node, "sawsdl:attrExtensions"))
        for reference in extension_attribute(holder, "sawsdl:modelReference").split()
    )
    return tuple(name for name in dict.fromkeys(names) if name)


def declared_qos(*nodes: Element) -> tuple[tuple[str, str], ...]:
    """The attributes of each `qos:QoS`, as written. Later nodes override earlier ones."""
    claims = {
        split_tag(name)[1]: value
        for node in nodes
        for holder in (node, *children(node, "documentation"))
        for claim in children(holder, "qos:QoS")
        for name, value in claim.items()
    }
    return tuple(claims.items())
