"""Sky light and block light, worked out from the blocks when someone asks.

Nothing is stored, so nothing has to be kept up to date. Sky light is that of a clear noon: take
`daylight.sky_darkening` off it. Unloaded terrain is dark and lets nothing through.
"""

import threading

import numpy as np
from numpy.typing import NDArray

from golem.core.jit import jit_inner
from golem.game.blocks import BLOCKS
from golem.game.data import facts
from golem.game.geometry import MAX_Y, MIN_Y, WORLD_HEIGHT, Bounds, Cell, Face, shifted
from golem.game.shapes import SHAPE_OF
from golem.game.terrain import AIR, COLUMN_SHAPE, UNKNOWN, States, Terrain
from golem.game.traits import LIGHT_EMITTED, LIGHT_FILTERED

Levels = NDArray[np.uint8]
Around = tuple[States, ...]
"""Three by three columns, row by row from the north-west."""

MAX_LIGHT = 15
REACH = MAX_LIGHT - 1

_SPAN = 2 * REACH + 3
_SEARCHED_CELLS = 4089  # those within REACH steps
_STEPS = tuple(face.normal for face in Face)
_TOP_AND_BOTTOM = 1 << Face.DOWN | 1 << Face.UP
_SHADING_TAGS = frozenset({"slabs", "stairs"})
_SHADING_BLOCKS = ("farmland", "dirt_path", "snow", "daylight_detector", "enchanting_table")
_UNLOADED = np.full(COLUMN_SHAPE, UNKNOWN, np.uint16)


def _covered_faces(boxes: list[Bounds]) -> int:
    """A bit for each Face that these boxes, which do not overlap, cover whole."""
    covered = 0
    for face in Face:
        axis, u, v = ((1, 0, 2), (2, 0, 1), (0, 1, 2))[face // 2]
        touching = [b for b in boxes if (b[axis + 3] >= 1 if face % 2 else b[axis] <= 0)]
        covered |= (sum((b[u + 3] - b[u]) * (b[v + 3] - b[v]) for b in touching) >= 1) << face
    return covered


def _shut_faces() -> Levels:
    """Slabs, stairs and the like dim nothing, but no light passes their whole faces."""
    shut = np.zeros(UNKNOWN + 1, np.uint8)
    for block in BLOCKS.values():
        if block.tags & _SHADING_TAGS or block.name in _SHADING_BLOCKS:
            shut[block.states.start : block.states.stop] = 1
    shading = np.flatnonzero(shut)
    by_shape = np.zeros(len(facts().shapes), np.uint8)
    for shape in np.unique(SHAPE_OF[shading]):
        by_shape[shape] = _covered_faces([facts().boxes[box] for box in facts().shapes[shape]])
    shut[shading] = by_shape[SHAPE_OF[shading]]
    return shut


_SHUT = _shut_faces()
_SHADES = (LIGHT_FILTERED > 0) | (_SHUT & _TOP_AND_BOTTOM > 0)
"""What ends a shaft of full sky light."""
_SKYLIT = (LIGHT_FILTERED == 0) & (_SHUT & 1 << Face.UP.value == 0)
"""What such a shaft lights fully. A bottom slab is both."""
_EMITTED, _DIMMING, _FACES, _SHADE, _OPEN = range(5)
_OPTICS: Levels = np.stack([LIGHT_EMITTED, np.maximum(LIGHT_FILTERED, 1), _SHUT, _SHADES, _SKYLIT])


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.losses = np.empty((_SPAN, _SPAN, _SPAN), np.uint8)
        self.queues = np.zeros((MAX_LIGHT, _SEARCHED_CELLS, 3), np.int8)
        self.lengths = np.empty(MAX_LIGHT, np.int64)


_scratch = _Scratch()


def light_at(terrain: Terrain, cell: Cell) -> tuple[int, int]:
    """The sky light and the block light of one cell."""
    x, y, z = cell
    around = []
    for cz in range((z >> 4) - 1, (z >> 4) + 2):
        for cx in range((x >> 4) - 1, (x >> 4) + 2):
            column = terrain.columns.get((cx, cz))
            view = (column.states if column else _UNLOADED).view()
            view.setflags(write=False)  # to the compiler, a writable array is another type
            around.append(view)
    place = (x & 15) + 16, y - MIN_Y, (z & 15) + 16
    return _light(tuple(around), _OPTICS, place, _scratch.losses, _scratch.queues, _scratch.lengths)


def sees_sky(terrain: Terrain, cell: Cell) -> bool:
    """Whether the cell has full sky light. Much quicker than `light_at`."""
    x, y, z = cell
    column = terrain.columns.get((x >> 4, z >> 4))
    if column is None:
        return False
    shaft = column.states[max(y - MIN_Y, 0) :, z & 15, x & 15]
    return not len(shaft) or (_SKYLIT.item(shaft[0]) and not _SHADES.take(shaft[1:]).any())


def light_in(terrain: Terrain, low: Cell, high: Cell) -> tuple[Levels, Levels]:
    """The sky light and the block light of a box, both corners included, indexed [y, z, x]."""
    start, end = shifted(low, -REACH, -REACH, -REACH), shifted(high, REACH, REACH, REACH)
    tall = terrain.patch(start, (end[0], max(end[1], MAX_Y) + 1, end[2])).states
    height = end[1] - start[1] + 1
    states, overhead = tall[:height], tall[height:]
    overhead = overhead[overhead.any(axis=(1, 2))]
    roofs = np.concatenate([_SHADES[states[1:]], _SHADES[overhead].any(axis=0, keepdims=True)])
    shaded = np.logical_or.accumulate(roofs[::-1])[::-1] | ~_SKYLIT[states]
    light = np.stack([np.where(shaded, 0, MAX_LIGHT), LIGHT_EMITTED[states]]).astype(np.int8)
    _flood(light, states)
    sky, block = light[:, REACH:-REACH, REACH:-REACH, REACH:-REACH].astype(np.uint8)
    return sky, block


def _flood(light: NDArray[np.int8], states: States) -> None:
    shut, dimming, passages = _SHUT[states], _OPTICS[_DIMMING][states].astype(np.int8), []
    for face in Face:
        into = tuple(slice(max(-d, 0), -1 if d > 0 else None) for d in _by_axis(face))
        out_of = tuple(slice(max(d, 0), -1 if d < 0 else None) for d in _by_axis(face))
        barred = (shut[into] >> int(face) | shut[out_of] >> int(face.opposite)) & 1
        loss = np.where(barred, np.int8(MAX_LIGHT), dimming[into])
        passages.append((light[:, *into], light[:, *out_of], loss))
    for _ in range(REACH):
        for lit, lighting, loss in passages:
            np.maximum(lit, lighting - loss, out=lit)


def _by_axis(face: Face) -> Cell:
    dx, dy, dz = face.normal
    return dy, dz, dx


@jit_inner
def _state(around: Around, x: int, y: int, z: int) -> np.uint16:
    if not 0 <= y < WORLD_HEIGHT:
        return np.uint16(AIR)
    state: np.uint16 = around[(z >> 4) * 3 + (x >> 4)][y, z & 15, x & 15]
    return state


@jit_inner
def _sky_source(around: Around, optics: Levels, x: int, y: int, z: int) -> int:
    if not optics[_OPEN, _state(around, x, y, z)]:
        return 0
    shaft = around[(z >> 4) * 3 + (x >> 4)]
    for above in range(max(y + 1, 0), WORLD_HEIGHT):
        if optics[_SHADE, shaft[above, z & 15, x & 15]]:
            return 0
    return MAX_LIGHT


@jit_inner
def _block_light_bound(around: Around, optics: Levels, place: Cell) -> int:
    """The block light that there would be with nothing in the way."""
    x, y, z = place
    most = 0
    for dy in range(-REACH, REACH + 1):
        for dz in range(abs(dy) - REACH, REACH - abs(dy) + 1):
            away = abs(dy) + abs(dz)
            for dx in range(away - REACH, REACH - away + 1):
                emitted = optics[_EMITTED, _state(around, x + dx, y + dy, z + dz)]
                most = max(most, emitted - away - abs(dx))
    return most


@jit_inner
def _light(
    around: Around,
    optics: Levels,
    place: Cell,
    losses: Levels,
    queues: NDArray[np.int8],
    lengths: NDArray[np.int64],
) -> tuple[int, int]:
    """Search outward by how much light is lost on the way, until no source could do better."""
    x, y, z = place
    sky, block, bound = 0, 0, _block_light_bound(around, optics, place)
    losses.fill(MAX_LIGHT)
    lengths.fill(0)
    losses[REACH + 1, REACH + 1, REACH + 1], lengths[0] = 0, 1
    for loss in range(MAX_LIGHT):
        for index in range(lengths[loss]):
            if sky and block >= min(bound, MAX_LIGHT - loss):
                return sky, block
            i, j, k = queues[loss, index, 0], queues[loss, index, 1], queues[loss, index, 2]
            state = _state(around, x + i, y + j, z + k)
            block = max(block, optics[_EMITTED, state] - loss)
            sky = sky or max(0, _sky_source(around, optics, x + i, y + j, z + k) - loss)
            further = loss + optics[_DIMMING, state]
            for face in range(6):
                a, b, c = i + _STEPS[face][0], j + _STEPS[face][1], k + _STEPS[face][2]
                if further >= losses[a + REACH + 1, b + REACH + 1, c + REACH + 1]:
                    continue
                other = _state(around, x + a, y + b, z + c)
                if not (optics[_FACES, state] >> face | optics[_FACES, other] >> (face ^ 1)) & 1:
                    losses[a + REACH + 1, b + REACH + 1, c + REACH + 1] = further
                    slot = queues[further, lengths[further]]
                    slot[0], slot[1], slot[2] = a, b, c
                    lengths[further] += 1
    return sky, block
