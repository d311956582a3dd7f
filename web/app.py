"""The application factory."""

import io
import os
from collections.abc import Iterable
from typing import IO, Any

from flask import Flask, Request, request
from werkzeug.exceptions import HTTPException

from discovery import Catalog, DiscoveryError
from web import api, pages, soap
from web.access import Access
from web.context import CATALOG
from web.failures import answer_mistake, answer_refusal
from web.headers import secure
from web.parameters import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from web.served import ServedCatalog

# A monitor has no token, and the page that asks for one needs its style sheet.
_OPEN_ENDPOINTS = {"api.health", "static"}


class MemoryRequest(Request):
    """Werkzeug would write a large upload to a temporary file."""

    def _get_file_stream(self, *_arguments: Any, **_options: Any) -> IO[bytes]:
        return io.BytesIO()


def create_app(
    catalog: Catalog | None = None, *, token: str = "", hosts: Iterable[str] = ()
) -> Flask:
    """Pages, JSON API and SOAP service, which answer to loopback names and to `hosts`."""
    app, access = Flask("web"), Access(token, hosts)
    app.request_class = MemoryRequest
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.extensions[CATALOG] = catalog or Catalog()

    @app.before_request
    def admit() -> None:
        access.check_host(request)
        if access.needs_token and request.endpoint not in _OPEN_ENDPOINTS:
            access.check_token(request)
        if request.method == "POST" and request.mimetype == "multipart/form-data":
            request.max_content_length = MAX_UPLOAD_BYTES + MAX_BODY_BYTES

    app.after_request(secure)
    app.register_error_handler(DiscoveryError, answer_mistake)
    app.register_error_handler(HTTPException, answer_refusal)
    for blueprint in (pages.blueprint, api.blueprint, soap.blueprint):
        app.register_blueprint(blueprint)
    return app


def served_app() -> Flask:
    """The application for a WSGI server: set up by the environment, with its index loaded."""
    return create_app(
        ServedCatalog(),
        token=os.environ.get("DISCOVERY_TOKEN", "").strip(),
        hosts=os.environ.get("DISCOVERY_HOSTS", "").split(","),
    )
