"""Counts what a run uses: steps, passes, calls and memory. Nothing here reads a wall clock."""

import gc
from collections.abc import Callable, Iterable

from golem.core.tables.shem import ShemSettings
from golem.shem.host import Duration, Pos, Record, Value, Vec
from golem.shem.runtime.values import Closure, Handle, Scope, breach

STEPS_PER_TICK = 2000
"""A step is a statement, an operand or a visit to one item: about a microsecond."""
STEPS_PER_TURN = 100
"""What a block that has yielded may do, even if the others have used up the tick."""
BUSY_STEPS_PER_ITERATION = 30
LEAST_BUSY_STEPS = 100 * STEPS_PER_TICK
BYTES_PER_STEP = 1000
CONTAINER_STEPS = 2
CLEANUP_ITERATIONS = 1000
CLEANUP_CALLS = 50
MAX_VALUE_DEPTH = 64

SLOT_BYTES = 40
"""Sizes are estimates from a formula, so that a run ends alike on every machine."""
OBJECT_BYTES = 160
LARGE_BYTES = 2000
SWEEP_BYTES = 32 * 2**20

HOLDERS = frozenset({str, list, dict, Record, Closure, Handle, Scope})
"""What can keep more than a few bytes alive."""
_SMALL = frozenset({Pos, Vec, Duration})


class Meter:
    def __init__(self, limits: ShemSettings, roots: Callable[[], Iterable[Value]] = tuple) -> None:
        self.limits = limits
        self.work = 0
        """Steps in this tick."""
        self.allowance = STEPS_PER_TICK
        self.iterations = self.calls = 0
        self._roots = roots
        self._is_cleaning_up = False
        self._tick = -1
        self._busy_steps = self._steps_booked = 0
        self._steps_per_operation = 5 * limits.collection_items + limits.string_characters // 10
        self._memory_bytes = self._bytes_to_census = limits.memory_mb * 2**20
        self._bytes_to_sweep = SWEEP_BYTES

    def note_tick(self, tick: int) -> None:
        if tick != self._tick:
            self._tick, self.allowance = tick, STEPS_PER_TICK
            self.work = self._steps_booked = 0

    def spend(self, steps: int) -> None:
        """For work that cannot pause halfway, and so must stay short."""
        self.work += steps
        if self.work > self.allowance + self._steps_per_operation:
            raise breach(
                "This is too much for one statement: a value is too large, counting each time "
                "that it holds the same list or map. Work on less at a time."
            )

    def descend(self, depth: int, steps: int = 1) -> None:
        """One visit within a value."""
        self.spend(steps)
        if depth > MAX_VALUE_DEPTH:
            raise breach(f"A value holds itself, or is nested more than {MAX_VALUE_DEPTH} deep.")

    def count_busy_tick(self) -> None:
        self._busy_steps += self.work - self._steps_booked
        self._steps_booked = self.work
        most = max(self.limits.iterations * BUSY_STEPS_PER_ITERATION, LEAST_BUSY_STEPS)
        if self._busy_steps > most:
            self._busy_steps = most - LEAST_BUSY_STEPS // 4  # leaves something for `finally`
            raise breach("The script computed for too long without acting. Do less, or wait.")

    def count_iteration(self) -> None:
        self.iterations += 1
        if self.iterations > self.limits.iterations + self._is_cleaning_up * CLEANUP_ITERATIONS:
            raise breach(
                f"Loops ran more than {self.limits.iterations:,} times. Give this one an end."
            )

    def count_call(self) -> None:
        if self.calls >= self.limits.blocking_calls + self._is_cleaning_up * CLEANUP_CALLS:
            raise breach(
                f"The run made more than {self.limits.blocking_calls:,} blocking calls. "
                "Split the work among several runs."
            )
        self.calls += 1

    def allow_cleanup(self) -> None:
        """A little more, so that `finally` can run after a limit was reached."""
        self._is_cleaning_up = True

    def require_characters(self, length: int) -> None:
        if length > self.limits.string_characters:
            most = self.limits.string_characters
            raise breach(f"A string would be longer than {most:,} characters.")

    def require_items(self, length: int) -> None:
        if length > self.limits.collection_items:
            most = self.limits.collection_items
            raise breach(f"A list or map would hold more than {most:,} items.")

    def admit(self, value: Value) -> Value:
        """Check and charge a value that was just made, but not the values inside it."""
        kind = type(value)
        if kind is str:
            self.require_characters(len(value))
        elif kind is list or kind is dict:
            self.require_items(len(value))
        elif kind not in HOLDERS:
            return value
        self.allocate(_bytes_of(value), value)
        return value

    def allocate(self, size: int, newcomer: Value = None) -> None:
        """Only once enough was allocated to break the limit is it measured what is still alive."""
        self._bytes_to_census -= size
        if size >= LARGE_BYTES:
            self.spend(size // BYTES_PER_STEP)
            self._bytes_to_sweep -= size
        if self._bytes_to_sweep < 0:
            self._bytes_to_sweep = SWEEP_BYTES
            gc.collect()  # it goes by the number of objects, so large ones in cycles would pile up
        if self._bytes_to_census < 0:
            left = self._memory_bytes - self._census([newcomer, *self._roots()])
            self._bytes_to_census = max(left, self._memory_bytes // 4)
            if left < 0:
                raise breach(
                    f"The script's values take more than {self.limits.memory_mb} MB. Keep fewer."
                )

    def _census(self, pending: list[Value]) -> int:
        seen: set[int] = set()
        total = visits = 0
        while pending and total <= self._memory_bytes:
            value = pending.pop()
            visits += 1
            if type(value) in _SMALL:
                total += OBJECT_BYTES
            elif type(value) in HOLDERS and id(value) not in seen:
                seen.add(id(value))
                total += _bytes_of(value)
                pending += _contents(value)
        self._busy_steps += visits // 4
        return total


def _bytes_of(value: Value) -> int:
    if type(value) is str:
        return SLOT_BYTES + len(value) * (1 if value.isascii() else 4)
    if type(value) is list:
        return OBJECT_BYTES // 2 + SLOT_BYTES * len(value)
    if type(value) is Record:
        value = value.fields
    elif type(value) is Scope:
        value = value.names
    return 2 * OBJECT_BYTES + (2 * SLOT_BYTES * len(value) if type(value) is dict else 0)


def _contents(value: Value) -> Iterable[Value]:
    match value:
        case list():
            return value
        case dict():
            return [*value, *value.values()]
        case Scope():
            return [value.parent, *value.names.values()]
        case Record(fields=dict() as fields):
            return fields.values()
        case Closure():
            return [value.scope]
        case Handle():
            return [value.result, value.error and value.error.message]
    return ()
