"""Sends a prompt to a provider, and tries again while a failure may pass."""

import asyncio
import itertools
import re

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.settings import ModelSettings as RequestSettings

from golem.core.events import ModelAnswered, ModelRetried
from golem.core.log import Recorder
from golem.core.prompt import Prompt
from golem.core.tables.model import ModelSettings
from golem.mind.model.endpoint import PROVIDERS, Endpoint
from golem.mind.model.faults import Passing, Unreachable, fault_from
from golem.mind.model.translation import from_response, to_messages, to_parameters

CONNECT_LIMIT_SECONDS = 10
MAX_BACKOFF_SECONDS = 60
PLACEHOLDER_KEY = "none"  # the libraries insist on one, and would look for another themselves
OPENAI_OWN_MODEL = re.compile(r"gpt-\d|o\d")


def open_http(endpoint: Endpoint, settings: ModelSettings) -> httpx2.AsyncClient:
    timeout = httpx2.Timeout(settings.timeout_seconds, connect=CONNECT_LIMIT_SECONDS)
    # A proxy named in the environment cannot reach this machine's loopback.
    return httpx2.AsyncClient(timeout=timeout, trust_env=not endpoint.is_local)


def library_model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """Each provider's library takes seconds to import, so only the one in use is."""
    name, url, key = endpoint.model, endpoint.url, endpoint.key or PLACEHOLDER_KEY
    if endpoint.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=url, http_client=http)
        # The library sends the key as a bearer token. Gateways may know only the older header.
        is_gateway = url != PROVIDERS["anthropic"].default_url
        settings = RequestSettings(extra_headers={"x-api-key": key} if is_gateway else {})
        return AnthropicModel(name, provider=anthropic, settings=settings)
    if endpoint.provider == "ollama":
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.providers.ollama import OllamaProvider

        return OllamaModel(name, provider=OllamaProvider(f"{url}/v1", key, http_client=http))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    # OpenAI's newer models refuse `max_tokens`, and other servers ignore its successor.
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=bool(OPENAI_OWN_MODEL.match(name))
    )
    openai = OpenAIProvider(url, key, http_client=http)
    return OpenAIChatModel(name, provider=openai, profile=profile)


class Client:
    def __init__(
        self,
        endpoint: Endpoint,
        settings: ModelSettings,
        http: httpx2.AsyncClient,
        record: Recorder,
    ) -> None:
        self.endpoint = endpoint
        self._settings = settings
        self._record = record
        self._model = library_model(endpoint, http)
        self._has_answered = False

    async def ask(self, prompt: Prompt) -> ModelAnswered:
        """Takes real time. The answer is recorded at once, so that its cost is never lost."""
        for attempt in itertools.count():
            try:
                answer = await self._request(prompt)
                break
            except Passing as fault:
                await self._back_off(fault, attempt)
        self._has_answered = True
        self._record(answer)
        return answer

    async def _back_off(self, fault: Passing, attempt: int) -> None:
        was_never_there = isinstance(fault, Unreachable) and not self._has_answered
        if was_never_there or attempt >= self._settings.retries:
            raise fault
        self._record(ModelRetried(str(fault)))
        seconds = max(self._settings.backoff_seconds * 2**attempt, fault.wait_seconds)
        await asyncio.sleep(min(seconds, MAX_BACKOFF_SECONDS))

    async def _request(self, prompt: Prompt) -> ModelAnswered:
        settings = RequestSettings(
            max_tokens=prompt.preamble.max_tokens, max_retries=0, framing_announcement="never"
        )
        needs_reasoning_off = "openai_chat_function_tools_require_reasoning_off"
        if prompt.preamble.tools and self._model.profile.get(needs_reasoning_off):
            settings["thinking"] = False
        messages = to_messages(prompt, self.endpoint.provider)
        parameters = to_parameters(prompt.preamble)
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                response = await model_request(
                    self._model,
                    messages,
                    model_settings=settings,
                    model_request_parameters=parameters,
                    instrument=False,
                )
            return from_response(response, is_free=self.endpoint.provider == "ollama")
        except Exception as error:  # a malformed answer can make the libraries raise anything
            fault = fault_from(error, self.endpoint)
        raise fault  # out here it has no link to the library's error, which may hold the key
