"""`on`: a fiber that takes its events one at a time, for as long as its block lasts."""

from collections import deque
from collections.abc import Sequence

from golem.shem.host import ShemError, Value
from golem.shem.runtime.calls import bind
from golem.shem.runtime.coercion import adopted
from golem.shem.runtime.fiber import Fiber, Interrupted, Rule, Signal
from golem.shem.runtime.values import Scope, is_true
from golem.shem.syntax import tree

MAX_WAITING_EVENTS = 32
"""Beyond this, the oldest are dropped. Of `tick`, only the latest waits."""


async def scope_of_event(
    fiber: Fiber, node: tree.On, arguments: Sequence[Value], outer: Scope
) -> Scope:
    fiber.held.append(scope := Scope(outer))
    names = [parameter.name for parameter in node.parameters]
    given = dict(zip(names, adopted(list(arguments), fiber.meter), strict=False))
    await bind(fiber, f"on {node.event}", node.parameters, given, scope)
    return scope


async def is_wanted(fiber: Fiber, node: tree.On, scope: Scope) -> bool:
    return node.condition is None or is_true(await fiber.evaluate(node.condition, scope))


async def _on(fiber: Fiber, node: tree.On, scope: Scope) -> None:
    events: deque[Sequence[Value]] = deque(maxlen=1 if node.event == "tick" else MAX_WAITING_EVENTS)
    listener, alarm = fiber.child(node.at, scope), Signal(fiber.cleanups)

    def hear(arguments: Sequence[Value]) -> None:
        events.append(arguments)
        listener.rouse()

    async def handle(_: Fiber) -> None:
        while True:
            await listener.until(lambda: bool(events))
            listener.meter.work += 10
            if listener.step():
                await listener.rest()
            del listener.held[1:]
            inner = await scope_of_event(listener, node, events.popleft(), scope)
            if await is_wanted(listener, node, inner):
                await listener.execute(node.body, inner)

    def at_end(_: Fiber) -> None:
        if listener.error:
            alarm.deadline = fiber.deadline
            fiber.interrupt(alarm)

    listener.start(handle, at_end)
    fiber.listeners.append((listener, alarm))
    stop = fiber.shared.host.listen(node.event, hear)
    listener.task.add_done_callback(lambda _: stop())


async def stop_listening(fiber: Fiber, mark: int, unwinding: Exception | None) -> None:
    """Ends the listeners from `mark` on. An error in a handler is the error of its block."""
    ended = fiber.listeners[mark:]
    del fiber.listeners[mark:]
    await fiber.dismiss([listener for listener, _ in ended])
    alarms = [alarm for _, alarm in ended]
    for alarm in alarms:
        fiber.withdraw(alarm)
    errors: list[ShemError] = [listener.error for listener, _ in ended if listener.error]
    is_mine = isinstance(unwinding, Interrupted) and unwinding.signal in alarms
    if errors and (unwinding is None or is_mine):
        raise errors[0]


RULES: dict[type, Rule] = {tree.On: _on}
