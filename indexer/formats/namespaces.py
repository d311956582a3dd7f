"""The XML namespaces that need no file to be understood."""

WSDL11 = "http://schemas.xmlsoap.org/wsdl/"
WSDL20 = "http://www.w3.org/ns/wsdl"
XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
XML = "http://www.w3.org/XML/1998/namespace"
SOAP11_BINDING = "http://schemas.xmlsoap.org/wsdl/soap/"
SOAP12_BINDING = "http://schemas.xmlsoap.org/wsdl/soap12/"
HTTP_BINDING = "http://schemas.xmlsoap.org/wsdl/http/"
MIME_BINDING = "http://schemas.xmlsoap.org/wsdl/mime/"
WSDL20_SOAP = "http://www.w3.org/ns/wsdl/soap"
WSDL20_HTTP = "http://www.w3.org/ns/wsdl/http"
SOAP11_ENVELOPE = "http://schemas.xmlsoap.org/soap/envelope/"
SOAP12_ENVELOPE = "http://www.w3.org/2003/05/soap-envelope"
SOAP11_ENCODING = "http://schemas.xmlsoap.org/soap/encoding/"
SOAP12_ENCODING = "http://www.w3.org/2003/05/soap-encoding"
SAWSDL = "http://www.w3.org/ns/sawsdl"
QOS = "urn:web-service-discovery:qos:1"

BUILT_IN = frozenset(
    {
        XSD,
        XSI,
        XML,
        WSDL11,
        WSDL20,
        SOAP11_BINDING,
        SOAP12_BINDING,
        HTTP_BINDING,
        MIME_BINDING,
        WSDL20_SOAP,
        WSDL20_HTTP,
        SOAP11_ENVELOPE,
        SOAP12_ENVELOPE,
        SOAP11_ENCODING,
        SOAP12_ENCODING,
        SAWSDL,
        "http://www.w3.org/ns/wsdl-extensions",
        "http://www.w3.org/ns/wsdl-instance",
        "http://www.w3.org/2004/08/xop/include",
        "http://www.w3.org/2004/11/xmlmime",
        "http://www.w3.org/2005/05/xmlmime",
        "http://ws-i.org/profiles/basic/1.1/xsd",
        "http://xml.apache.org/xml-soap",
    }
)

REWRITTEN = {name.replace("http:", "https:", 1): name for name in BUILT_IN}
"""What a blanket change of http to https makes of each."""

_DRAFTS = {
    "http://www.w3.org/1999/XMLSchema": XSD,
    "http://www.w3.org/2000/10/XMLSchema": XSD,
    "http://www.w3.org/2006/01/wsdl": WSDL20,
    "http://www.w3.org/2006/01/wsdl/soap": WSDL20_SOAP,
    "http://www.w3.org/2006/01/wsdl/http": WSDL20_HTTP,
    "http://www.w3.org/2002/ws/sawsdl/spec/sawsdl#": SAWSDL,
}
_ALIASES = REWRITTEN | _DRAFTS


def canonical(namespace: str | None) -> str:
    """The namespace that the author meant."""
    name = namespace.strip() if namespace else ""
    return _ALIASES.get(name, name)
