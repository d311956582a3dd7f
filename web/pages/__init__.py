"""The pages that people read."""

from web.pages.errors import render_error
from web.pages.routes import blueprint

__all__ = ["blueprint", "render_error"]
