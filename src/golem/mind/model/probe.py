"""Finds a wrong address, key or model name before play starts, without calling a model."""

import asyncio
import contextlib
import difflib
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2
import msgspec

from golem.core.errors import GolemError
from golem.core.tables.model import ModelSettings
from golem.mind.model.endpoint import PROVIDERS, Endpoint
from golem.mind.model.setup_faults import bad_key, no_model, unreachable

LIMIT_SECONDS = 3.0
MAX_ANSWER_BYTES = 2**22
MAX_MODELS_SHOWN = 8
ANTHROPIC_VERSION = "2023-06-01"
_MODEL_NAME = re.compile(r"[\w.:/@+-]{1,100}")
# A restricted key may be refused the listing, and still be good for calls.
_RESTRICTED = re.compile(r"scope|permission|not allowed|route", re.IGNORECASE)


@dataclass(frozen=True)
class _Answer:
    status: int = 0
    body: Any = None

    def get(self, name: str) -> Any:
        return self.body.get(name) if isinstance(self.body, dict) else None


async def probe(endpoint: Endpoint, settings: ModelSettings) -> None:
    """Raises a GolemError only on a definite verdict. A slow or odd server gives none."""
    seconds = min(LIMIT_SECONDS, settings.timeout_seconds or LIMIT_SECONDS)
    try:
        # A proxy named in the environment cannot reach this machine's loopback.
        http = httpx2.AsyncClient(
            headers=_headers(endpoint), timeout=None, trust_env=not endpoint.is_local
        )
    except (ImportError, ValueError, OSError):  # an unusable proxy, which the first call reports
        return
    with contextlib.suppress(TimeoutError):
        async with http, asyncio.timeout(seconds):
            await (_ask_ollama if endpoint.provider == "ollama" else _ask_hosted)(endpoint, http)


async def _ask_hosted(endpoint: Endpoint, http: httpx2.AsyncClient) -> None:
    """The listing lacks aliases, which the entry for one model resolves. Both must deny it."""
    models = "/v1/models" if endpoint.provider == "anthropic" else "/models"
    entry = await _fetch(endpoint, http, f"{models}/{quote(endpoint.model, safe='')}")
    if entry.status not in (404, 405):
        return
    whole = "?limit=1000" if endpoint.provider == "anthropic" else ""
    names = _names((await _fetch(endpoint, http, models + whole)).get("data"), "id")
    if names and endpoint.model not in names and _denies_model(endpoint, entry.get("error")):
        raise GolemError(no_model(endpoint, _suggestion(endpoint, names)))


def _denies_model(endpoint: Endpoint, error: Any) -> bool:
    """In the provider's own form. Other servers take names that they do not list."""
    if not isinstance(error, dict) or endpoint.model not in str(error.get("message")):
        return False
    if endpoint.provider == "anthropic":
        return error.get("type") == "not_found_error" and "/models" not in str(error)
    return error.get("code") == "model_not_found"


async def _ask_ollama(endpoint: Endpoint, http: httpx2.AsyncClient) -> None:
    """`show` knows every spelling of a name, and loads nothing."""
    shown = await _fetch(endpoint, http, "/api/show", {"model": endpoint.model})
    if shown.status == 404 and re.search(r"model.* not found", str(shown.get("error"))):
        names = _names((await _fetch(endpoint, http, "/api/tags")).get("models"), "name")
        suggestion = _suggestion(endpoint, [name.removesuffix(":latest") for name in names])
        raise GolemError(no_model(endpoint, suggestion))


def _headers(endpoint: Endpoint) -> dict[str, str]:
    bearer = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    if endpoint.provider != "anthropic":
        return bearer
    own = {"x-api-key": endpoint.key, "anthropic-version": ANTHROPIC_VERSION}
    return own if endpoint.url == PROVIDERS["anthropic"].default_url else own | bearer


async def _fetch(
    endpoint: Endpoint, http: httpx2.AsyncClient, path: str, body: dict[str, str] | None = None
) -> _Answer:
    content = bytearray()
    try:
        async with http.stream("POST" if body else "GET", endpoint.url + path, json=body) as reply:
            async for chunk in reply.aiter_bytes():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES:
                    return _Answer()
    except httpx2.ConnectError:
        raise GolemError(unreachable(endpoint)) from None
    except (httpx2.HTTPError, httpx2.InvalidURL):
        return _Answer()
    try:
        answer = _Answer(reply.status_code, msgspec.json.decode(content))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return _Answer(reply.status_code)
    if answer.status == 401 and not _RESTRICTED.search(str(answer.body)):
        raise GolemError(bad_key(endpoint))
    return answer


def _names(models: Any, key: str) -> list[str]:
    entries = models if isinstance(models, list) else []
    names = (entry.get(key) for entry in entries if isinstance(entry, dict))
    return [name for name in names if isinstance(name, str) and _MODEL_NAME.fullmatch(name)]


def _suggestion(endpoint: Endpoint, names: list[str]) -> str:
    if nearest := difflib.get_close_matches(endpoint.model.lower(), names, n=1):
        return f"Did you mean '{endpoint.provider}:{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}." if 0 < len(names) <= MAX_MODELS_SHOWN else ""
