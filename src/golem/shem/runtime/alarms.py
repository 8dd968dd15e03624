"""One run's alarms. Unlike the clock's sleepers, one that is called off leaves nothing behind."""

import asyncio
from collections.abc import Callable

from golem.core.clock import Clock

Ring = Callable[[], object]


class Alarms:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._due: dict[int, dict[object, Ring]] = {}
        self._rung = clock.tick
        self._sleeper: asyncio.Future[None] | None = None

    def set(self, ticks: int, ring: Ring) -> Callable[[], None]:
        """Rings after so many ticks, and no sooner than the next. The result calls it off."""
        tick, key = self._clock.tick + max(ticks, 1), object()
        self._due.setdefault(tick, {})[key] = ring
        if self._sleeper is None:
            self._rung = self._clock.tick
            self._sleep()

        def call_off() -> None:
            rings = self._due.get(tick, {})
            if rings.pop(key, None) and not rings:
                del self._due[tick]

        return call_off

    def close(self) -> None:
        self._due.clear()

    def _sleep(self) -> None:
        self._sleeper = self._clock.sleep()
        self._sleeper.add_done_callback(self._wake)

    def _wake(self, _: object) -> None:
        while self._rung < self._clock.tick:
            self._rung += 1
            for ring in self._due.pop(self._rung, {}).values():
                ring()
        self._sleeper = None
        if self._due:
            self._sleep()
