"""The moves that lead on from a cell, and their prices in ticks. Compiled.

A place is an index into a flat patch of terrain, whose rim of UNKNOWN spares all bounds checks.
Heights are relative to the bottom of a cell.
"""

from math import floor, inf, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.core.clock import TICKS_PER_SECOND
from golem.core.jit import jit_inner
from golem.game.geometry import PLAYER_HEIGHT
from golem.game.terrain import States
from golem.nav.cells import (
    CLIMB,
    DOOR,
    FLOOR,
    FOLDS_DOWN,
    FOLDS_UP,
    FRAGILE,
    HOT,
    LOOSE,
    OPEN,
    SLOW,
    SPILLS,
    WET,
    Cells,
)

WALK, BRIDGE, PILLAR, VERTICAL, LEAP = range(5)
"""WALK covers steps, jumps, drops and swimming; VERTICAL is climbing, diving and digging down."""

SPRINT_TICKS = TICKS_PER_SECOND / 5.612
SWIM_TICKS = TICKS_PER_SECOND / 2.2
SNEAK_TICKS = TICKS_PER_SECOND / 1.3
CLIMB_UP_TICKS = TICKS_PER_SECOND / 2.35
CLIMB_DOWN_TICKS = TICKS_PER_SECOND / 3.0
SINK_TICKS = TICKS_PER_SECOND / 0.5
JUMP_TICKS = 5.163
FALL_TICKS_PER_ROOT_BLOCK = 5.5
PLACE_TICKS = 20.0
DOOR_TICKS = 10.0
BESIDE_FIRE_TICKS = 30.0
TRAMPLING_TICKS = 500.0
SLIDE_TICKS = 100.0
UNSTEADY_DIG_FACTOR = 5.0
UNDERWATER_DIG_FACTOR = 5.0

STEP_HEIGHT = 0.6
JUMP_HEIGHT = 1.2
LOW_BLOCK_HEIGHT = 0.8
SAFE_DROP = 3.0
MAX_DIVE = 96
WIDEST_GAP = 3
NO_FOOTING = 9.0
SLACK = 0.001

MOVE = np.dtype([("place", "i4"), ("ticks", "f4"), ("height", "f4"), ("kind", "i4")])
MAX_MOVES = 40
Moves = NDArray[Any]


class Ground(NamedTuple):
    states: States
    cells: Cells
    row: int
    layer: int


class Stance(NamedTuple):
    """`firm`: on a floor, perhaps one that the path itself will have placed."""

    place: int
    height: float
    firm: bool
    can_place: bool
    can_leap: bool


@jit_inner
def has(ground: Ground, place: int, flags: int) -> bool:
    return bool(ground.cells[ground.states[place]].flags & flags)


@jit_inner
def floor_height(ground: Ground, place: int) -> float:
    """Where feet in this cell would rest: on a low block in it, or on the block below."""
    here = ground.cells[ground.states[place]]
    if here.flags & FLOOR and here.top <= LOW_BLOCK_HEIGHT:
        return float(here.top)
    below = ground.cells[ground.states[place - ground.layer]]
    if below.flags & FLOOR and below.top > LOW_BLOCK_HEIGHT:
        return float(below.top) - 1
    return NO_FOOTING


@jit_inner
def footing(ground: Ground, place: int) -> float:
    """Like `floor_height`, but water and ladders hold a body too."""
    height = floor_height(ground, place)
    return 0.0 if height == NO_FOOTING and has(ground, place, WET | CLIMB) else height


@jit_inner
def beside(ground: Ground, place: int, flags: int) -> bool:
    return (
        has(ground, place + 1, flags)
        or has(ground, place - 1, flags)
        or has(ground, place + ground.row, flags)
        or has(ground, place - ground.row, flags)
    )


@jit_inner
def _sliding_ticks(ground: Ground, place: int) -> float:
    """Digging away the loose blocks from here up, one by one as they come down."""
    ticks = 0.0
    while has(ground, place, LOOSE):
        if beside(ground, place, SPILLS) or has(ground, place + ground.layer, SPILLS):
            return inf
        ticks += ground.cells[ground.states[place]].dig_ticks + SLIDE_TICKS
        place += ground.layer
    return ticks


@jit_inner
def clearing_ticks(ground: Ground, place: int, low: float, high: float) -> float:
    """The digging that frees a column from `low` to `high`, if that lets no fluid in."""
    ticks, last = 0.0, floor(high - SLACK)
    for dy in range(floor(low + SLACK), last + 1):
        at = place + dy * ground.layer
        cell = ground.cells[ground.states[at]]
        if dy + cell.top > low + SLACK and dy + cell.bottom < high - SLACK:
            ticks += cell.dig_ticks
            if dy == last:
                ticks += _sliding_ticks(ground, at + ground.layer)
            if ticks == inf or beside(ground, at, SPILLS) or has(ground, at + ground.layer, SPILLS):
                return inf
    return ticks


@jit_inner
def _headroom_ticks(ground: Ground, place: int, low: float, high: float) -> float:
    """Like `clearing_ticks` for the column that it stands in, where nothing may come down."""
    ticks = clearing_ticks(ground, place, low, high)
    above = place + (floor(high - SLACK) + 1) * ground.layer
    return inf if ticks and has(ground, above, LOOSE) else ticks


@jit_inner
def _crossing_ticks(ground: Ground, place: int, level: float, walls: int) -> float:
    """Getting past thin panels on these sides of a column, with feet at `level`."""
    ticks = 0.0
    feet = floor(level + 0.2)
    for dy in range(feet, floor(level + PLAYER_HEIGHT - SLACK) + 1):
        cell = ground.cells[ground.states[place + dy * ground.layer]]
        if cell.walls & walls:
            if not cell.flags & (DOOR | (FOLDS_DOWN if dy == feet else FOLDS_UP)):
                return inf
            ticks = DOOR_TICKS
    return ticks


@jit_inner
def _is_free(ground: Ground, place: int, low: float, high: float) -> bool:
    return clearing_ticks(ground, place, low, high) + _crossing_ticks(ground, place, low, 15) == 0


@jit_inner
def _offer(out: Moves, count: int, place: int, ticks: float, height: float, kind: int) -> int:
    if ticks == inf:
        return count
    move = out[count]
    move.place, move.ticks, move.height, move.kind = place, ticks, height, kind
    return count + 1


@jit_inner
def _stride_ticks(ground: Ground, start: Stance, end: int, rise: float, length: float) -> float:
    """Moving alone, with nothing in the way."""
    ticks = SPRINT_TICKS * length
    if has(ground, start.place, WET) or has(ground, end, WET):
        ticks = SWIM_TICKS * length
    elif has(ground, end - ground.layer, SLOW):
        ticks *= 2.5
    if abs(rise) > STEP_HEIGHT and has(ground, end - ground.layer, FRAGILE):
        ticks += TRAMPLING_TICKS
    if rise > STEP_HEIGHT:
        return ticks + JUMP_TICKS
    return ticks + FALL_TICKS_PER_ROOT_BLOCK * sqrt(-rise) if rise < -STEP_HEIGHT else ticks


@jit_inner
def _entry_ticks(ground: Ground, start: Stance, offset: int, level: float) -> float:
    """Digging and opening the way into the next column, to stand at `level` there."""
    high = max(start.height, level)
    ticks = clearing_ticks(ground, start.place + offset, level, high + PLAYER_HEIGHT)
    if level > start.height:
        head = start.height + PLAYER_HEIGHT
        ticks += _headroom_ticks(ground, start.place, head, level + PLAYER_HEIGHT)
    if has(ground, start.place + ground.layer, WET):  # it treads water, even over a floor
        ticks *= UNSTEADY_DIG_FACTOR * UNDERWATER_DIG_FACTOR
    elif not start.firm:
        ticks *= UNSTEADY_DIG_FACTOR
    side = 0 if offset > 1 else 1 if offset == -1 else 2 if offset < -1 else 3
    ticks += _crossing_ticks(ground, start.place, high, 1 << side)
    return ticks + _crossing_ticks(ground, start.place + offset, high, 1 << (side ^ 2))


@jit_inner
def _step_height(ground: Ground, start: Stance, offset: int, dy: int) -> float:
    """The footing in a neighbouring cell, if one step or jump gets there."""
    end = start.place + offset + dy * ground.layer
    height = floor_height(ground, end)
    if height == NO_FOOTING and has(ground, end, WET | CLIMB):
        level_only = not start.firm or (dy > 0 and has(ground, end, WET))
        height = NO_FOOTING if dy and level_only else 0.0
    return height if dy + height - start.height <= JUMP_HEIGHT else NO_FOOTING


@jit_inner
def _drop(ground: Ground, start: Stance, offset: int, out: Moves, count: int) -> int:
    """Off an edge, further than one step down."""
    edge = start.place + offset
    for depth in range(2, MAX_DIVE):
        end = edge - depth * ground.layer
        if not _is_free(ground, end + ground.layer, 0.0, 1.0):
            return count
        height = footing(ground, end)
        if height != NO_FOOTING:
            rise = height - depth - start.height
            hurts = rise < -SAFE_DROP - SLACK and not has(ground, end, WET)
            if hurts or clearing_ticks(ground, end, height, 1.0) > 0:
                return count
            ticks = _entry_ticks(ground, start, offset, min(start.height, 0.0))
            ticks += _stride_ticks(ground, start, end, rise, 1.0)
            return _offer(out, count, end, ticks, height, WALK)
    return count


@jit_inner
def _leap(ground: Ground, start: Stance, offset: int, out: Moves, count: int) -> int:
    """Over a gap to the same level, but never over fire."""
    for length in range(WIDEST_GAP + 2):
        place = start.place + length * offset
        below = place - ground.layer
        if not _is_free(ground, place, 0.0, 1.3 + PLAYER_HEIGHT) or has(ground, below, HOT | SLOW):
            return count
        if length > 1 and floor_height(ground, place) == 0:
            return _offer(out, count, place, SPRINT_TICKS * length + 2 * JUMP_TICKS, 0.0, LEAP)
    return count


@jit_inner
def _stepping_stone(ground: Ground, start: Stance, offset: int, out: Moves, count: int) -> int:
    """Out of the water onto a block set into it, against a bank too high to climb."""
    stone, end = start.place + offset, start.place + offset + ground.layer
    on_the_surface = has(ground, stone, WET) and not has(ground, end, WET)
    if on_the_surface and has(ground, stone, OPEN) and has(ground, stone + offset, FLOOR):
        ticks = _entry_ticks(ground, start, offset, 1.0) + SWIM_TICKS + JUMP_TICKS + PLACE_TICKS
        return _offer(out, count, end, ticks, 0.0, BRIDGE)
    return count


@jit_inner
def _straight(ground: Ground, start: Stance, offset: int, out: Moves, count: int) -> int:
    ahead = start.place + offset
    for dy in (0, 1, -1):
        height = _step_height(ground, start, offset, dy)
        if height != NO_FOOTING:
            end = ahead + dy * ground.layer
            ticks = _entry_ticks(ground, start, offset, dy + height)
            ticks += _stride_ticks(ground, start, end, dy + height - start.height, 1.0)
            count = _offer(out, count, end, ticks, height, WALK)
    if start.can_place and has(ground, start.place, WET):
        count = _stepping_stone(ground, start, offset, out, count)
    if footing(ground, ahead) != NO_FOOTING:
        return count
    below = ahead - ground.layer
    if start.can_place and start.firm and abs(start.height) < 0.13 and has(ground, below, OPEN):
        ticks = _entry_ticks(ground, start, offset, 0.0) + SNEAK_TICKS + PLACE_TICKS
        count = _offer(out, count, ahead, ticks, 0.0, BRIDGE)
    if footing(ground, below) == NO_FOOTING:
        count = _drop(ground, start, offset, out, count)
    if start.can_leap and start.firm and start.height == 0:
        count = _leap(ground, start, offset, out, count)
    return count


@jit_inner
def _corner_allows(ground: Ground, corner: int, level: float, dy: int) -> bool:
    """A diagonal brushes this column. A jump may land on it, so then it needs a floor."""
    if has(ground, corner - ground.layer, HOT):
        return False
    if (
        dy > 0
        and min(footing(ground, corner), footing(ground, corner + ground.layer)) == NO_FOOTING
    ):
        return False
    return _is_free(ground, corner, level, level + PLAYER_HEIGHT)


@jit_inner
def _diagonal(ground: Ground, start: Stance, dx: int, dz: int, out: Moves, count: int) -> int:
    place = start.place
    for dy in (0, 1, -1):
        height = _step_height(ground, start, dx + dz, dy)
        high = max(start.height, dy + height)
        if (
            height != NO_FOOTING
            and (start.firm or (dy == 0 and has(ground, place, WET)))
            and _is_free(ground, place + dx + dz, dy + height, high + PLAYER_HEIGHT)
            and _corner_allows(ground, place + dx, high, dy)
            and _corner_allows(ground, place + dz, high, dy)
            and _is_free(ground, place, high, high + PLAYER_HEIGHT)
        ):
            end = place + dx + dz + dy * ground.layer
            ticks = _stride_ticks(ground, start, end, dy + height - start.height, sqrt(2))
            return _offer(out, count, end, ticks, height, WALK)
    return count


@jit_inner
def _up(ground: Ground, start: Stance, out: Moves, count: int) -> int:
    place, above = start.place, start.place + ground.layer
    ticks = _headroom_ticks(ground, place, start.height + PLAYER_HEIGHT, 1 + PLAYER_HEIGHT)
    if has(ground, place, WET | CLIMB):
        if has(ground, above, WET | CLIMB):
            ticks *= UNDERWATER_DIG_FACTOR if has(ground, above, WET) else 1.0
            ticks = ticks * UNSTEADY_DIG_FACTOR + CLIMB_UP_TICKS
            count = _offer(out, count, above, ticks, 0.0, VERTICAL)
    elif start.can_place and start.firm and -0.13 < start.height <= 0:
        dug_out = ground.cells[ground.states[place]].top > LOW_BLOCK_HEIGHT
        if dug_out or has(ground, place, OPEN):
            count = _offer(out, count, above, ticks + JUMP_TICKS + PLACE_TICKS, 0.0, PILLAR)
    return count


@jit_inner
def _down(ground: Ground, start: Stance, out: Moves, count: int) -> int:
    below = start.place - ground.layer
    height = footing(ground, below)
    cell = ground.cells[ground.states[below]]
    if height == NO_FOOTING or start.height > 0:
        return count
    if cell.top <= height:
        ticks = SINK_TICKS if cell.flags & WET else CLIMB_DOWN_TICKS
    elif beside(ground, below, SPILLS) or has(ground, start.place, SPILLS):
        ticks = inf
    else:
        ticks = cell.dig_ticks + FALL_TICKS_PER_ROOT_BLOCK
    return _offer(out, count, below, ticks, height, VERTICAL)


@jit_inner
def expand(ground: Ground, start: Stance, out: Moves) -> int:
    """Fill `out` with every move from a stance, and count them."""
    row, count = ground.row, 0
    for offset in (row, -1, -row, 1):
        count = _straight(ground, start, offset, out, count)
    for dx, dz in ((1, row), (-1, row), (-1, -row), (1, -row)):
        count = _diagonal(ground, start, dx, dz, out, count)
    count = _up(ground, start, out, count)
    count = _down(ground, start, out, count)
    if beside(ground, start.place, HOT) or beside(ground, start.place - ground.layer, HOT):
        for move in range(count):
            out[move].ticks += BESIDE_FIRE_TICKS
    return count
