"""Chooses how to call an operation, and writes the request for it."""

from typing import Literal, NamedTuple

from discovery.samples.curl import http_command, soap_command
from discovery.samples.envelope import envelope
from indexer.model import Binding, Operation, Service

_UNBOUND = Binding("soap11", style="document/literal")


class SampleRequest(NamedTuple):
    language: Literal["xml", "shell"]
    title: str
    text: str
    curl: str = ""
    """For SOAP, a command that posts the envelope in `text`."""


def sample_request(service: Service, operation: Operation) -> SampleRequest | None:
    """None when a client cannot start the operation, or its input or protocol is unknown."""
    request = operation.input
    if request is None or not request.known or operation.key.startswith("webhook "):
        return None
    bindings = operation.bindings or (_UNBOUND,)
    for binding in bindings:
        if binding.protocol in ("soap11", "soap12"):
            text = envelope(service, operation.name, request, binding)
            title = "SOAP 1.1 request" if binding.protocol == "soap11" else "SOAP 1.2 request"
            return SampleRequest("xml", title, text, soap_command(service, binding, text))
    for binding in bindings:
        if binding.protocol in ("http", "rest"):
            return SampleRequest("shell", "HTTP request", http_command(service, request, binding))
    return None
