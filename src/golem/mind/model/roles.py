"""The models of one character, by role. Every call passes here, and one at a time."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from typing import Self

import msgspec

from golem.body.body import Body
from golem.core.events import ModelAnswered, ModelAsked, Role
from golem.core.prompt import Message, Preamble, Prompt
from golem.core.tables.model import ModelSettings
from golem.mind.budget import Budget
from golem.mind.model.client import Client, open_http
from golem.mind.model.endpoint import Endpoint
from golem.mind.model.ollama import Capacity, ollama_capacity


class Models:
    def __init__(self, clients: Mapping[Role, Client], body: Body) -> None:
        self._clients, self._body = clients, body
        self._one_call = asyncio.Lock()  # so that no budget is overshot by more than one

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls, endpoints: Mapping[Role, Endpoint], settings: ModelSettings, body: Body, budget: Budget
    ) -> AsyncIterator[Self]:
        async with contextlib.AsyncExitStack() as exits:
            clients = {}
            for endpoint in dict.fromkeys(endpoints.values()):
                http = await exits.enter_async_context(open_http(endpoint))
                clients[endpoint] = Client(endpoint, settings, http, body.record, budget)
            yield cls({role: clients[endpoint] for role, endpoint in endpoints.items()}, body)

    def has(self, role: Role) -> bool:
        """Whether the settings name a model for it. The player stands in for the others."""
        return role in self._clients

    def client(self, role: Role) -> Client:
        return self._clients.get(role) or self._clients["player"]

    async def capacity(self) -> Capacity:
        player = self.client("player")
        if player.endpoint.provider != "ollama":
            return Capacity()
        return await self._body.clock.outside(ollama_capacity(player.endpoint, player.http))

    async def ask(self, role: Role, prompt: Prompt, seconds: float | None = None) -> ModelAnswered:
        """With `seconds` there is one try, of that length. The caller records the prompt."""
        async with self._one_call:
            return await self._body.clock.outside(self.client(role).ask(role, prompt, seconds))

    async def consult(
        self, role: Role, brief: str, question: str, max_tokens: int, seconds: float | None = None
    ) -> str:
        """One question, apart from the conversation and without tools."""
        self.client(role).require_budget()
        prompt = Prompt(Preamble(brief, max_tokens), (Message("user", question),))
        model = str(self.client(role).endpoint)
        self._body.record(ModelAsked(model, prompt.preamble, 0, prompt.messages, role))
        return (await self.ask(role, prompt, seconds)).text.strip()


def unsigned(message: Message) -> Message:
    """Without what only the model that wrote it would accept back."""
    calls = tuple(msgspec.structs.replace(call, details=None) for call in message.calls)
    return msgspec.structs.replace(message, calls=calls, reasoning=())
