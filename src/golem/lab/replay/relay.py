"""One character's minds in a replay: the first, and each that a fork hands over to."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable

from golem.core import events
from golem.lab.replay.decisions import Tally
from golem.lab.replay.tape import Tape
from golem.mind.base import Mind
from golem.mind.model import is_model
from golem.mind.model.endpoint import Endpoint
from golem.tools.toolbox import Toolbox


class Relay:
    """A model takes over from a model in the same mind. Any other change starts a new one.

    All play in the caller's task, since a task more would change the order of events.
    """

    def __init__(
        self, first: str, forks: Iterable[events.Forked], tape: Tape, build: Callable[[str], Mind]
    ) -> None:
        self._spec, self._forks, self._tape, self._build = first, deque(forks), tape, build
        self.has_changed = False
        self._tally = Tally()
        self._open_calls = 0
        self._is_ending = self._has_passed_on = False
        tape.heir = self._heir

    async def play(self, tools: Toolbox) -> None:
        task, self._record = asyncio.current_task(), tools.actor.body.record
        assert task
        self._task = task
        tools.actor.body.listeners.append(self._read)
        if self._is_due():
            self._hand_over()
        while True:
            self._is_ending = self._has_passed_on = False
            try:
                await self._build(self._spec).play(tools)
                if self._is_ending:  # it returned before the cancellation reached it
                    await asyncio.sleep(0)
            except asyncio.CancelledError:
                if not self._is_ending or task.uncancel():
                    raise
            if not self._has_passed_on:
                if not self._is_due() or not tools.actor.open_goal:
                    return
                self._hand_over()

    def _is_due(self) -> bool:
        return bool(self._forks) and self._tally.count >= self._forks[0].after

    def _hand_over(self) -> None:
        fork = self._forks.popleft()
        self._spec, self.has_changed = fork.mind, True
        self._record(fork)

    def _end_the_mind(self) -> None:
        if not self._is_ending:
            self._is_ending = True
            self._task.cancel()

    def _read(self, event: events.Event) -> None:
        self._tally.read(event)
        self._open_calls += isinstance(event, events.ToolCalled)
        if isinstance(event, events.ToolFinished):
            self._open_calls -= 1
            if not is_model(self._spec) and not self._open_calls and self._is_due():
                self._end_the_mind()

    async def _heir(self) -> Endpoint | None:
        if not self._is_due():
            return None
        self._hand_over()
        if not is_model(self._spec):
            self._has_passed_on = True
            self._end_the_mind()
            await asyncio.Event().wait()  # until that cancels this question too
        return self._tape.endpoint(self._spec)
