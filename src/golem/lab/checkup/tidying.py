"""Leaving the world much as it was."""

import contextlib

from golem.body.permissions import SCAFFOLDING
from golem.core.outcome import Failure
from golem.game.blocks import block_of
from golem.game.geometry import Cell, shifted
from golem.game.traits import FULL_CUBE, REPLACEABLE, has_trait
from golem.lab.checkup.probe import Probe
from golem.skills.prospecting import surface_cell

MAX_REPAIRS = 64


def placed(probe: Probe) -> list[Cell]:
    """Its blocks where there were none, top first."""
    body = probe.body
    cells = [
        cell
        for cell, before in probe.tap.touched.items()
        if has_trait(before, REPLACEABLE)
        and not has_trait(state := body.terrain.get(cell), REPLACEABLE)
        and body.permissions.is_own(cell, state)
    ]
    return sorted(cells, key=lambda cell: -cell[1])


def _was_ground(probe: Probe, cell: Cell) -> bool:
    state = probe.tap.touched.get(cell, probe.body.terrain.get(cell))
    return has_trait(state, FULL_CUBE) and not block_of(state).tags & {"leaves", "logs"}


def holes(probe: Probe) -> list[Cell]:
    """Where it broke the surface, and someone could fall in."""
    terrain = probe.body.terrain
    return [
        cell
        for cell in probe.tap.touched
        if _was_ground(probe, cell)
        and not _was_ground(probe, shifted(cell, dy=1))
        and (top := surface_cell(terrain, cell[0], cell[2]))
        and top[1] <= cell[1]
    ]


async def take_back(probe: Probe) -> None:
    for cell in placed(probe)[:MAX_REPAIRS]:
        if cell not in probe.tried_to_take and cell in placed(probe):
            probe.tried_to_take.add(cell)
            with contextlib.suppress(Failure):
                await probe.call("dig_block", position=cell)


async def cover_holes(probe: Probe) -> None:
    """From above, so that it does not wall itself in."""
    tried: set[Cell] = set()
    while (left := set(holes(probe)) - tried) and len(tried) < MAX_REPAIRS:
        cell = min(sorted(left), key=probe.body.distance_to)
        tried.add(cell)
        with contextlib.suppress(Failure):
            await probe.call("navigate_to", position=_rim_of(probe, cell))
            filling = probe.carried_soil() or next(filter(probe.inventory.count, SCAFFOLDING), None)
            if filling is None:
                return
            await probe.call("place_block", item=filling, position=cell)


def _rim_of(probe: Probe, hole: Cell) -> Cell:
    x, y, z = hole
    around = (surface_cell(probe.body.terrain, x + dx, z + dz) for dx, dz in _AROUND)
    return min(filter(None, around), key=lambda top: abs(top[1] - y - 1), default=hole)


_AROUND = [(dx, dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1) if dx or dz]


def leftovers(probe: Probe) -> list[str]:
    blocks = [f"{probe.body.block_at(cell).name} at {list(cell)}" for cell in placed(probe)]
    return [*blocks, *(f"a hole at {list(cell)}" for cell in holes(probe))]
