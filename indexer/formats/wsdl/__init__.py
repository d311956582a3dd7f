"""WSDL 1.1 and 2.0, with the XML Schemas that they use."""

from indexer.formats.wsdl.recognition import outline
from indexer.formats.wsdl.services import parse

__all__ = ["outline", "parse"]
