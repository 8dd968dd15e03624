"""Waits, timeouts, and blocks that run side by side."""

from collections.abc import Awaitable, Callable

from golem.shem.host import Duration, ShemError, type_of
from golem.shem.runtime.calls import coercion_for, outcome_of
from golem.shem.runtime.display import brief
from golem.shem.runtime.fiber import Fiber, Interrupted, Jump, Rule, Signal
from golem.shem.runtime.meter import OBJECT_BYTES
from golem.shem.runtime.values import Handle, Scope, breach, failure, is_true
from golem.shem.syntax import tree

_DURATION = type_of("dur")


async def _duration(fiber: Fiber, node: tree.Expression, scope: Scope, what: str) -> Duration:
    time: Duration = coercion_for(fiber).fit(await fiber.evaluate(node, scope), _DURATION, what)
    return time


async def _wait(fiber: Fiber, node: tree.Wait, scope: Scope) -> None:
    time = await _duration(fiber, node.duration, scope, "The time to wait")
    fiber.shared.journal.note(node.at, f"wait {brief(time)}")
    await fiber.sleep(time.ticks)


async def _wait_until(fiber: Fiber, node: tree.WaitUntil, scope: Scope) -> Jump | None:
    async def poll() -> None:
        mark = len(fiber.held)
        fiber.shared.journal.note(node.at, "wait until")
        while not is_true(await fiber.evaluate(node.condition, scope)):
            del fiber.held[mark:]
            await (fiber.rest() if fiber.step() else fiber.sleep(1))

    if node.limit:
        return await _within(fiber, node, node.limit, scope, poll)
    await poll()
    return None


async def _timeout(fiber: Fiber, node: tree.Timeout, scope: Scope) -> Jump | None:
    inner = node.body
    while isinstance(inner, tree.Timeout):
        inner = inner.body
    try:
        return await _within(
            fiber, node, node.limit, scope, lambda: fiber.execute(node.body, scope)
        )
    finally:
        if isinstance(inner, tree.Let):  # it is none after an `else`
            scope.names.setdefault(inner.name, None)


async def _within(
    fiber: Fiber,
    node: tree.Timeout | tree.WaitUntil,
    limit: tree.Expression,
    scope: Scope,
    work: Callable[[], Awaitable[Jump | None]],
) -> Jump | None:
    time = await _duration(fiber, limit, scope, "A timeout")
    signal = Signal(fiber.cleanups)

    def expire() -> None:
        signal.deadline = fiber.deadline
        fiber.interrupt(signal)

    fiber.require_time()
    fiber.meter.work += 5
    call_off = fiber.shared.alarms.set(time.ticks, expire)
    try:
        return await work()
    except Interrupted as interruption:
        if interruption.signal is not signal:
            raise
    finally:
        call_off()
        fiber.withdraw(signal)
    if node.otherwise:
        return await fiber.execute(node.otherwise, scope)
    what = "The condition did not hold" if isinstance(node, tree.WaitUntil) else "Not done"
    raise ShemError("timeout", f"{what} within {brief(time)}.")


async def _together(fiber: Fiber, node: tree.Parallel | tree.Race, scope: Scope) -> Jump | None:
    """The first branch to fail, jump or win decides, and the others unwind in the same tick."""
    most = fiber.shared.limits.parallel_blocks
    if len(node.branches) > most:
        raise breach(f"At most {most} blocks can run side by side, not {len(node.branches)}.")
    branches: list[Fiber] = []
    ended: list[Fiber] = []
    decisive: list[Fiber] = []

    def at_end(branch: Fiber) -> None:
        ended.append(branch)
        decides = isinstance(node, tree.Race) or branch.error or branch.jump
        if decides and not decisive and not branch.was_interrupted:
            decisive.append(branch)
            fiber.held.append(branch.jump and branch.jump.value)
            signal = Signal(deadline=fiber.deadline)
            for other in branches:
                other.interrupt(signal)
        fiber.rouse()

    try:
        for block in node.branches:
            branches.append(fiber.child(block.at, scope).start(_running(block, scope), at_end))
        await fiber.until(lambda: len(ended) == len(branches))
    except (ShemError, Interrupted):
        await fiber.dismiss(branches)
        raise
    if not decisive and any(branch.was_interrupted for branch in branches):
        raise Interrupted(fiber.shared.last_signal)
    if decisive and decisive[0].error:
        raise decisive[0].error
    return decisive[0].jump if decisive else None


def _running(block: tree.Block, scope: Scope) -> Callable[[Fiber], Awaitable[Jump | None]]:
    return lambda fiber: fiber.execute(block, scope)


async def _spawn(fiber: Fiber, node: tree.Spawn, scope: Scope) -> Handle:
    shared, most = fiber.shared, fiber.shared.limits.spawns
    if shared.is_closing:
        raise failure("Nothing can be spawned while the run ends.")
    if len(shared.spawns) >= most:
        raise breach(f"At most {most} spawned blocks can be under way. Wait for some, or cancel.")

    def at_end(child: Fiber) -> None:
        shared.spawns.pop(child, None)
        handle.result, handle.error = child.jump and child.jump.value, child.error
        child.jump = None
        if child.error:
            shared.journal.note(child.error.place[0], "spawn", outcome_of(child.error))
            shared.journal.write(
                f"The spawn of line {node.at.line} ended: {outcome_of(child.error)}"
            )
        elif child.was_interrupted:
            handle.error = ShemError("cancelled", "It was cancelled.")

    def cancel() -> None:
        if child in shared.spawns:
            del shared.spawns[child]
            child.interrupt(Signal(deadline=child.deadline))

    child = fiber.child(node.at, scope).start(_running(node.body, scope), at_end)
    shared.spawns[child] = None
    handle = Handle(child.task, cancel)
    child.held.append(handle)
    fiber.meter.allocate(16 * OBJECT_BYTES)
    return handle


RULES: dict[type, Rule] = {
    tree.Wait: _wait,
    tree.WaitUntil: _wait_until,
    tree.Timeout: _timeout,
    tree.Parallel: _together,
    tree.Race: _together,
    tree.Spawn: _spawn,
}
