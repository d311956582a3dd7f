"""Pages, JSON API and SOAP service."""

from web.app import create_app

__all__ = ["create_app"]
