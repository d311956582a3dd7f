"""Keeps secrets apart from addresses, and finds those that belong to an origin."""

import netrc
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit, urlunsplit

from indexer.sources.contract import SourceUnavailableError

VARIABLE = "DISCOVERY_AUTH"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_SECRET_PARAMETER = re.compile(
    r"[^=]*(?:token|secret|passw|pwd|signature|credential|session|jwt)[^=]*=.+"
    r"|(?:[^=]*(?:api|app|access|auth|user|subscription|licen[cs]e|private)[-_.]?)?key=.+"
    r"|(?:sig|auth|authorization|pass)=.+|code=.{20,}",
    re.IGNORECASE,
)
_HEADER = re.compile(r"([\w-]+): +(.+)")

Origin = tuple[str, str, int]


@dataclass(repr=False)
class Credentials:
    """What to add to each request for one origin."""

    headers: dict[str, str] = field(default_factory=dict)
    parameters: list[str] = field(default_factory=list)
    """Each is `name=value`, as typed."""

    def sign(self, address: str) -> str:
        parts = urlsplit(address)
        present = parts.query.split("&") if parts.query else []
        names = {pair.partition("=")[0] for pair in present}
        added = [pair for pair in self.parameters if pair.partition("=")[0] not in names]
        return urlunsplit(parts._replace(query="&".join(present + added)))

    def scrub(self, content: bytes) -> bytes:
        """Some servers copy the request's query into the imports and endpoints that they write."""
        for pair in self.parameters:
            secret = re.escape(pair.encode())
            content = re.sub(rb"([?&](?:amp;)?)%b&(?:amp;)?" % secret, rb"\1", content)
            content = re.sub(rb"(?:[?&]|&amp;|\\u0026)%b(?![\w%%-])" % secret, b"", content)
        return content


def origin_of(address: str) -> Origin | None:
    """Scheme, host and port (RFC 6454); None for anything but a plain HTTP address."""
    try:
        parts = urlsplit(address)
        # HTTP libraries disagree on where the host ends when a backslash precedes it.
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and "\\" not in parts.netloc:
            return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def split_address(typed: str) -> tuple[str, Credentials]:
    """An address that is safe to store and print, and the secrets that were typed in it."""
    typed = typed.strip()
    if origin_of(typed) is None or re.search(r"\shttps?://", typed):
        # Not repeated here: in a malformed address there is no telling which part is secret.
        raise SourceUnavailableError(
            "This is not one address of the form http://host/path or https://host/path. "
            "In a password, write / ? # and \\ as %2F %3F %23 and %5C."
        )
    parts = urlsplit(typed)
    credentials = Credentials()
    if parts.username is not None:
        user, password = unquote(parts.username), unquote(parts.password or "")
        credentials.headers["authorization"] = _basic(f"{user}:{password}")
    public: list[str] = []
    for pair in parts.query.split("&"):
        (credentials.parameters if _SECRET_PARAMETER.fullmatch(pair) else public).append(pair)
    host = parts.netloc.rpartition("@")[2].lower()
    return urlunsplit((parts.scheme, host, parts.path or "/", "&".join(public), "")), credentials


def credentials_for(origin: Origin, typed: Credentials) -> Credentials:
    """What was typed comes first, then the environment, then netrc."""
    found = Credentials(_from_netrc(origin[1]))
    for name, value in sorted(os.environ.items()):
        if value.strip() and (name == VARIABLE or name.startswith(f"{VARIABLE}_")):
            meant_for, _, secret = value.strip().partition(" ")
            if origin_of(meant_for) is None or not secret:
                raise SourceUnavailableError(
                    f"{name} must hold an origin, a space and a credential, "
                    "such as 'https://api.example.com Bearer TOKEN'."
                )
            if origin_of(meant_for) == origin:
                _add(secret.strip(), found)
    return Credentials(found.headers | typed.headers, typed.parameters or found.parameters)


def _add(secret: str, credentials: Credentials) -> None:
    if secret.startswith("?"):
        credentials.parameters += secret[1:].split("&")
    elif header := _HEADER.fullmatch(secret):
        credentials.headers[header[1].lower()] = header[2]
    elif ":" in secret.partition(" ")[0]:
        credentials.headers["authorization"] = _basic(secret)
    else:
        credentials.headers["authorization"] = secret if " " in secret else f"Bearer {secret}"


def _from_netrc(host: str) -> dict[str, str]:
    """A `default` entry is not used, since it would go to every host."""
    file = Path(os.environ.get("NETRC") or Path.home() / ".netrc")
    try:
        machine = netrc.netrc(file).hosts.get(host)
    except OSError:
        return {}
    except (netrc.NetrcParseError, UnicodeError):
        # The parser's own message quotes the file, and so perhaps a password.
        raise SourceUnavailableError(f"{file} is not a valid netrc file. Correct it.") from None
    return {"authorization": _basic(f"{machine[0]}:{machine[2]}")} if machine else {}


def _basic(user_and_password: str) -> str:
    return f"Basic {b64encode(os.fsencode(user_and_password)).decode()}"
