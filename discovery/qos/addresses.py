"""Compare addresses as text. Nothing here requests one."""

import re

_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://(?:[^/?#]*@)?)?(?:www\.)?([^/?#:]*)(:[^/?#]*)?([^?#]*)(?:\?([^#]*))?"
)
_ASKS_FOR_DESCRIPTION = re.compile(r"(?:single)?wsdl(?:=\w*)?|")


def is_address(text: str) -> bool:
    return "://" in text


def plain_address(address: str) -> str:
    """Without what seldom tells services apart: scheme, `www.`, case, a usual port and `?wsdl`."""
    match = _ADDRESS.match(address.strip().lower())
    assert match  # Every part is optional.
    host, port, path, query = match.groups("")
    plain = f"{host}{'' if port in (':80', ':443') else port}{path.rstrip('/')}"
    return plain if _ASKS_FOR_DESCRIPTION.fullmatch(query) else f"{plain}?{query}"


def host_of(address: str) -> str:
    return re.split("[/?:]", plain_address(address), maxsplit=1)[0]


def mentions_host(text: str, host: str) -> bool:
    """`example.com` is in `http://ws.example.com/a`, but not in `myexample.com.au`."""
    for found in re.findall(r"[\w.-]+", text.lower()):
        if found == host or found.endswith(f".{host}"):
            return True
    return False
