"""Who may ask: the names that the server answers to, and its token."""

import hashlib
import hmac
import ipaddress
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from flask import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Unauthorized

ANY_ADDRESS = "any-ip"
"""Among the allowed hosts, it admits every IP address. Only a name can be rebound."""

_CHALLENGES = [
    WWWAuthenticate("basic", {"realm": "Service discovery", "charset": "UTF-8"}),
    WWWAuthenticate("bearer", {"realm": "Service discovery"}),
]


class Access:
    """Checking the host keeps another site from reading a private server by DNS rebinding."""

    def __init__(self, token: str = "", hosts: Iterable[str] = ()) -> None:
        self.needs_token = bool(token)
        self._digest = _digest(token)
        self._names = {"localhost", *map(_name_in, hosts)} - {""}
        self._admits = lru_cache(64)(self._is_allowed)

    def check_host(self, request: Request) -> None:
        if not self._admits(request.host):
            raise BadRequest(
                "This server does not answer to that host name. Its owner can add the name with "
                "`discovery serve --allow-host NAME`."
            )

    def check_token(self, request: Request) -> None:
        """Programs send it as a bearer token, and browsers as the password that they ask for."""
        if not self.needs_token:
            return
        given = request.authorization
        secret = (given.password if given.type == "basic" else _bearer(request)) if given else ""
        if not hmac.compare_digest(_digest(secret or ""), self._digest):
            raise Unauthorized(
                "This server needs its token. In a browser, give it as the password, with any "
                "user name. From a program, send the header `Authorization: Bearer TOKEN`.",
                www_authenticate=_CHALLENGES,
            )

    def _is_allowed(self, host: str) -> bool:
        name = _name_in(host)
        try:
            address = ipaddress.ip_address(name)
        except ValueError:
            return name != ANY_ADDRESS and name in self._names
        return address.is_loopback or ANY_ADDRESS in self._names or name in self._names


def _name_in(host: str) -> str:
    """`Example.org:8000` and `https://example.org/` both name `example.org`."""
    host = host.strip()
    try:
        return (urlsplit(host if "//" in host else f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _bearer(request: Request) -> str:
    # Werkzeug would take a token that holds `=` for a list of parameters.
    scheme, _, token = request.headers["Authorization"].partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _digest(secret: str) -> bytes:
    """Digests are all one length, so comparing them does not even reveal the token's."""
    return hashlib.sha256(secret.encode(errors="surrogateescape")).digest()
