"""Small WSDL and schema files for tests, and a short way to look at what was read from them."""

from indexer.formats import read_files
from indexer.limits import Limits
from indexer.trees import expand

PREFIXES = """xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:tns="urn:shop"
    xmlns:a="urn:a" xmlns:b="urn:b" xmlns:enc="http://schemas.xmlsoap.org/soap/encoding/"
    xmlns:wsdl="http://schemas.xmlsoap.org/wsdl/" xmlns:sawsdl="http://www.w3.org/ns/sawsdl"
"""
MESSAGES = """
    <message name="OrderIn"><part name="parameters" element="tns:Order"/></message>
    <message name="OrderOut"><part name="parameters" element="tns:Receipt"/></message>"""
PORT_TYPE = """
    <portType name="Shop"><operation name="Order">
      <documentation>Places an order.</documentation>
      <input message="tns:OrderIn"/><output message="tns:OrderOut"/>
    </operation></portType>"""
BINDING = """
    <binding name="ShopSoap" type="tns:Shop">
      <soap:binding transport="http://schemas.xmlsoap.org/soap/http" style="document"/>
      <operation name="Order"><soap:operation soapAction="urn:order"/>
        <input><soap:body use="literal"/></input><output><soap:body use="literal"/></output>
      </operation>
    </binding>"""
SERVICE = """
    <service name="ShopService"><port name="Main" binding="tns:ShopSoap">
      <soap:address location="https://shop.example/soap"/>
    </port></service>"""
ITEM = '<xs:sequence><xs:element name="item" type="xs:string"/></xs:sequence>'


def schema(body, namespace="urn:shop", form="qualified"):
    target = f'targetNamespace="{namespace}"' if namespace else ""
    return f'<xs:schema {PREFIXES} {target} elementFormDefault="{form}">{body}</xs:schema>'


def order_schema(content=ITEM, *, before="", after="", form="qualified"):
    """A schema whose `Order` element has the given content."""
    order = f'<xs:element name="Order"><xs:complexType>{content}</xs:complexType></xs:element>'
    receipt = '<xs:element name="Receipt" type="xs:int"/>'
    return schema(before + order + receipt + after, form=form)


def sequence(**types):
    elements = "".join(f'<xs:element name="{name}" type="{type}"/>' for name, type in types.items())
    return f"<xs:sequence>{elements}</xs:sequence>"


def record(name, /, **types):
    return f'<xs:complexType name="{name}">{sequence(**types)}</xs:complexType>'


def definitions(*parts):
    return f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" {PREFIXES}
    xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/"
    xmlns:soap12="http://schemas.xmlsoap.org/wsdl/soap12/"
    xmlns:http="http://schemas.xmlsoap.org/wsdl/http/"
    xmlns:mime="http://schemas.xmlsoap.org/wsdl/mime/"
    targetNamespace="urn:shop">{"".join(parts)}</definitions>"""


def wsdl(types=None, *, messages=MESSAGES, port_type=PORT_TYPE, binding=BINDING, service=SERVICE):
    """A whole service, with any of its parts replaced."""
    types = order_schema() if types is None else types
    return definitions(f"<types>{types}</types>", messages, port_type, binding, service)


def read(files, **limits):
    encoded = {p: text.encode() if isinstance(text, str) else text for p, text in files.items()}
    return read_files(encoded, Limits(**limits))


def read_one(text, **limits):
    return read({"shop.wsdl": text}, **limits)["shop.wsdl"]


def service_of(text):
    """The only service of a file that has nothing wrong with it."""
    parsed = read_one(text)
    assert (parsed.state, parsed.problems) == ("indexed", ())
    [service] = parsed.services
    return service


def causes(parsed):
    return {problem.cause for problem in parsed.problems}


def inputs(service, operation=0):
    """Each input field as `Order/item`, with its node."""

    def visit(nodes, prefix):
        for node in nodes:
            yield prefix + node.field.name, node
            yield from visit(node.children, f"{prefix}{node.field.name}/")

    return dict(visit(expand(service.types, service.operations[operation].input), ""))
