"""The colour of a point on a block: its texel, times the light that falls there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.body.camera.atmosphere import Air, Shade
from golem.body.camera.canvas import BIOME_TINTED, SIZE
from golem.body.camera.compiling import per_pixel
from golem.body.camera.volume import Palette, Volume
from golem.game.geometry import Cell, Vec
from golem.game.light import MAX_LIGHT

SHEET = 6
"""In place of a Face, for the sheets of a plant."""
FACE_SHADE = (0.55, 1.0, 0.82, 0.82, 0.66, 0.66, 0.92)
TORCH_LIGHT = (1.0, 0.84, 0.6)
OCCLUSION = 0.17
"""What each block that crowds a corner takes off its light."""
GLOWING = 10
"""A block that gives this much light is not shaded by the light around it."""
MEMO_SLOTS = 4096
_NORMALS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))


class Memo(NamedTuple):
    """The light at the corners of the faces drawn last, as most pixels share their face."""

    keys: NDArray[np.int64]
    corners: NDArray[np.float64]


def empty_memo() -> Memo:
    return Memo(np.full(MEMO_SLOTS, -1, np.int64), np.empty((MEMO_SLOTS, 4, 3)))


@per_pixel
def on_face(face: int, point: Vec) -> tuple[float, float]:
    """How far across and how far up a face a point of its cell is."""
    return (point[2] if face in (4, 5) else point[0]), (point[2] if face < 2 else point[1])


@per_pixel
def texel_at(face: int, point: Vec) -> tuple[int, int]:
    across, up = on_face(face, point)
    return SIZE - 1 - min(max(int(up * SIZE), 0), SIZE - 1), min(
        max(int(across * SIZE), 0), SIZE - 1
    )


@per_pixel
def _strength(level: float) -> float:
    share = level / MAX_LIGHT
    return share * (0.35 + 0.65 * share)


@per_pixel
def _light(air: Air, sky_level: float, glow_level: float) -> Shade:
    sky, glow = _strength(sky_level), 1.25 * _strength(glow_level)
    return (
        min(air.ambient[0] + sky * air.sky_light[0] + glow * TORCH_LIGHT[0], 1.08),
        min(air.ambient[1] + sky * air.sky_light[1] + glow * TORCH_LIGHT[1], 1.04),
        min(air.ambient[2] + sky * air.sky_light[2] + glow * TORCH_LIGHT[2], 1.02),
    )


@per_pixel
def light_in_cell(volume: Volume, air: Air, cell: Cell) -> Shade:
    x, y, z = cell
    return _light(air, float(volume.sky[y, z, x]), float(volume.glow[y, z, x]))


@per_pixel
def _corner(volume: Volume, palette: Palette, air: Air, cell: Cell, a: Cell, b: Cell) -> Shade:
    """The mean light of the four cells that meet there: this one, and those `a` and `b` on."""
    sky, glow, lit, crowding = 0.0, 0.0, 0, 0
    for turn in range(4):
        i, j = turn & 1, turn >> 1
        x, y = cell[0] + i * a[0] + j * b[0], cell[1] + i * a[1] + j * b[1]
        z = cell[2] + i * a[2] + j * b[2]
        walled_off = turn == 3 and crowding == 2
        crowded = walled_off or (turn > 0 and palette.occludes[volume.states[y, z, x]])
        crowding += crowded
        if not crowded:
            sky, glow, lit = sky + volume.sky[y, z, x], glow + volume.glow[y, z, x], lit + 1
    red, green, blue = _light(air, sky / lit, glow / lit)
    left = 1 - OCCLUSION * crowding
    return red * left, green * left, blue * left


@per_pixel
def _lit_from(volume: Volume, palette: Palette, cell: Cell, face: int, point: Vec) -> Cell:
    """The cell before the face, unless the face lies well inside its own."""
    dx, dy, dz = _NORMALS[face]
    x, y, z = cell[0] + dx, cell[1] + dy, cell[2] + dz
    outward = (point[0] - 0.5) * dx + (point[1] - 0.5) * dy + (point[2] - 0.5) * dz
    if outward > 0.499:
        return x, y, z
    shading = palette.shading[volume.states[cell[1], cell[2], cell[0]]]
    return (x, y, z) if shading and not palette.occludes[volume.states[y, z, x]] else cell


@per_pixel
def _smooth_light(
    volume: Volume, palette: Palette, air: Air, memo: Memo, cell: Cell, face: int, point: Vec
) -> Shade:
    x, y, z = before = _lit_from(volume, palette, cell, face, point)
    key, slot = (y << 24 | z << 12 | x) * 8 + face, (x * 7 + z * 181 + y * 1931 + face) % MEMO_SLOTS
    if memo.keys[slot] != key:
        memo.keys[slot] = key
        for corner in range(4):
            i, j = (corner & 1) * 2 - 1, (corner & 2) - 1
            across = (0, 0, i) if face > 3 else (i, 0, 0)
            up = (0, 0, j) if face < 2 else (0, j, 0)
            light = _corner(volume, palette, air, before, across, up)
            for channel in range(3):
                memo.corners[slot, corner, channel] = light[channel]
    u, v = on_face(face, point)
    return _mix(memo, slot, 0, u, v), _mix(memo, slot, 1, u, v), _mix(memo, slot, 2, u, v)


@per_pixel
def _mix(memo: Memo, slot: int, channel: int, u: float, v: float) -> float:
    low = memo.corners[slot, 0, channel] * (1 - u) + memo.corners[slot, 1, channel] * u
    high = memo.corners[slot, 2, channel] * (1 - u) + memo.corners[slot, 3, channel] * u
    return float(low + (high - low) * v)


@per_pixel
def surface(
    volume: Volume,
    palette: Palette,
    air: Air,
    memo: Memo,
    cell: Cell,
    part: int,
    face: int,
    point: Vec,
    blur: float,
) -> tuple[Shade, float]:
    """Colour and opacity. `point` is within the cell, and `blur` is the texels to a pixel."""
    x, y, z = cell
    texture, (row, column) = palette.faces[part, face % SHEET], texel_at(face, point)
    level = int(blur > 1) + int(blur > 2) + int(blur > 4)
    texel = palette.textures[texture, level, row, column]
    red, green, blue = texel[0] / 255, texel[1] / 255, texel[2] / 255
    if texel[3] == BIOME_TINTED:
        tint = volume.ground[z, x]
        red, green, blue = red * tint[0], green * tint[1], blue * tint[2]
    shade = FACE_SHADE[face]
    if palette.emitted[volume.states[y, z, x]] >= GLOWING:
        light, shade = (1.0, 1.0, 1.0), 0.7 + 0.3 * shade
    elif face == SHEET:
        light = light_in_cell(volume, air, cell)
    else:
        light = _smooth_light(volume, palette, air, memo, cell, face, point)
    colour = red * light[0] * shade, green * light[1] * shade, blue * light[2] * shade
    return colour, min(texel[3] / BIOME_TINTED, 1.0)
