"""Fetching over HTTP, within limits of size and time."""

import ipaddress
import time
from collections.abc import Iterator

import httpx2

from golem.core.errors import GolemError, quoted

SILENCE_LIMIT_SECONDS = 30
DOWNLOAD_LIMIT_SECONDS = 30 * 60
MAX_REDIRECTS = 5


class Unreachable(GolemError):
    """No answer, or not the one asked for. What is in the cache may do instead."""


def fetch(url: str, most_bytes: int) -> Iterator[bytes]:
    """The body, piece by piece."""
    deadline, received = time.monotonic() + DOWNLOAD_LIMIT_SECONDS, 0
    try:
        with _client(httpx2.URL(url)) as http, http.stream("GET", url) as response:
            if response.status_code != httpx2.codes.OK:
                raise _unreachable(url, f"the answer was HTTP {response.status_code}")
            for piece in response.iter_bytes():
                received += len(piece)
                if received > most_bytes:
                    raise _unreachable(url, f"it is longer than the {most_bytes} bytes expected")
                if time.monotonic() > deadline:
                    raise _unreachable(url, f"it took over {DOWNLOAD_LIMIT_SECONDS // 60} minutes")
                yield piece
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise _unreachable(url, str(error).rstrip(".") or type(error).__name__) from error


def _client(url: httpx2.URL) -> httpx2.Client:
    _require_secure(url)
    return httpx2.Client(
        timeout=SILENCE_LIMIT_SECONDS,
        follow_redirects=True,
        max_redirects=MAX_REDIRECTS,
        trust_env=not _is_loopback(url.host),
        event_hooks={"request": [lambda request: _require_secure(request.url)]},
    )


def _require_secure(url: httpx2.URL) -> None:
    """What is fetched gets run, and the hashes come the same way."""
    if url.scheme != "https" and not (url.scheme == "http" and _is_loopback(url.host)):
        raise GolemError(
            f"Golem will not download a server from {quoted(str(url))}. "
            "local_server.manifest_url, and all that it links to, must use https "
            "or be on this machine."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _unreachable(url: str, cause: str) -> Unreachable:
    return Unreachable(
        f"Could not download {url[:200]}: {cause}. "
        "Check the network, or name a mirror in local_server.manifest_url."
    )
