"""What a user's mind or ability is handed. It is public, so it shows nothing of the internals."""

import asyncio
import contextlib
import copy
import inspect
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from golem.ability.actor import Actor
from golem.ability.registry import Ability
from golem.core.clock import TICKS_PER_SECOND
from golem.core.errors import BadInput
from golem.core.outcome import Outcome
from golem.game.geometry import Cell
from golem.mind.briefing import briefing

MAX_THINKING_SECONDS = 600

Answer = TypeVar("Answer")
_is_thinking = ContextVar("is_thinking", default=False)


@dataclass(frozen=True)
class Tool:
    """One entry of the catalogue, as `golem tools --json` prints it."""

    name: str
    description: str
    parameters: dict[str, Any]
    """The arguments' JSON Schema."""


class Tools(ABC):
    """One character's means of seeing and acting. Golem makes it."""

    def __init__(self, actor: Actor, abilities: Mapping[str, Ability]) -> None:
        self._actor, self._abilities, self._clock = actor, abilities, actor.body.clock

    @property
    def name(self) -> str:
        """The character's."""
        return self._actor.body.name

    @property
    def goal(self) -> str | None:
        """Its text. None once it is finished or given up."""
        goal = self._actor.open_goal
        return goal.text if goal else None

    @property
    def catalogue(self) -> list[Tool]:
        """What `call` takes, sorted by name."""
        abilities = self._abilities.values()
        return [Tool(a.name, a.description, copy.deepcopy(a.parameters)) for a in abilities]

    @property
    def tick(self) -> int:
        """The game's time. There are 20 ticks in a second."""
        return self._clock.tick

    @property
    def position(self) -> Cell:
        """The block that the feet are in."""
        x, y, z = self._actor.body.feet
        return int(x), int(y), int(z)

    @property
    def inventory(self) -> dict[str, int]:
        """How many of each item are carried."""
        return dict(self._actor.body.inventory.counts())

    def briefing(self) -> str:
        """The goal and the surroundings, in the words that a model gets before a decision."""
        return briefing(self._actor)

    async def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Outcome:
        """Run a tool to its end. A wrong name or argument is an outcome too, with status failed."""
        arguments = {} if arguments is None else arguments
        if not isinstance(name, str) or not isinstance(arguments, Mapping):
            raise BadInput('Give a name and a dictionary: tools.call("obtain", {"item": "stick"}).')
        try:  # as a log would read it back
            plain = msgspec.json.decode(msgspec.json.encode(dict(arguments)))
        except (TypeError, ValueError, RecursionError) as error:
            raise BadInput(f"The arguments of {name} must be as in JSON. {error}.") from None
        async with self._in_the_game():
            return await self._call(name, plain)

    async def wait(self, ticks: int = 1) -> None:
        """Let game time pass. It is no decision, and the reflexes stay on."""
        _require_ticks(ticks)
        async with self._in_the_game():
            await self._clock.sleep(ticks)
            await self._clock.lull()  # where `think` comes back: a replay cannot tell the two apart

    async def think(self, work: Awaitable[Answer], ticks: int | None = None) -> Answer:
        """Await work outside the game, such as a model's answer, while the world goes on.

        It takes `ticks` of game time, by default as long as it really took, and at least one.
        After 10 minutes it raises TimeoutError.
        """
        if not inspect.isawaitable(work):
            raise BadInput(
                "tools.think takes something to await, such as ask(prompt) of an async function. "
                "For a plain function, give it asyncio.to_thread(ask, prompt)."
            )
        if ticks is not None:
            _require_ticks(ticks)
        async with self._in_the_game():
            doing = asyncio.ensure_future(_apart(work))
            await self._charge(doing, ticks)
            return doing.result()

    @abstractmethod
    async def _call(self, name: str, arguments: dict[str, Any]) -> Outcome: ...

    @contextlib.asynccontextmanager
    async def _in_the_game(self) -> AsyncIterator[None]:
        if _is_thinking.get():
            raise BadInput(
                "Game time stands still for the work in tools.think, so that cannot call or wait. "
                "Await it without tools.think."
            )
        yield

    async def _charge(self, work: asyncio.Future[Any], ticks: int | None) -> None:
        """Work that fails has taken its time too."""

        async def cost() -> int:
            started = time.monotonic()
            if not (await asyncio.wait([work], timeout=MAX_THINKING_SECONDS))[0]:
                raise TimeoutError(f"No answer came in {MAX_THINKING_SECONDS} s.")
            return ticks or max(round((time.monotonic() - started) * TICKS_PER_SECOND), 1)

        try:
            await self._clock.outside(asyncio.ensure_future(cost()), lambda spent: spent)
        finally:
            work.cancel()


async def _apart(work: Awaitable[Answer]) -> Answer:
    _is_thinking.set(True)  # in this task and its children alone
    return await work


def _require_ticks(ticks: object) -> None:
    if type(ticks) is not int or ticks < 1:
        raise BadInput(f"Ticks are a whole number from 1, with 20 in a second, not {ticks!r}.")
