"""Swagger 2.0 and OpenAPI 3, in JSON or YAML, in one file or several."""

from indexer.formats.openapi.outlining import outline
from indexer.formats.openapi.service import parse

__all__ = ["outline", "parse"]
