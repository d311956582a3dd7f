from discovery.samples import sample_request
from tests.support.descriptions import causes, inputs, order_schema, read, read_one, service_of

INTERFACES = f"""
  <types>{order_schema()}</types>
  <interface name="Base">
    <fault name="SoldOut" element="tns:Receipt"/>
    <operation name="Ping"><input element="#none"/></operation>
  </interface>
  <interface name="Shop" extends="tns:Base">
    <operation name="Order">
      <documentation>Places an order.</documentation>
      <input element="tns:Order"/><output element="tns:Receipt"/><outfault ref="tns:SoldOut"/>
    </operation>
  </interface>"""
SOAP = """
  <binding name="Soap" interface="tns:Shop" type="http://www.w3.org/ns/wsdl/soap">
    <operation ref="tns:Order" wsoap:action="urn:order">
      <input><wsoap:header element="tns:Receipt" required="true"/></input>
    </operation>
  </binding>"""
HTTP = """
  <binding name="Web" interface="tns:Shop" type="http://www.w3.org/ns/wsdl/http">
    <operation ref="tns:Order" whttp:method="GET" whttp:location="orders/{item}"/>
  </binding>"""


def description(*parts):
    return f"""<description xmlns="http://www.w3.org/ns/wsdl" targetNamespace="urn:shop"
      xmlns:tns="urn:shop" xmlns:wsoap="http://www.w3.org/ns/wsdl/soap"
      xmlns:whttp="http://www.w3.org/ns/wsdl/http">{"".join(parts)}</description>"""


def service(*bindings):
    endpoints = "".join(
        f'<endpoint name="{name}" binding="tns:{name}" address="https://shop.example/{name}/"/>'
        for name in bindings
    )
    return f'<service name="ShopService" interface="tns:Shop">{endpoints}</service>'


def test_it_is_read_into_the_same_model():
    found = service_of(description(INTERFACES, SOAP, HTTP, service("Soap", "Web")))
    order, ping = found.operations
    assert (found.format, found.protocols) == ("wsdl20", ("http", "soap12"))
    assert list(inputs(found)) == ["Order", "Order/item", "Receipt"]
    assert order.input.fields[1].place == "header"
    assert (order.documentation, order.faults[0].name) == ("Places an order.", "SoldOut")
    assert [(b.action, b.method) for b in order.bindings] == [("urn:order", ""), ("", "GET")]
    assert (ping.input.fields, ping.output, len(ping.bindings)) == ((), None, 2)


def test_an_included_description_is_support():
    thin = description('<include location="interfaces"/>', SOAP, service("Soap"))
    results = read({"thin": thin, "interfaces": description(INTERFACES)})
    assert results["interfaces"].state == "support"
    assert [each.name for each in results["thin"].services[0].operations] == ["Order", "Ping"]


def test_interfaces_that_extend_each_other_end():
    text = description(INTERFACES.replace('"Base">', '"Base" extends="tns:Shop">'))
    assert len(service_of(text).operations) == 2


def test_an_undefined_interface_is_a_gap():
    parsed = read_one(description(SOAP, service("Soap")))
    assert parsed.state == "partial"
    assert "undefined interface" in causes(parsed)


def test_an_http_sample_fills_the_location_template():
    found = service_of(description(INTERFACES, HTTP, service("Web")))
    text = sample_request(found, found.operations[0]).text
    assert text == "curl https://shop.example/Web/orders/string"
