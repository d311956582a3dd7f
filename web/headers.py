"""Headers that keep text from descriptions from ever running in a browser."""

import io
import re

from flask import Response, send_file

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_INERT_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox"
_ALWAYS = (
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
)


def secure(response: Response) -> Response:
    headers = response.headers
    is_page = headers.get("Content-Type", "").startswith("text/html")
    headers["Content-Security-Policy"] = PAGE_POLICY if is_page else _INERT_POLICY
    headers.extend(_ALWAYS)
    return response


def attachment(content: bytes, path: str) -> Response:
    """A file that a browser saves and never shows, whatever it holds."""
    name = re.sub(r"[^\w.-]+", "_", path.rstrip("/").rpartition("/")[2]).strip(".") or "description"
    return send_file(
        io.BytesIO(content),
        "application/octet-stream",
        as_attachment=True,
        download_name=name,
        conditional=False,
    )
