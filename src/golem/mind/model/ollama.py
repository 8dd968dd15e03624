"""Asks Ollama what a model can do, which its OpenAI-style API does not tell."""

import contextlib

import httpx2
import msgspec

from golem.core.events import ModelSized
from golem.mind.model.endpoint import Endpoint

DEFAULT_CONTEXT_TOKENS = 4096


class _Shown(msgspec.Struct):
    capabilities: list[str] | None = None
    remote_host: str = ""


class _Loaded(msgspec.Struct):
    name: str
    context_length: int = DEFAULT_CONTEXT_TOKENS


class _Running(msgspec.Struct):
    models: list[_Loaded]


async def ollama_capacity(endpoint: Endpoint, http: httpx2.AsyncClient) -> ModelSized:
    """As much as the server tells. If it is in trouble, the first prompt will bring that out.

    Ollama cuts a long prompt without a word, at a length that depends on its settings and its
    memory. It shows that length only for a loaded model, so this loads the model.
    """
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}

    async def fetch(method: str, path: str) -> bytes:
        body = {"model": endpoint.model} if method == "POST" else None
        response = await http.request(method, endpoint.url + path, json=body, headers=headers)
        return response.raise_for_status().content

    capacity = ModelSized()
    with contextlib.suppress(httpx2.HTTPError, msgspec.MsgspecError):
        shown = msgspec.json.decode(await fetch("POST", "/api/show"), type=_Shown)
        has_tools = shown.capabilities is None or "tools" in shown.capabilities
        if shown.remote_host:
            return ModelSized(has_tools)
        capacity = ModelSized(has_tools, DEFAULT_CONTEXT_TOKENS)
        await fetch("POST", "/api/generate")
        names = (endpoint.model.lower(), f"{endpoint.model.lower()}:latest")
        for loaded in msgspec.json.decode(await fetch("GET", "/api/ps"), type=_Running).models:
            if loaded.name.lower() in names and loaded.context_length > 0:
                return ModelSized(has_tools, loaded.context_length)
    return capacity
