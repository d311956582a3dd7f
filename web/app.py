"""The application factory."""

from flask import Flask

from discovery import Catalog
from web import pages
from web.context import CATALOG
from web.headers import secure


def create_app(catalog: Catalog | None = None) -> Flask:
    app = Flask("web")
    app.extensions[CATALOG] = catalog or Catalog()
    app.register_blueprint(pages.blueprint)
    app.after_request(secure)
    return app
