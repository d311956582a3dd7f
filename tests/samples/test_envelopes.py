import re

import pytest
from lxml import etree

from discovery.samples import sample_request
from discovery.samples.patterns import matching
from tests.support.descriptions import (
    BINDING,
    MESSAGES,
    order_schema,
    read_one,
    record,
    sequence,
    wsdl,
)

XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


def sample(text):
    [service] = read_one(text).services
    return sample_request(service, service.operations[0])


def body(text):
    return etree.fromstring(sample(text).text).find("{*}Body")[0]


def assert_valid(types):
    order = body(wsdl(types))
    etree.XMLSchema(etree.fromstring(types)).assertValid(etree.fromstring(etree.tostring(order)))
    return order


def test_every_built_in_type_gets_a_valid_value():
    names = """string token language Name NCName QName NMTOKEN ID anyURI boolean base64Binary
        hexBinary float double decimal integer long int short byte negativeInteger unsignedByte
        nonPositiveInteger positiveInteger dateTime date time duration gYear gYearMonth gMonth
        gMonthDay gDay anyType"""
    assert_valid(order_schema(sequence(**{n: f"xs:{n}" for n in names.split()}, again="xs:ID")))


@pytest.mark.parametrize(
    ("base", "facets"),
    [
        ("string", {"enumeration": "R&amp;D &lt;1>"}),
        ("string", {"maxLength": "2"}),
        ("string", {"length": "12"}),
        ("string", {"pattern": r"[A-Z]{2}\d{2}[A-Z0-9]+", "minLength": "15"}),
        ("string", {"pattern": r"\p{Lu}\i\c*(-x|_y){2}"}),
        ("hexBinary", {"length": "3"}),
        ("int", {"minExclusive": "10"}),
        ("int", {"maxInclusive": "-5"}),
        ("int", {"pattern": r"\d{5}"}),
        ("decimal", {"minExclusive": "0", "maxExclusive": "1"}),
        ("date", {"minInclusive": "2030-01-01"}),
    ],
)
def test_values_respect_facets(base, facets):
    rules = "".join(f'<xs:{name} value="{value}"/>' for name, value in facets.items())
    simple = f'<xs:simpleType name="T"><xs:restriction base="xs:{base}">{rules}</xs:restriction>'
    assert_valid(order_schema(sequence(x="tns:T"), after=f"{simple}</xs:simpleType>"))


@pytest.mark.parametrize(
    "pattern", [r"^\+?[1-9]\d{1,14}$", r"(a|b)+\.(?:com|org)", r"[^@\s]+@\w+", r"(x+x+)+y", "[а-я]"]
)
def test_a_pattern_gets_a_matching_text(pattern):
    assert re.fullmatch(pattern, matching(pattern))


@pytest.mark.parametrize("form", ["qualified", "unqualified"])
def test_a_demanding_schema_accepts_its_sample(form):
    content = f"""<xs:sequence>
        <xs:choice>{sequence(iban="xs:string", bic="xs:string")}
          <xs:element name="cash"/></xs:choice>
        <xs:element name="corner" type="xs:int" minOccurs="3" maxOccurs="4"/>
        <xs:element name="version" type="xs:int" fixed="28"/>
        <xs:element name="party" type="tns:Party"/>
        <xs:element name="price"><xs:complexType><xs:simpleContent><xs:extension base="xs:decimal">
          <xs:attribute name="currency" use="required"/>
        </xs:extension></xs:simpleContent></xs:complexType></xs:element>
        <xs:element name="filter" type="tns:Filter"/>
        <xs:any namespace="urn:extra" processContents="lax"/>
    </xs:sequence>"""
    types = f"""<xs:complexType name="Party" abstract="true">
          {sequence(id="xs:int")}</xs:complexType>
        <xs:complexType name="Person"><xs:complexContent><xs:extension base="tns:Party">
          {sequence(born="xs:date")}</xs:extension></xs:complexContent></xs:complexType>
        <xs:complexType name="Filter"><xs:choice>
          <xs:element name="not" type="tns:Filter"/><xs:element name="word" type="xs:string"/>
        </xs:choice></xs:complexType>"""
    order = assert_valid(order_schema(content, after=types, form=form))
    assert order.find("{*}party").get(XSI_TYPE).endswith(":Person")


def test_optional_fields_are_shown_but_only_so_many():
    many = sequence(**{f"f{n}": "xs:int" for n in range(500)}).replace("/>", ' minOccurs="0"/>')
    assert 10 < len(assert_valid(order_schema(many))) < 100


def test_types_that_multiply_or_never_end_give_a_bounded_sample():
    wide = "".join(
        record(f"T{n}", **dict.fromkeys("abcd", f"tns:T{(n + 1) % 50}")) for n in range(50)
    )
    assert len(list(body(wsdl(order_schema(sequence(x="tns:T0"), after=wide))).iter())) <= 1000


def test_soap_12_with_a_header():
    header = '<soap:header message="tns:OrderOut" part="parameters"/>'
    request = sample(
        wsdl(binding=BINDING.replace("<input>", f"<input>{header}").replace("soap:", "soap12:"))
    )
    envelope = etree.fromstring(request.text)
    assert envelope.tag == "{http://www.w3.org/2003/05/soap-envelope}Envelope"
    assert [section[0].tag for section in envelope] == ["{urn:shop}Receipt", "{urn:shop}Order"]
    assert 'application/soap+xml; charset=utf-8; action="urn:order"' in request.curl


def test_rpc_encoded_wraps_and_types_its_parts():
    array = """<xs:complexType name="Ints"><xs:complexContent><xs:restriction base="enc:Array">
        <xs:attribute ref="enc:arrayType" wsdl:arrayType="xs:int[]"/>
    </xs:restriction></xs:complexContent></xs:complexType>"""
    call = body(
        wsdl(
            order_schema(after=array),
            messages=MESSAGES.replace('"parameters" element="tns:Order"', '"ids" type="tns:Ints"'),
            binding=BINDING.replace("document", "rpc").replace(
                '"literal"', '"encoded" namespace="urn:r"'
            ),
        )
    )
    assert call.tag == "{urn:r}Order"
    assert (
        call.find("ids").get("{http://schemas.xmlsoap.org/soap/encoding/}arrayType") == "xsd:int[1]"
    )
    assert call.find("ids/item").get(XSI_TYPE) == "xsd:int"


def test_an_illegal_name_cannot_add_markup():
    order = body(wsdl(order_schema(sequence(**{"a/>&lt;script": "xs:int"}))))
    assert [etree.QName(node).localname for node in order] == ["a_x002F__x003E__x003C_script"]


def test_there_is_no_sample_for_an_unknown_input():
    assert sample(wsdl(messages="")) is None
