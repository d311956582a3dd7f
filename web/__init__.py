"""Pages, JSON API and SOAP service."""

from web.app import create_app, served_app

__all__ = ["create_app", "served_app"]
