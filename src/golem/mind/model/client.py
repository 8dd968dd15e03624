"""Sends a prompt to a provider, and tries again while a failure may pass."""

import asyncio
import itertools
import re
from typing import cast

import httpx2
import msgspec
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.settings import ModelSettings as RequestSettings

from golem.core.events import ModelAnswered, ModelRetried, Role
from golem.core.log import Recorder
from golem.core.prompt import Preamble, Prompt
from golem.core.tables.model import ModelSettings
from golem.mind.budget import Budget
from golem.mind.model.endpoint import PROVIDERS, Endpoint
from golem.mind.model.faults import Exhausted, Passing, TimedOut, Unreachable, fault_from
from golem.mind.model.history import prompt_tokens
from golem.mind.model.translation import from_response, to_messages, to_parameters

CONNECT_LIMIT_SECONDS = 10
TIMEOUT_SECONDS = 45
LOCAL_TIMEOUT_SECONDS = 180
MAX_DOUBLINGS = 2
LONGEST_READ_SECONDS = 3600
MAX_BACKOFF_SECONDS = 60
CACHE_MARKS = (
    "anthropic_cache_tool_definitions",
    "anthropic_cache_instructions",
    "anthropic_cache_messages",
)
PLACEHOLDER_KEY = "none"  # the libraries insist on one, and would look for another themselves
OPENAI_OWN_MODEL = re.compile(r"gpt-\d|o\d")


def open_http(endpoint: Endpoint) -> httpx2.AsyncClient:
    timeout = httpx2.Timeout(LONGEST_READ_SECONDS, connect=CONNECT_LIMIT_SECONDS)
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
        budget: Budget,
    ) -> None:
        self.endpoint, self.http = endpoint, http
        self.has_answered = False
        self._settings, self._record, self._budget = settings, record, budget
        self._model = library_model(endpoint, http)
        self._usd_per_token = 0.0

    def require_budget(self) -> None:
        if reached := self._budget.reached():
            raise Exhausted(reached.reason)

    async def ask(self, role: Role, prompt: Prompt, seconds: float | None) -> ModelAnswered:
        """Takes real time. The answer is recorded at once, so that its cost is never lost."""
        usual = LOCAL_TIMEOUT_SECONDS if self.endpoint.provider == "ollama" else TIMEOUT_SECONDS
        patience, timeouts = seconds or self._settings.timeout_seconds or usual, 0
        for attempt in itertools.count():
            try:
                answer = await self._paid_for(prompt, patience * 2 ** min(timeouts, MAX_DOUBLINGS))
                break
            except Passing as fault:
                timeouts += isinstance(fault, TimedOut)
                await self._back_off(fault, attempt, 0 if seconds else self._settings.retries)
        self.has_answered = True
        answer = msgspec.structs.replace(answer, role=role, model=str(self.endpoint))
        self._record(answer)
        return answer

    async def _back_off(self, fault: Passing, attempt: int, retries: int) -> None:
        was_never_there = isinstance(fault, Unreachable) and not self.has_answered
        if was_never_there or attempt >= retries:
            raise fault
        self._record(ModelRetried(str(fault)))
        seconds = max(self._settings.backoff_seconds * 2**attempt, fault.wait_seconds)
        await asyncio.sleep(min(seconds, MAX_BACKOFF_SECONDS))

    async def _paid_for(self, prompt: Prompt, seconds: float) -> ModelAnswered:
        """A call that is abandoned, or whose server tells no usage, is charged by estimate."""
        self.require_budget()
        self._budget.begin()
        try:
            answer = await self._request(prompt, seconds)
        except (TimedOut, asyncio.CancelledError):
            tokens = prompt_tokens(prompt)
            self._budget.charge(tokens, tokens * self._usd_per_token)
            raise
        tokens = answer.input_tokens + answer.output_tokens or prompt_tokens(prompt)
        self._usd_per_token = answer.cost_usd / tokens
        self._budget.charge(tokens, answer.cost_usd)
        return answer

    async def _request(self, prompt: Prompt, seconds: float) -> ModelAnswered:
        messages = to_messages(prompt, self.endpoint.provider)
        parameters = to_parameters(prompt.preamble)
        try:
            async with asyncio.timeout(seconds):
                response = await model_request(
                    self._model,
                    messages,
                    model_settings=self._request_settings(prompt.preamble),
                    model_request_parameters=parameters,
                    instrument=False,
                )
            return from_response(response, is_free=self.endpoint.provider == "ollama")
        except Exception as error:  # a malformed answer can make the libraries raise anything
            fault = fault_from(error, self.endpoint)
        raise fault  # out here it has no link to the library's error, which may hold the key

    def _request_settings(self, preamble: Preamble) -> RequestSettings:
        settings = RequestSettings(
            max_tokens=preamble.max_tokens, max_retries=0, framing_announcement="never"
        )
        needs_reasoning_off = "openai_chat_function_tools_require_reasoning_off"
        if preamble.tools and self._model.profile.get(needs_reasoning_off):
            settings["thinking"] = False
        # Other providers cache a repeated prefix unasked. A lone question is never repeated.
        is_conversation = preamble.tools or preamble.schema
        if (
            self.endpoint.provider == "anthropic"
            and is_conversation
            and self._settings.cache != "off"
        ):
            return cast(
                RequestSettings, settings | dict.fromkeys(CACHE_MARKS, self._settings.cache)
            )
        return settings
