"""Small WSDL files, written from a few words."""

from discovery.quality.survey import Survey
from indexer.formats import read_files
from indexer.limits import Limits


def elements(fields):
    """`"city zip:s:int"` gives a string and an integer."""
    pairs = (field.partition(":") for field in fields.split())
    listed = "".join(f'<s:element name="{n}" type="{kind or "s:string"}"/>' for n, _, kind in pairs)
    return f"<s:sequence>{listed}</s:sequence>"


def record(name, fields):
    return f'<s:complexType name="{name}">{elements(fields)}</s:complexType>'


def wsdl(
    operations,
    schema="",
    *,
    name="Shop",
    address="https://shop.example/soap",
    documentation="Answers within a working day.",
    use="literal",
    faults=False,
    port_types=("Port",),
):
    """`operations` maps each name to its input and output fields, wrapped in elements."""
    messages = abstract = bound = ""
    for title, (takes, gives) in operations.items():
        for element, fields in ((title, takes), (f"{title}Response", gives)):
            schema += (
                f'<s:element name="{element}"><s:complexType>{elements(fields)}'
                "</s:complexType></s:element>"
            )
            messages += (
                f'<message name="{element}"><part name="p" element="t:{element}"/></message>'
            )
        fault = '<fault name="Refused" message="t:Refused"/>' if faults else ""
        abstract += (
            f'<operation name="{title}"><documentation>{documentation}</documentation>'
            f'<input message="t:{title}"/><output message="t:{title}Response"/>{fault}</operation>'
        )
        body = f'<soap:body use="{use}"/>'
        bound += (
            f'<operation name="{title}"><input>{body}</input><output>{body}</output></operation>'
        )
    interfaces = "".join(
        f'<portType name="{port}">{abstract}</portType><binding name="{port}" type="t:{port}">'
        f'<soap:binding style="document"/>{bound}</binding>'
        for port in port_types
    )
    ports = "".join(
        f'<port name="{port}" binding="t:{port}"><soap:address location="{address}"/></port>'
        for port in port_types
    )
    return f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:t="urn:{name}"
        xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" targetNamespace="urn:{name}"
        xmlns:s="http://www.w3.org/2001/XMLSchema">
      <types><s:schema targetNamespace="urn:{name}">{schema}</s:schema></types>
      <message name="Refused"><part name="reason" type="s:string"/></message>
      {messages}{interfaces}<service name="{name}">{ports}</service>
    </definitions>"""


def surveyed(text):
    parsed = read_files({"service": text.encode()}, Limits())["service"]
    (service,) = parsed.services
    return Survey(service, parsed.problems)
