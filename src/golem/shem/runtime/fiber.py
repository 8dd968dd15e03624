"""A line of execution: a run's main block, a branch, a spawn or a listener.

There are two ways to stop one. A `Signal` asks it to unwind, which runs its `finally` blocks; it
stays pending until whoever sent it takes it back, so no script can swallow it. asyncio's
cancellation is the hard stop, and runs nothing more of the script.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from golem.core.clock import TICKS_PER_SECOND
from golem.core.tables.shem import ShemSettings
from golem.shem.diagnostics import Spot
from golem.shem.host import UNCATCHABLE_KINDS, Host, ShemError, Value
from golem.shem.runtime.alarms import Alarms
from golem.shem.runtime.display import cut
from golem.shem.runtime.meter import HOLDERS, STEPS_PER_TICK, STEPS_PER_TURN, Meter
from golem.shem.runtime.result import MAX_LINE_CHARACTERS, Journal
from golem.shem.runtime.stack import flattened
from golem.shem.runtime.values import Scope, bare, breach, failure
from golem.shem.syntax import tree

CANNOT_WAIT = "A reflex's condition cannot wait or act. Do that in its block."
MAX_FIBERS = 200
CROWDED_STEPS = 2 * STEPS_PER_TICK
"""Once a tick holds this much work, those who have yielded wait for another."""

Rule = Callable[["Fiber", Any, Scope], Awaitable[Any]]


@dataclass(eq=False, slots=True)
class Signal:
    cleanups: int = 0
    """How many `finally` blocks were under way where it was set. Later ones hold it off…"""
    deadline: int = 0
    """…until this tick."""


class Interrupted(Exception):
    def __init__(self, signal: Signal) -> None:
        self.signal = signal


@dataclass(slots=True)
class Jump:
    """What a statement gives if the next one is not to run."""

    kind: type[tree.Break | tree.Continue | tree.Return]
    value: Value = None


class Shared:
    """What the fibers of one run have in common."""

    def __init__(self, host: Host, limits: ShemSettings, rules: Mapping[type, Rule]) -> None:
        self.host, self.clock, self.vocabulary = host, host.clock, host.vocabulary
        self.limits, self.rules = limits, rules
        self.meter = Meter(limits, self._roots)
        self.alarms = Alarms(host.clock)
        self.journal = Journal(host)
        self.grace_ticks = round(limits.grace_seconds * TICKS_PER_SECOND)
        self.modules: list[Scope] = []
        self.fibers: dict[Fiber, None] = {}
        self.spawns: dict[Fiber, None] = {}
        self.tasks: dict[asyncio.Future[Any], None] = {}
        self.may_wait = True
        self.is_closing = False
        self.ending: ShemError | None = None
        self.fault: Exception | None = None
        self.alive: asyncio.Future[None] | None = None
        """The run's caller awaits this, so a hard stop shows here at once."""
        self.last_signal = Signal()

    def end(self, error: ShemError) -> Signal:
        """Unwind every fiber. A limit that is broken even then cuts the clean-up short."""
        if self.ending is None:
            self.ending, self.is_closing = error, True
            self.last_signal.deadline = self.clock.tick + self.grace_ticks
            self.meter.allow_cleanup()
        elif error.kind == "limit":
            self.last_signal.deadline = self.clock.tick
        for fiber in self.fibers:
            fiber.interrupt(self.last_signal)
        return self.last_signal

    def track(self, work: Awaitable[Any]) -> asyncio.Future[Any]:
        task = asyncio.ensure_future(work)
        self.tasks[task] = None
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Future[Any]) -> None:
        self.tasks.pop(task, None)
        if not task.cancelled():
            task.exception()  # of a call that nobody waits for any more

    def _roots(self) -> Iterator[Value]:
        yield from self.modules
        for fiber in self.fibers:
            yield from fiber.held


class Fiber:
    def __init__(self, shared: Shared, at: Spot, callers: tuple[Spot, ...] = ()) -> None:
        self.shared, self.meter = shared, shared.meter
        self.at = at
        self.callers = list(callers)
        self.held: list[Value] = []
        """Its scopes, and the values of its unfinished statements: what a census starts from."""
        self.signals: list[Signal] = []
        self.cleanups = 0
        self.listeners: list[tuple[Fiber, Signal]] = []
        self.jump: Jump | None = None
        self.error: ShemError | None = None
        self.was_interrupted = False
        self.task: asyncio.Future[Any]
        self._rules = shared.rules
        self._roused: asyncio.Future[None] | None = None

    def start(
        self,
        work: Callable[["Fiber"], Awaitable[Jump | None]],
        at_end: Callable[["Fiber"], None] = lambda _: None,
    ) -> "Fiber":
        if len(self.shared.fibers) >= MAX_FIBERS:
            raise breach(f"More than {MAX_FIBERS} blocks and listeners would be under way at once.")
        self.meter.work += 20
        self.shared.fibers[self] = None
        self.task = self.shared.track(self._live(work, at_end))
        return self

    def child(self, at: Spot, scope: Scope) -> "Fiber":
        self.require_time()
        child = Fiber(self.shared, at, tuple(self.callers))
        child.held.append(scope)
        return child

    async def evaluate(self, node: tree.Expression, scope: Scope) -> Value:
        self.meter.work += 1
        try:
            value = await self._rules[type(node)](self, node, scope)
        except ShemError as error:
            self.locate(error, node.at)
            raise
        if type(value) in HOLDERS:
            self.held.append(value)
        return value

    async def execute(self, node: tree.Statement, scope: Scope) -> Jump | None:
        self.at, mark = node.at, len(self.held)
        try:
            if self.step():
                await self.rest()
            jump: Jump | None = await self._rules[type(node)](self, node, scope)
        except Interrupted:
            raise
        except Exception as error:
            raise self.classified(error, node.at) from None
        finally:
            del self.held[mark:]
        return jump

    def locate(self, error: ShemError, at: Spot) -> ShemError:
        error.place = error.place or (at, *reversed(self.callers))
        return error

    def classified(self, error: Exception, at: Spot) -> ShemError | Interrupted:
        """An error that a script may catch, or else the end of the run."""
        if isinstance(error, ShemError):
            if error.kind not in UNCATCHABLE_KINDS:
                return self.locate(error, at)
        elif isinstance(error, RecursionError):
            error = breach("This is nested too deeply.")
        else:
            self.shared.fault = self.shared.fault or error
            words = cut(f"{type(error).__name__}: {error}", MAX_LINE_CHARACTERS)
            error = failure(f"A defect in Golem, not in the script: {words}")
        return Interrupted(self.shared.end(bare(self.locate(error, at))))

    def step(self) -> bool:
        """Unwinds if it is asked to, and says whether it is time to `rest`."""
        if self.signals:
            self.heed()
        self.meter.work += 1
        return self.meter.work >= self.meter.allowance

    async def rest(self) -> None:
        """Let the world have as many ticks as the work was worth."""
        meter = self.meter
        if not self.shared.may_wait:
            raise breach("A reflex's condition must be quick to work out.")
        meter.count_busy_tick()
        await self.sleep(meter.work // STEPS_PER_TICK)
        while meter.work >= CROWDED_STEPS:
            await self.sleep(1)
        meter.allowance = max(STEPS_PER_TICK, meter.work + STEPS_PER_TURN)

    def interrupt(self, signal: Signal) -> None:
        if signal not in self.signals:
            self.signals.append(signal)
        self.rouse()

    def withdraw(self, signal: Signal) -> None:
        if signal in self.signals:
            self.signals.remove(signal)

    def heed(self) -> None:
        for signal in self.signals:
            if self.cleanups <= signal.cleanups or self.shared.clock.tick >= signal.deadline:
                raise Interrupted(signal)

    @property
    def deadline(self) -> int:
        """For a clean-up that begins now."""
        latest = self.shared.clock.tick + self.shared.grace_ticks
        return min([latest, *(signal.deadline for signal in self.signals)])

    def require_time(self) -> None:
        if not self.shared.may_wait:
            raise failure(CANNOT_WAIT)

    async def sleep(self, ticks: int) -> None:
        self.require_time()
        rung: list[bool] = []

        def ring() -> None:
            rung.append(True)
            self.rouse()

        call_off = self.shared.alarms.set(ticks, ring)
        try:
            await self.until(lambda: bool(rung))
        finally:
            call_off()

    async def wait(self, future: asyncio.Future[Any]) -> None:
        future.add_done_callback(self.rouse)
        try:
            await self.until(future.done)
        finally:
            future.remove_done_callback(self.rouse)

    async def until(self, has_happened: Callable[[], bool]) -> None:
        """What has happened counts, even if a signal came in the same tick."""
        while not has_happened():
            self.heed()
            self._roused = asyncio.get_running_loop().create_future()
            left = self.deadline - self.shared.clock.tick
            call_off = self.shared.alarms.set(left, self.rouse) if self.signals else None
            try:
                await self._roused
            finally:
                if call_off:
                    call_off()
            self.resume()

    def resume(self) -> None:
        if self.shared.alive and self.shared.alive.cancelled():
            raise asyncio.CancelledError
        self.meter.note_tick(self.shared.clock.tick)

    async def dismiss(self, others: list["Fiber"]) -> None:
        """Ask them to unwind, and wait until they have. That ends with the grace."""
        signal = Signal(deadline=self.deadline)
        running = [other for other in others if other in self.shared.fibers]
        for other in running:
            other.interrupt(signal)
        if running:
            await asyncio.wait([other.task for other in running])
            self.resume()

    def rouse(self, _: object = None) -> None:
        if self._roused and not self._roused.done():
            self._roused.set_result(None)

    async def _live(
        self, work: Callable[["Fiber"], Awaitable[Jump | None]], at_end: Callable[["Fiber"], None]
    ) -> None:
        try:
            self.resume()
            self.jump = await flattened(work(self))
        except asyncio.CancelledError:
            if self.shared.alive:
                self.shared.alive.cancel()  # a hard stop of any part is one of the whole run
            raise
        except Interrupted:
            self.was_interrupted = True
        except Exception as error:
            found = self.classified(error, self.at)
            self.error = bare(found) if isinstance(found, ShemError) else None
            self.was_interrupted = self.error is None
        finally:
            del self.shared.fibers[self]
            self.held.clear()
        at_end(self)
