"""HTTP requests that stay within one origin and within the limits of time and size."""

import time
from concurrent.futures import Future
from http.client import responses as status_phrases
from threading import Thread
from typing import NamedTuple
from urllib.parse import urljoin

import requests

from indexer.limits import MEGABYTE, Limits
from indexer.sources.credentials import VARIABLE, Credentials, Origin, origin_of, split_address

MOST_FETCHES = 2_000
_MOST_REDIRECTS = 10
_MOST_TIMEOUTS = 3
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class FetchError(Exception):
    """Says why a request failed, in words that hold no secret."""


class Fetched(NamedTuple):
    """A successful response."""

    address: str
    """After redirects."""
    content: bytes | None
    """None when the server says that nothing has changed."""
    conditions: dict[str, str]
    """The headers that make the next request conditional."""


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hides redirects from `requests`, which would read their bodies without limit."""


class Fetcher:
    """Makes every request for one source, and keeps count of them."""

    def __init__(self, origin: Origin, credentials: Credentials, limits: Limits) -> None:
        self._origin = origin
        self._credentials = credentials
        self._limits = limits
        self._session = _Session()
        self._session.auth = lambda request: request  # Or `requests` would consult netrc itself.
        self._session.headers["User-Agent"] = "web-service-discovery"
        self._fetches = self._timeouts = self._received = 0

    def close(self) -> None:
        self._session.close()

    def fetch(self, address: str, conditions: dict[str, str]) -> Fetched:
        self._check_allowance()
        seconds = self._limits.timeout_seconds
        deadline = time.monotonic() + seconds
        outcome: Future[Fetched] = Future()

        def request() -> None:
            try:
                outcome.set_result(self._follow_redirects(address, conditions, deadline))
            except Exception as error:  # noqa: BLE001 - raised again in the waiting thread
                outcome.set_exception(error)

        # Socket time-outs apply to each read, so they do not stop a server that drips its answer.
        Thread(target=request, daemon=True).start()
        try:
            return outcome.result(seconds)
        except (TimeoutError, requests.Timeout):
            self._timeouts += 1
            reason = f"no complete answer within {seconds} s (--timeout-seconds sets this)"
        except requests.exceptions.SSLError:
            reason = "TLS failed (for a private certificate authority, set REQUESTS_CA_BUNDLE)"
        except requests.ConnectionError:
            reason = "the connection failed"
        except (OSError, ValueError) as error:  # Its text may quote the address or a header.
            reason = f"the exchange broke off or was malformed ({type(error).__name__})"
        raise FetchError(reason)

    def _check_allowance(self) -> None:
        self._fetches += 1
        if self._fetches > MOST_FETCHES:
            raise FetchError(f"one address may lead to at most {MOST_FETCHES:,} files")
        if self._timeouts >= _MOST_TIMEOUTS:
            raise FetchError("the server has stopped answering")
        if self._received > self._limits.max_archive_mb * MEGABYTE:
            raise FetchError("the files of this address together exceed --max-archive-mb")

    def _follow_redirects(
        self, address: str, conditions: dict[str, str], deadline: float
    ) -> Fetched:
        for _ in range(_MOST_REDIRECTS + 1):
            if origin_of(address) != self._origin:
                shown = split_address(address)[0].partition("?")[0] if origin_of(address) else "?"
                raise FetchError(
                    f"it leads to another origin, {shown} (to index that, name it as a source)"
                )
            with self._session.get(
                self._credentials.sign(address),
                headers=self._credentials.headers | conditions,
                timeout=self._limits.timeout_seconds,
                stream=True,
            ) as response:
                if response.is_redirect:
                    address = urljoin(address, response.headers["Location"])
                elif response.status_code == 304 and conditions:
                    return Fetched(address, None, conditions)
                else:
                    return Fetched(address, self._body(response, deadline), _conditions(response))
        raise FetchError(f"it redirects more than {_MOST_REDIRECTS} times")

    def _body(self, response: requests.Response, deadline: float) -> bytes:
        if (status := response.status_code) not in (200, 203):
            advice = f" (give credentials in netrc or {VARIABLE})" if status in (401, 403) else ""
            phrase = f"{status} {status_phrases.get(status, '')}".strip()
            raise FetchError(f"the server answered {phrase}{advice}")
        body = bytearray()
        for chunk in response.iter_content(65_536):
            body += chunk
            self._received += len(chunk)
            if len(body) > self._limits.max_file_mb * MEGABYTE:
                most = self._limits.max_file_mb
                raise FetchError(f"the answer is over {most:,} MB (--max-file-mb sets this)")
            if time.monotonic() > deadline:
                raise TimeoutError
        return self._credentials.scrub(bytes(body))


def _conditions(response: requests.Response) -> dict[str, str]:
    headers = response.headers
    return {asked: headers[given] for given, asked in _VALIDATORS.items() if given in headers}
