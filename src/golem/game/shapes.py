"""Collision shapes.

For compiled loops, a state's boxes are `SHAPE_BOXES[SHAPE_STARTS[s] : SHAPE_STARTS[s + 1]]`,
where `s = SHAPE_OF[state]`. Fences, walls and shut gates reach half a block above their cell.
"""

from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from golem.game.data import facts
from golem.game.geometry import Bounds
from golem.game.state_tables import state_table

NO_SHAPE = 0
CUBE_SHAPE = 1

SHAPE_OF: NDArray[np.uint16] = state_table(
    (block.shape for block in facts().blocks), np.uint16, unknown=CUBE_SHAPE
)
SHAPE_STARTS: NDArray[np.int32] = np.cumsum([0, *map(len, facts().shapes)], dtype=np.int32)
SHAPE_BOXES: NDArray[np.float64] = np.array(facts().boxes)[list(chain(*facts().shapes))]


@cache
def boxes_of(state: int) -> tuple[Bounds, ...]:
    return tuple(facts().boxes[box] for box in facts().shapes[SHAPE_OF.item(state)])
