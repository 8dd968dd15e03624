"""One body for all the branches of a script. They take turns, an action each, in order of asking.

Each action runs in a task of its own. So a branch that is cancelled while a reflex has the body
goes on at once, and the reflex still finishes.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

from golem.ability.actor import Actor
from golem.ability.registry import Ability
from golem.shem.host import ShemError
from golem.skills.reflexes.arbiter import Arbiter, Stopped

Result = TypeVar("Result")


class Hands:
    """For a run that has the body from start to end: one in the foreground, or a reflex."""

    def __init__(self, actor: Actor, arbiter: Arbiter, turns: asyncio.Lock | None = None) -> None:
        self.on_stopped: Callable[[], None] = lambda: None
        """Called when the arbiter wants the body back for good."""
        self._actor, self._body, self._arbiter = actor, actor.body, arbiter
        self._turns = turns or asyncio.Lock()
        self._action: asyncio.Task[object] | None = None
        self._driver: object = None
        """The arbiter's, while the action runs and no reflex does."""
        self._is_abandoned = False

    @contextlib.asynccontextmanager
    async def attended(self) -> AsyncIterator[None]:
        """Around the run. If that is cancelled, everything ends at once."""
        keeper = asyncio.create_task(self._keep())
        try:
            yield
            self.abandon()
            while self._action:
                await asyncio.wait([self._action])
        finally:
            ending = [keeper, *filter(None, [self._action])]
            for task in ending:
                task.cancel()
            await asyncio.wait(ending)

    async def use(self, ability: Ability, work: Callable[[], Awaitable[Result]]) -> Result:
        async def action() -> Result:
            async with self._seated(ability):
                await self._body.safe_point()
                return await work()

        await self._turns.acquire()
        task = self._begin(action())
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            if task is self._action:
                self.abandon()
            raise
        if task.cancelled():
            raise ShemError("failed", "It was ended by stop().")
        if isinstance(task.exception(), Stopped):
            raise ShemError("cancelled", "Stopped on request.")
        return task.result()

    def abandon(self) -> None:
        """End the action under way, as soon as no reflex is running within it."""
        self._is_abandoned = self._action is not None
        if self._action and (self._driver is None or self._driver is self._arbiter.driver):
            self._is_abandoned = False
            self._action.cancel()

    def _begin(self, action: Awaitable[Result]) -> asyncio.Task[Result]:
        """The caller has taken the turn."""
        task = self._action = asyncio.ensure_future(action)
        task.add_done_callback(self._end)
        return task

    def _end(self, task: asyncio.Task[Result]) -> None:
        self._action, self._driver, self._is_abandoned = None, None, False
        self._turns.release()
        if not task.cancelled() and isinstance(task.exception(), Stopped):
            self.on_stopped()

    @contextlib.asynccontextmanager
    async def _seated(self, ability: Ability | None) -> AsyncIterator[None]:
        """A reflex's action runs within other work, and leaves that work's needs as they were."""
        actor, self._driver = self._actor, self._arbiter.driver
        step, keep = actor.step, dict(actor.keep)
        actor.step = ability
        try:
            yield
        finally:
            actor.step = step
            actor.keep.clear()
            actor.keep.update(keep)
            self._body.let_go()

    async def _keep(self) -> None:
        while True:
            await self._body.clock.sleep()
            if self._is_abandoned:
                self.abandon()
            elif self._must_offer():
                await self._turns.acquire()
                self._begin(self._offer()).add_done_callback(_reraise)

    def _must_offer(self) -> bool:
        """Reflexes act at safe points, and a script that computes or waits passes none."""
        return self._body.is_wanted and not self._turns.locked()

    async def _offer(self) -> None:
        async with self._seated(None):
            await self._body.linger(lambda: False, 1)


class BorrowedHands(Hands):
    """For a run in the background. Between its actions the body is free for other calls."""

    @contextlib.asynccontextmanager
    async def _seated(self, ability: Ability | None) -> AsyncIterator[None]:
        actor = self._actor
        while actor.working:
            await self._body.clock.sleep()
        actor.working, actor.told_to_stop = ability, False
        try:
            async with self._arbiter.work(), super()._seated(ability):
                yield
        finally:
            actor.working = None

    def _must_offer(self) -> bool:
        return False


def _reraise(task: asyncio.Task[None]) -> None:
    """A fault in a reflex must not go unseen."""
    if not task.cancelled() and not isinstance(task.exception(), Stopped):
        task.result()
