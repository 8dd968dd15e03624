"""Sky light and block light for the millions of cells in view, which `game.light` is not made for.

The rules are the game's, but for one: a slab or a stair takes light in and passes none on.
"""

import numpy as np
from numpy.typing import NDArray

from golem.core.jit import jit_inner
from golem.game.light import MAX_LIGHT, Levels
from golem.game.terrain import States
from golem.game.traits import LIGHT_EMITTED, LIGHT_FILTERED, states_named

SHADING = states_named("#slabs #stairs farmland dirt_path")
Queue = NDArray[np.uint32]
"""Each entry is a cell's index times 16, plus its light."""


def light_of(states: States, has_sky: bool) -> tuple[Levels, Levels]:
    """The box must reach above the highest block."""
    sky, glow = np.zeros(states.shape, np.uint8), np.zeros(states.shape, np.uint8)
    queue = np.empty(2 * states.size, np.uint32)  # only the pages that are used cost anything
    cells, (_, depth, width) = states.ravel(), states.shape
    steps = 1, -1, width, -width, width * depth, -width * depth
    if has_sky:
        floors = np.full((depth, width), len(states), np.int64)
        _pour(states, LIGHT_FILTERED, SHADING, sky, floors)
        _spread(cells, steps, LIGHT_FILTERED, SHADING, sky.ravel(), queue, _rims(floors, queue))
    count = _kindle(cells, LIGHT_EMITTED, glow.ravel(), queue)
    _spread(cells, steps, LIGHT_FILTERED, SHADING, glow.ravel(), queue, count)
    return sky, glow


@jit_inner
def _pour(
    states: States,
    filtered: Levels,
    shading: NDArray[np.bool_],
    sky: Levels,
    floors: NDArray[np.int64],
) -> None:
    """Lights the shafts under the open sky, and notes how far down each goes."""
    for y in range(len(states) - 1, -1, -1):
        lit = 0
        for z in range(states.shape[1]):
            for x in range(states.shape[2]):
                if floors[z, x] == y + 1 and not filtered[states[y, z, x]]:
                    sky[y, z, x] = MAX_LIGHT
                    floors[z, x] = y + shading[states[y, z, x]]
                    lit += 1
        if not lit:
            return


@jit_inner
def _rims(floors: NDArray[np.int64], queue: Queue) -> int:
    """Queues the cells of each shaft that have shade beside or beneath them."""
    (depth, width), count = floors.shape, 0
    for z in range(1, depth - 1):
        for x in range(1, width - 1):
            beside = max(floors[z - 1, x], floors[z + 1, x], floors[z, x - 1], floors[z, x + 1])
            for y in range(floors[z, x], max(beside, floors[z, x] + 1)):
                queue[count] = ((y * depth + z) * width + x) * 16 + MAX_LIGHT
                count += 1
    return count


@jit_inner
def _kindle(cells: States, emitted: Levels, glow: Levels, queue: Queue) -> int:
    count = 0
    for index in range(len(cells)):
        level = emitted[cells[index]]
        if level:
            glow[index] = level
            queue[count] = index * 16 + level
            count += 1
    return count


@jit_inner
def _spread(
    cells: States,
    steps: tuple[int, ...],
    filtered: Levels,
    shading: NDArray[np.bool_],
    light: Levels,
    queue: Queue,
    count: int,
) -> None:
    """Brightest first, so that no cell is lit twice.

    A step off one side of the box comes in at the other, in the margin that is never drawn.
    """
    for level in range(MAX_LIGHT, 1, -1):
        for place in range(count):
            if queue[place] & 15 != level:
                continue
            for step in steps:
                index = (queue[place] >> 4) + step
                if not 0 <= index < len(cells):
                    continue
                left = level - max(filtered[cells[index]], 1)
                if left > light[index]:
                    light[index] = left
                    queue[count] = index * 16 + left
                    count += not shading[cells[index]]
