"""The SOAP service: class QoS values, and discover services by function and QoS."""

from web.soap.envelopes import render_fault
from web.soap.routes import blueprint

__all__ = ["blueprint", "render_fault"]
