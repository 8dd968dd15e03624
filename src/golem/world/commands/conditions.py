"""execute: its tests, and where the command after it stands."""

import math
from collections.abc import Callable

import numpy as np

from golem.game.blocks import block_of
from golem.game.geometry import MAX_Y, MIN_Y, Cell, Vec, box_between, cell_of
from golem.game.terrain import AIR
from golem.game.traits import COLLIDES, EMPTY, LAVA, WATER, has_trait
from golem.protocol.commands import Command, execution
from golem.protocol.commands.execution import Check, Execute, Over
from golem.world.blocks.stations import is_station
from golem.world.columns import column_of
from golem.world.commands import targets
from golem.world.commands.blocks import require_loaded
from golem.world.commands.failures import CommandFailed, NothingChanged
from golem.world.level import Level
from golem.world.player import Player

MAX_COMPARED_BLOCKS = 32_768

_SURFACES = {
    "world_surface": None,
    "ocean_floor": COLLIDES,
    "motion_blocking": COLLIDES | WATER | LAVA,
    "motion_blocking_no_leaves": COLLIDES | WATER | LAVA,
}
"""The traits that each heightmap stops at. None: anything but air."""


def run_steps(level: Level, command: Execute, run: Callable[[Level, Command], str]) -> str:
    """As in vanilla, a test that fails before the end gives no answer at all."""
    before = targets.MOVED_ORIGIN.set(targets.origin(level))
    try:
        for step in command.steps if command.then else command.steps[:-1]:
            origin = targets.origin(level)
            if isinstance(step, Over):
                targets.MOVED_ORIGIN.set(_on_top(level, origin, step.heightmap))
            elif not isinstance(step, Check):
                targets.MOVED_ORIGIN.set(step.point(origin))
            elif _outcome(level, step.test)[0] != step.wanted:
                return ""
        if command.then:
            return run(level, command.then)
        last = command.steps[-1]
        assert isinstance(last, Check)
        return _verdict(level, last)
    finally:
        targets.MOVED_ORIGIN.reset(before)


def _verdict(level: Level, check: Check) -> str:
    holds, count = _outcome(level, check.test)
    counted = f". Count: {count}" if holds and count is not None else ""
    if holds != check.wanted:
        raise NothingChanged(f"Test failed{counted}")
    return f"Test passed{counted}"


def _outcome(level: Level, test: execution.Test) -> tuple[bool, int | None]:
    """Whether it holds, and how many things matched if it is a test that counts."""
    origin = targets.origin(level)
    match test:
        case execution.IsBlock(position, states):
            cell = position.cell(origin)
            require_loaded(level, (cell, cell))
            return level.terrain.get(cell) in states, None
        case execution.IsLoaded(position):
            return level.terrain.is_active(column_of(position.cell(origin))), None
        case execution.AreAlike():
            return _compare(level, test, origin)
        case execution.Exists(selector):
            count = len(targets.matching(level, selector))
        case execution.HasItems(holders):
            found = targets.entities(level, holders)
            count = sum(_carried(one, test) for one in found if isinstance(one, Player))
        case execution.StoresItems(position, items):
            count = _stored(level, position.cell(origin), items)
    return count > 0, count


def _stored(level: Level, cell: Cell, items: frozenset[str] | None) -> int:
    require_loaded(level, (cell, cell))
    if not is_station(block_of(level.terrain.get(cell))):
        raise CommandFailed(f"Source position {', '.join(map(str, cell))} is not a container")
    slots = container.slots if (container := level.containers.get(cell)) else ()
    return sum(s.count for s in slots if s and (items is None or s.item in items))


def _carried(player: Player, test: execution.HasItems) -> int:
    inventory = player.inventory
    slots = {
        "container.*": inventory.hotbar + inventory.storage,
        "hotbar.*": inventory.hotbar,
        "inventory.*": inventory.storage,
        "armor.*": inventory.armour,
        "weapon.*": [inventory.held, *inventory.offhand],
        "weapon.offhand": inventory.offhand,
    }[test.slots]
    return sum(s.count for s in slots if s and (test.items is None or s.item in test.items))


def _compare(level: Level, test: execution.AreAlike, origin: Vec) -> tuple[bool, int]:
    low, high = box_between(test.first.cell(origin), test.second.cell(origin))
    volume = math.prod(end - start + 1 for start, end in zip(low, high, strict=True))
    if volume > MAX_COMPARED_BLOCKS:
        raise CommandFailed(
            f"Too many blocks in the specified area (maximum {MAX_COMPARED_BLOCKS}, "
            f"but specified {volume})"
        )
    corner = test.other.cell(origin)

    def moved(cell: Cell) -> Cell:
        x, y, z = (at - start + to for at, start, to in zip(cell, low, corner, strict=True))
        return x, y, z

    require_loaded(level, (low, high))
    require_loaded(level, (corner, moved(high)))
    these = level.terrain.patch(low, high).states
    those = level.terrain.patch(corner, moved(high)).states
    compared = these != AIR if test.ignores_air else np.ones(these.shape, bool)
    filled = [
        cell
        for cell in level.containers
        if all(start <= at <= end for start, at, end in zip(low, cell, high, strict=True))
    ]
    alike = np.array_equal(these[compared], those[compared]) and all(
        _contents(level, cell) == _contents(level, moved(cell)) for cell in filled
    )
    return alike, int(compared.sum())


def _contents(level: Level, cell: Cell) -> object:
    container = level.containers.get(cell)
    return container.slots if container and any(container.slots) else None


def _on_top(level: Level, origin: Vec, heightmap: str) -> Vec:
    x, _, z = cell_of(origin)
    require_loaded(level, ((x, MIN_Y, z), (x, MAX_Y, z)))
    traits = _SURFACES[heightmap]
    for y in range(MAX_Y, MIN_Y - 1, -1):
        state = level.terrain.get((x, y, z))
        stops = has_trait(state, traits) if traits else not has_trait(state, EMPTY)
        if stops and not (heightmap.endswith("no_leaves") and "leaves" in block_of(state).tags):
            return origin[0], y + 1.0, origin[2]
    return origin[0], float(MIN_Y), origin[2]
