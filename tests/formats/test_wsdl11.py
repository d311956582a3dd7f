"""Services, operations and bindings in WSDL 1.1."""

import io

import pytest
import zeep

from indexer.model import Binding, Endpoint
from tests.support.descriptions import (
    BINDING,
    MESSAGES,
    PORT_TYPE,
    SERVICE,
    causes,
    definitions,
    inputs,
    order_schema,
    read_one,
    record,
    sequence,
    service_of,
    wsdl,
)

TEXT_MESSAGE = '<message name="TextIn"><part name="text" type="xs:string"/></message>'


def port(name, address="soap"):
    return f"""<port name="{name}" binding="tns:{name}">
        <{address}:address location="https://shop.example/{name}"/></port>"""


def test_a_service_agrees_with_zeep():
    text = wsdl(order_schema(sequence(item="xs:string", count="xs:int")))
    service = service_of(text)
    [operation] = service.operations
    theirs = zeep.Client(io.BytesIO(text.encode())).service._binding.get("Order")
    assert operation.bindings == (
        Binding("soap11", "ShopSoap", "document/literal", theirs.soapaction),
    )
    assert [(n.field.name, n.type.name) for n in inputs(service)["Order"].children] == [
        (name, element.type.name) for name, element in theirs.input.body.type.elements
    ]
    assert service.endpoints == (
        Endpoint("https://shop.example/soap", "soap11", "Main", "ShopSoap"),
    )
    assert not service.interface_only


def test_an_undefined_message_leaves_the_operation_with_unknown_fields():
    parsed = read_one(wsdl().replace('message="tns:OrderOut"', 'message="tns:Gone"'))
    [operation] = parsed.services[0].operations
    assert (parsed.state, operation.input.known, operation.output.known) == ("partial", True, False)


def test_a_one_way_operation_has_no_output():
    service = service_of(wsdl().replace('<output message="tns:OrderOut"/>', ""))
    assert service.operations[0].output is None


@pytest.mark.parametrize("binding", [BINDING, ""])
def test_without_a_service_element_the_file_is_an_interface(binding):
    text = wsdl(binding=binding, service="")
    service = service_of(text)
    assert (service.name, service.interface_only, len(service.operations)) == ("Shop", True, 1)
    assert service_of(text.replace("<definitions ", '<definitions name="Tea" ')).name == "Tea"


def test_a_nameless_service_takes_the_file_name():
    assert service_of(wsdl().replace('name="ShopService"', "")).name == "Shop"
    assert read_one(definitions("<service/>")).services[0].name == "shop"


def test_a_service_with_no_operation_says_so():
    parsed = read_one(
        definitions('<service name="Tea"><documentation>Leaf</documentation></service>')
    )
    assert (parsed.state, causes(parsed)) == ("indexed", {"no operations"})
    assert (parsed.services[0].name, parsed.services[0].documentation) == ("Tea", "Leaf")


def test_a_wsdl_of_types_alone_is_support():
    assert read_one(wsdl(port_type="", binding="", service="")).state == "support"


@pytest.mark.parametrize("label", ['name="ByText"', ""])
def test_overloads_are_kept_and_adding_one_changes_no_other_key(label):
    overload = f'<operation name="Order"><input {label} message="tns:TextIn"/></operation>'
    bound = (
        f'<operation name="Order"><soap:operation soapAction="text"/><input {label}/></operation>'
    )
    text = wsdl(
        messages=MESSAGES + TEXT_MESSAGE,
        port_type=PORT_TYPE.replace('"Shop">', f'"Shop">{overload}'),
        binding=BINDING.replace('"document"/>', f'"document"/>{bound}'),
    )
    added, original = service_of(text).operations
    assert added.key != original.key == service_of(wsdl()).operations[0].key
    assert [each.bindings[0].action for each in (added, original)] == ["text", "urn:order"]


def test_an_operation_offered_over_many_protocols_is_listed_once():
    get = """<portType name="ShopHttpGet"><operation name="Order">
          <documentation>Places an order.</documentation><input message="tns:TextIn"/>
        </operation></portType>
        <binding name="Get" type="tns:ShopHttpGet"><http:binding verb="GET"/>
          <operation name="Order"><http:operation location="/Order"/></operation></binding>"""
    soap12 = BINDING.replace("soap:", "soap12:").replace("ShopSoap", "Soap12")
    queue = '<binding name="Queue" type="tns:Shop"><a:jms/><operation name="Order"/></binding>'
    ports = port("Get", "http") + port("ShopSoap") + port("Soap12", "soap12") + port("Queue", "a")
    service = service_of(
        wsdl(
            messages=MESSAGES + TEXT_MESSAGE,
            binding=get + BINDING + soap12 + queue,
            service=f'<service name="Shop">{ports}</service>',
        )
    )
    [operation] = service.operations
    assert service.protocols == ("http", "other", "soap11", "soap12")
    assert operation.groups == ("Shop", "ShopHttpGet")
    assert (operation.input.name, operation.documentation) == ("OrderIn", "Places an order.")


def test_service_elements_merge_only_when_they_offer_the_same_port_types():
    mirror = SERVICE.replace("ShopService", "Mirror").replace("shop.example", "mirror.example")
    assert len(service_of(wsdl(service=SERVICE + mirror)).endpoints) == 2
    admin = (PORT_TYPE + BINDING + SERVICE).replace("Shop", "Admin")
    services = read_one(wsdl(service=SERVICE + admin)).services
    assert [(s.name, s.operations[0].groups) for s in services] == [
        ("ShopService", ("Shop",)),
        ("AdminService", ("Admin",)),
    ]


def test_documentation_goes_to_its_nearest_owner_wherever_it_stands():
    text = wsdl()
    for end in ("portType", "service", "port", "binding", "types", "message", "definitions"):
        text = text.replace(f"</{end}>", f"<documentation>{end}</documentation></{end}>")
    text = text.replace("</operation>\n", "<documentation>Bound.</documentation></operation>")
    text = text.replace('"tns:Order"/>', '"tns:Order"><documentation>part</documentation></part>')
    service = service_of(text)
    [operation] = service.operations
    assert service.documentation == "service definitions portType binding port types"
    assert operation.documentation == "Places an order. Bound."
    assert operation.input.documentation == "message"
    assert operation.input.fields[0].documentation == "part"


@pytest.mark.parametrize(
    "written",
    [
        "&lt;p>Orders &lt;b>green&lt;/b> &lt;i>tea&lt;/i>&lt;/p>&lt;p>now&lt;/p>",
        "<![CDATA[Orders <b>green</b> tea<br>now]]>",
        "<p>Orders</p><p><b>green</b> <i>tea</i></p><script>x</script>now",
    ],
)
def test_html_in_documentation_becomes_text(written):
    service = service_of(wsdl().replace("Places an order.", written))
    assert service.operations[0].documentation == "Orders green tea now"


def test_rpc_encoded_accepts_parts_by_type_and_by_element():
    binding = BINDING.replace("document", "rpc").replace('"literal"', '"encoded" namespace="urn:r"')
    messages = MESSAGES.replace('"tns:Order"/>', '"tns:Order"/><part name="n" type="xs:int"/>')
    service = service_of(wsdl(messages=messages, binding=binding))
    assert service.styles == ("rpc/encoded",)
    assert service.operations[0].bindings[0].namespace == "urn:r"
    assert list(inputs(service)) == ["Order", "Order/item", "n"]


def test_a_part_that_calls_an_element_a_type_is_read_with_a_warning():
    parsed = read_one(wsdl().replace('element="tns:Order"', 'type="tns:Order"'))
    assert (parsed.state, causes(parsed)) == ("indexed", {"mismatched part"})
    assert "Order/item" in inputs(parsed.services[0])


def test_a_binding_without_its_port_type_gives_the_operations():
    parsed = read_one(wsdl(messages=MESSAGES.replace("OrderIn", "OrderSoapIn"), port_type=""))
    assert (parsed.state, causes(parsed)) == ("partial", {"missing port type"})
    assert "Order/item" in inputs(parsed.services[0])
    assert not parsed.services[0].operations[0].output.known


def test_headers_and_faults():
    header = '<soap:header message="tns:OrderIn" part="key"/>'
    text = wsdl(
        messages=MESSAGES.replace('"OrderIn">', '"OrderIn"><part name="key" type="xs:string"/>')
        + TEXT_MESSAGE,
        port_type=PORT_TYPE.replace(
            "<input ", '<fault name="SoldOut" message="tns:TextIn"/><input '
        ),
        binding=BINDING.replace("<input>", f"<input>{header}"),
    )
    [operation] = service_of(text).operations
    places = [(field.name, field.place) for field in operation.input.fields]
    assert places == [("Order", "element"), ("key", "header")]
    assert [(fault.name, fault.fields[0].name) for fault in operation.faults] == [
        ("SoldOut", "text")
    ]


def test_sawsdl_concepts_are_kept_by_local_name():
    def concept(*names):
        return f'sawsdl:modelReference="{" ".join(f"http://o.example/{n}" for n in names)}"'

    place = record("P", x="xs:int").replace('"P"', f'"P" {concept("geo#City", "Town")}')
    text = wsdl(order_schema(sequence(to="tns:P"), after=place))
    text = text.replace('name="to"', f'name="to" {concept("x#Destination")}')
    text = text.replace('name="Shop"', f'name="Shop" {concept("x#Retail")}')
    text = text.replace("<input ", f"<sawsdl:attrExtensions {concept('x#Buy')}/><input ")
    service = service_of(text)
    node = inputs(service)["Order/to"]
    assert (service.concepts, service.operations[0].concepts) == (("Retail",), ("Buy",))
    assert (node.field.concepts, node.type.concepts) == (("Destination",), ("City", "Town"))


def test_declared_qos_is_kept_as_written_and_out_of_the_documentation():
    qos = '<qos:QoS xmlns:qos="urn:web-service-discovery:qos:1" {}>claims</qos:QoS>'
    general = qos.format('responseTime="900" availability="99,5"')
    own = "<documentation>Tea{}</documentation>".format(qos.format('responseTime="120"'))
    service = service_of(wsdl(service=general + SERVICE.replace("<port ", f"{own}<port ")))
    assert service.declared_qos == (("responseTime", "120"), ("availability", "99,5"))
    assert service.documentation == "Tea"
