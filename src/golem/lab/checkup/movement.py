"""Checks of moving and looking.

A server is silent about a move that it accepts, and sets the position when it refuses one. It also
gives away where it thinks a player stands and looks: by where a thrown item starts and lands.
"""

import math
from collections.abc import Awaitable, Callable

from golem.body import hands, slots
from golem.game.geometry import Cell, centre_of, floor_of, shifted
from golem.lab.checkup.check import WITH_ERRANDS_SECONDS, check
from golem.lab.checkup.presence import require_network
from golem.lab.checkup.probe import SETTLE_TICKS, Probe
from golem.lab.checkup.verdicts import expect
from golem.protocol import inputs, updates

STRIDE_TICKS = 10
LEAST_STRIDE_BLOCKS = 1.0
ARRIVAL_BLOCKS = 1.0
TRIP_BLOCKS = 12
LEAST_THROW_BLOCKS = 0.7


async def _expect_accepted(probe: Probe) -> None:
    await probe.clock.sleep(SETTLE_TICKS)
    corrections = len(probe.tap.heard(updates.Teleported))
    expect(not corrections, f"The server undid {corrections} of its moves.")


async def _expect_at(probe: Probe, cell: Cell) -> None:
    await probe.clock.sleep(SETTLE_TICKS)
    gap = math.dist(probe.mirror.moved.position, floor_of(cell))
    expect(gap <= ARRIVAL_BLOCKS, f"It ended {gap:.1f} blocks from {list(cell)}.")


@check("Keys")
async def _keys(probe: Probe) -> str:
    body, lane = probe.body, await probe.lane()
    start = probe.mirror.moved.position
    probe.tap.forget()
    body.look_at(centre_of(shifted(lane.cells[-1], dy=1)))
    body.press(inputs.Keys(forward=True))
    await probe.clock.sleep(STRIDE_TICKS)
    body.rest()
    await _expect_accepted(probe)
    walked = math.dist(start, probe.mirror.moved.position)
    expect(walked >= LEAST_STRIDE_BLOCKS, "It did not get off the spot.")
    return f"Walked {walked:.1f} blocks, uncorrected."


@check("jump")
async def _jump(probe: Probe) -> str:
    await probe.lane()
    probe.tap.forget()
    await probe.call("jump")
    await _expect_accepted(probe)
    return "Rose and landed, uncorrected."


@check("move_to")
async def _move_to(probe: Probe) -> str:
    end = (await probe.lane()).cells[-1]
    probe.tap.forget()
    await probe.call("move_to", position=end)
    await _expect_accepted(probe)
    await _expect_at(probe, end)
    return f"Stands at {list(end)}, uncorrected."


@check("navigate_to")
async def _navigate_to(probe: Probe) -> str:
    end = (await probe.lane(TRIP_BLOCKS)).cells[0]
    await _expect_at(probe, end)
    return f"Stands at {list(end)}."


@check("explore", seconds=150)
async def _explore(probe: Probe) -> str:
    start = probe.mirror.moved.position
    await probe.call("explore")
    await probe.clock.sleep(SETTLE_TICKS)
    way = math.dist(start, probe.mirror.moved.position)
    expect(way >= TRIP_BLOCKS, f"It got only {way:.0f} blocks away.")
    return f"Stands {way:.0f} blocks further on."


async def _walk_and_be_seen(probe: Probe) -> None:
    item = await probe.soil()
    lane = await probe.lane()
    await probe.call("move_to", position=lane.cells[-1])
    await probe.clock.sleep(SETTLE_TICKS)
    probe.body.look_at(floor_of(lane.cells[-2]))
    start, _ = await probe.throw(item)
    gap = math.dist(start[::2], floor_of(lane.cells[-1])[::2])
    expect(gap <= ARRIVAL_BLOCKS, f"The server has it {gap:.1f} blocks from where it walked to.")


@check("Move")
async def _move(probe: Probe) -> str:
    require_network(probe)
    await _walk_and_be_seen(probe)
    return "A thrown item starts from where it walked to."


@check("ConfirmTeleport")
async def _confirm_teleport(probe: Probe) -> str:
    require_network(probe)
    await _walk_and_be_seen(probe)
    return "The server takes its moves, which it does only after a confirmed spawn."


async def _throw_both_ways(probe: Probe, look_at: Callable[[Cell], Awaitable[object]]) -> str:
    """One way might be the way that the server had it facing anyhow."""
    item = await probe.soil()
    lane = await probe.lane()
    first, last = lane.cells[0], lane.cells[-1]
    for stand, target, way in ((first, last, lane.heading), (last, first, lane.heading.opposite)):
        await probe.call("navigate_to", position=stand)
        await probe.clock.sleep(SETTLE_TICKS)
        await look_at(target)
        start, end = await probe.throw(item)
        along = sum((b - a) * n for a, b, n in zip(start, end, way.normal, strict=True))
        expect(along >= LEAST_THROW_BLOCKS, f"It looked {way.name.lower()}, but threw elsewhere.")
    return "A thrown item flew where it looked, one way and then the other."


@check("Look")
async def _look(probe: Probe) -> str:
    async def look_at(cell: Cell) -> None:
        probe.body.look_at(centre_of(cell))

    return await _throw_both_ways(probe, look_at)


@check("look_at")
async def _look_at(probe: Probe) -> str:
    return await _throw_both_ways(probe, lambda cell: probe.call("look_at", position=cell))


@check("set_sneak", WITH_ERRANDS_SECONDS)
async def _set_sneak(probe: Probe) -> str:
    """A server lets a sneaking player's click pass a table by, if the hand is not empty."""
    body = probe.body
    await probe.need("stick")
    table = await probe.set_down("crafting_table")
    await slots.hold(body, "stick")
    try:
        await probe.call("set_sneak", sneak=True)
        await probe.clock.sleep(SETTLE_TICKS)
        hit = hands.aim(body, table)
        expect(hit, "The table is out of sight.")
        assert hit is not None
        body.look_at(hit.point)
        body.send(inputs.UseOnBlock(table, hit.face, (0.5, 0.5, 0.5), body.next_sequence()))
        opened = await probe.clock.until(lambda: probe.inventory.window, 2 * SETTLE_TICKS)
        expect(not opened, "A table opened to its click, so the server does not see it sneak.")
        await probe.call("set_sneak", sneak=False)
    finally:
        body.sneaking = False
    await hands.open_window(body, table)
    return "A table stayed shut while it sneaked, and opened once it stood up."
