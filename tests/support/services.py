"""Whole services in a line or two, for tests of indexing and search."""

from xml.sax.saxutils import escape

from tests.support.descriptions import definitions


def operation(name, inputs="", outputs="", documentation=""):
    """`inputs` and `outputs` are field names separated by spaces."""
    return name, inputs.split(), outputs.split(), documentation


def service(name, *operations, documentation="", host="example.com"):
    messages, declared, bound = [], [], []
    for title, inputs, outputs, text in operations:
        for suffix, fields in (("In", inputs), ("Out", outputs)):
            parts = "".join(f'<part name="{field}" type="xs:string"/>' for field in fields)
            messages.append(f'<message name="{title}{suffix}">{parts}</message>')
        declared.append(
            f'<operation name="{title}"><documentation>{escape(text)}</documentation>'
            f'<input message="tns:{title}In"/><output message="tns:{title}Out"/></operation>'
        )
        bound.append(f'<operation name="{title}"><input/><output/></operation>')
    return definitions(
        *messages,
        f'<portType name="Port">{"".join(declared)}</portType>',
        '<binding name="Bound" type="tns:Port">',
        '<soap:binding transport="http://schemas.xmlsoap.org/soap/http" style="rpc"/>',
        *bound,
        f'</binding><service name="{name}"><documentation>{escape(documentation)}</documentation>',
        f'<port name="Main" binding="tns:Bound"><soap:address location="https://{host}/{name}"/>',
        "</port></service>",
    )


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


SMALL_ESTATE = {
    "fax.wsdl": service("Fax", operation("SendFax", "number document", "receipt")),
    "rates.wsdl": service("Rates", operation("ConvertCurrency", "amount currency", "converted")),
    "sky/weather.wsdl": service("Weather", operation("GetForecast", "city", "temperature")),
}


def sources(answer):
    return [hit.source for hit in answer.results]
