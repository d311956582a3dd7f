"""A catalogue of awkward services, and reading pages without a browser."""

import json
from xml.sax.saxutils import escape, quoteattr

import lxml.html

from discovery import Catalog
from web import create_app

MARKUP = "\"'><img src=x id=planted onerror=alert(1)><script id=planted>alert(1)</script>"
LEDGER_OPERATIONS = 45

_MARKUP_WSDL = f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:t"
 xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:x="http://www.w3.org/2001/XMLSchema"
 targetNamespace="urn:t">
 <message name="In"><part name={quoteattr("part" + MARKUP)} type="x:string"/></message>
 <portType name="P"><operation name={quoteattr("paint" + MARKUP)}>
  <documentation>Paints a fence. {escape(escape(MARKUP))}</documentation><input message="t:In"/>
 </operation></portType>
 <binding name="B" type="t:P"><s:binding style="rpc"/>
  <operation name={quoteattr("paint" + MARKUP)}><input><s:body use="literal"/></input></operation>
 </binding>
 <service name={quoteattr("Painter" + MARKUP)}><port name="p" binding="t:B">
  <s:address location={quoteattr("javascript:alert(1)//" + MARKUP)}/>
 </port></service>
</definitions>"""

_UNFINISHED_WSDL = """<definitions name="Orchard" xmlns="http://schemas.xmlsoap.org/wsdl/"
 xmlns:t="urn:t" xmlns:x="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:t">
 <types><x:schema targetNamespace="urn:t">
  <x:complexType name="Branch"><x:sequence>
   <x:element name="apples" type="x:int"/><x:element name="twig" type="t:Branch" minOccurs="0"/>
  </x:sequence></x:complexType>
 </x:schema></types>
 <message name="In"><part name="branch" type="t:Branch"/></message>
 <portType name="Orchard">
  <operation name="prune"><input message="t:In"/></operation>
  <operation name="harvest"><input message="t:In"/><output message="t:Undefined"/></operation>
 </portType>
</definitions>"""


def _ledger():
    columns = {f"column{number}": {"type": "string"} for number in range(100)}
    content = {"application/json": {"schema": {"type": "object", "properties": columns}}}
    answers = {"200": {"description": "The entry", "content": content}}
    paths = {
        f"/entries/e{number}": {"get": {"summary": f"Read entry {number}", "responses": answers}}
        for number in range(LEDGER_OPERATIONS - 1)
    }
    paths["/audit"] = {"post": {"summary": "Reconcile the books", "responses": answers}}
    return {"openapi": "3.0.3", "info": {"title": "Ledger", "version": "1"}, "paths": paths}


def awkward_catalog(folder):
    """Markup wherever text may be, an unfinished interface, a long service, and no QoS."""
    source = folder / "services"
    source.mkdir()
    (source / "painter<b id=planted>.wsdl").write_text(_MARKUP_WSDL)
    (source / "copy<b id=planted>.wsdl").write_text(_MARKUP_WSDL)
    (source / "orchard.wsdl").write_text(_UNFINISHED_WSDL)
    (source / "ledger.json").write_text(json.dumps(_ledger()))
    catalog = Catalog(folder / "index")
    catalog.index(source, embedding="tfidf", jobs=1)
    return catalog


def service_address(catalog, name):
    return f"/services/{catalog.service(name).record.id}"


class Reader:
    """Gets pages as element trees."""

    def __init__(self, catalog):
        self.client = create_app(catalog).test_client()

    def __call__(self, address, status=200, **form):
        response = self.client.post(address, data=form) if form else self.client.get(address)
        assert (response.status_code, response.mimetype) == (status, "text/html"), address
        return lxml.html.fromstring(response.text)

    def follow(self, page, text):
        link = next(a for a in page.iter("a") if text in words(a))
        return self(link.get("href").partition("#")[0])


def words(element):
    return " ".join(element.text_content().split())


def texts(page, path):
    return [words(element) for element in page.xpath(path)]
