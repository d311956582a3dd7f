"""The JSON API, and its OpenAPI description."""

from web.api.endpoints import render_error
from web.api.routes import blueprint

__all__ = ["blueprint", "render_error"]
