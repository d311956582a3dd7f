"""Reading and writing SOAP 1.1 envelopes."""

import re
from collections.abc import Mapping
from typing import Any

from flask import Response
from lxml import etree

Element = etree._Element

ENVELOPE = "http://schemas.xmlsoap.org/soap/envelope/"
NAMESPACE = "urn:web-service-discovery:1"
XML_TYPE = "text/xml; charset=utf-8"

_NEXT_ACTOR = "http://schemas.xmlsoap.org/soap/actor/next"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class FaultError(Exception):
    """Its arguments are a fault code of SOAP 1.1, section 4.4.1, and a message."""


def read_call(content: bytes, encoding: str | None) -> Element:
    """The one element in the envelope's body."""
    envelope = _parse(content, encoding)
    if envelope.tag != f"{{{ENVELOPE}}}Envelope":
        code = "VersionMismatch" if etree.QName(envelope).localname == "Envelope" else "Client"
        raise FaultError(code, f"Send a SOAP 1.1 Envelope, in the namespace {ENVELOPE}.")
    for header in envelope.iterfind(f"{{{ENVELOPE}}}Header/*"):
        is_ours = header.get(f"{{{ENVELOPE}}}actor", _NEXT_ACTOR) == _NEXT_ACTOR
        if is_ours and header.get(f"{{{ENVELOPE}}}mustUnderstand") in ("1", "true"):
            raise FaultError("MustUnderstand", f"The header {header.tag!s} is not supported.")
    calls = envelope.findall(f"{{{ENVELOPE}}}Body/*")
    if len(calls) != 1:
        raise FaultError("Client", "The envelope's Body must hold exactly one request.")
    return calls[0]


def reply(name: str, content: Mapping[str, Any]) -> Response:
    """A list repeats its element, a mapping nests, and None leaves the element out."""
    element = etree.Element(f"{{{NAMESPACE}}}{name}", nsmap={None: NAMESPACE})
    _fill(element, content, f"{{{NAMESPACE}}}")
    return _enveloped(element, 200)


def fault(code: str, message: str, status: int = 500) -> Response:
    element = etree.Element(f"{{{ENVELOPE}}}Fault")
    _fill(element, {"faultcode": f"soap:{code}", "faultstring": message}, "")
    return _enveloped(element, status)


def render_fault(status: int, message: str) -> Response:
    """SOAP 1.1 sends faults with status 500. Refusals that are HTTP's own keep their status."""
    code = "Client" if status < 500 else "Server"
    return fault(code, message, 500 if status in (400, 404) else status)


def _parse(content: bytes, encoding: str | None) -> Element:
    try:
        parser = etree.XMLParser(
            encoding=encoding,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        root = etree.fromstring(content, parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise FaultError("Client", f"The request is not well-formed XML: {error}") from error
    if root.getroottree().docinfo.doctype:
        raise FaultError("Client", "A SOAP message must not have a document type declaration.")
    return root


def _fill(parent: Element, content: Mapping[str, Any], prefix: str) -> None:
    for name, values in content.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, Mapping):
                _fill(etree.SubElement(parent, prefix + name), value, prefix)
            elif value is not None:
                text = str(value).lower() if isinstance(value, bool) else str(value)
                etree.SubElement(parent, prefix + name).text = _NOT_IN_XML.sub("\ufffd", text)


def _enveloped(element: Element, status: int) -> Response:
    envelope = etree.Element(f"{{{ENVELOPE}}}Envelope", nsmap={"soap": ENVELOPE})
    etree.SubElement(envelope, f"{{{ENVELOPE}}}Body").append(element)
    content = etree.tostring(envelope, xml_declaration=True, encoding="utf-8")
    return Response(content, status, content_type=XML_TYPE)
