"""What a view needs from the application that it runs in."""

from flask import current_app

from discovery import Catalog

CATALOG = "discovery.catalog"


def current_catalog() -> Catalog:
    return current_app.extensions[CATALOG]
