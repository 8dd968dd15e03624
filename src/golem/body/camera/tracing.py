"""Follows each pixel's ray from cell to cell, through water and glass, until something stops it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.body.camera import canvas, shading, sky
from golem.body.camera import lens as lens_module
from golem.body.camera import volume as volume_module
from golem.body.camera.atmosphere import Air, Shade
from golem.body.camera.compiling import per_picture, per_pixel
from golem.body.camera.lens import Lens, along, enter_box, nonzero, ray_through
from golem.body.camera.shading import SHEET, Memo, light_in_cell, surface, texel_at
from golem.body.camera.sky import blend, haze, heavens, scatter
from golem.body.camera.volume import BRICK, BRICK_SHIFT, CUBE, GLASSY, UNLOADED, Palette, Volume
from golem.core.jit import source_digest
from golem.game.geometry import Cell, Vec
from golem.game.light import MAX_LIGHT

NEVER = 1e9
FAINT = 0.02
"""A ray ends when what lies further would add less than this."""
FOG_STARTS = 0.65
"""As a share of the distance."""
NEARBY_BLOCKS = 24
"""What is nearer shows through the fog at the edge of the land."""
WATER = (0.12, 0.35, 0.72)
MURK_FROM_ABOVE = 0.24
MURK_FROM_WITHIN = 0.08
"""How much of the view a block of water takes."""
_CALLED = sum(map(source_digest, (canvas, lens_module, shading, sky, volume_module)))


class Film(NamedTuple):
    """Entities come first, as if nothing hid them. Where something does, `figure` is cleared."""

    pixels: NDArray[np.uint8]
    depth: NDArray[np.float32]
    figure: NDArray[np.int16]
    """Which entity a pixel shows, counting from 1."""


class Ray(NamedTuple):
    start: Vec
    way: Vec
    inverse: Vec


class Seen(NamedTuple):
    """What a ray has gathered."""

    colour: Shade
    fog: float
    left: float
    """The share of the pixel that is still to be filled."""


@per_picture
def trace(
    volume: Volume,
    palette: Palette,
    air: Air,
    lens: Lens,
    eye: Vec,
    memo: Memo,
    film: Film,
    _digest: int = _CALLED,
) -> None:
    """The lens is in the volume's coordinates, and `eye` in the world's."""
    buried = _sunless(volume, air, lens.eye)
    for row in range(lens.height):
        for column in range(lens.width):
            way = ray_through(lens, column, row)
            ray = Ray(lens.eye, way, (1 / way[0], 1 / way[1], 1 / way[2]))
            end = min(air.distance, _leaving(volume, ray))
            depth = film.depth[row, column] if film.figure[row, column] else NEVER
            seen, reached = _march(volume, palette, air, memo, ray, min(end, depth), lens.pixel)
            pixel, point = film.pixels[row, column], along(ray.start, way, reached)
            if seen.left > FAINT and reached >= min(end, depth) and depth < air.distance:
                skin = pixel[0] / 255, pixel[1] / 255, pixel[2] / 255
                seen = _cover(seen, skin, 1.0, _fog(volume, air, _cell(point), depth))
            else:
                film.figure[row, column] = 0
            colour = seen.colour
            if not (buried and _sunless(volume, air, along(point, way, -0.01))):
                colour = _backed(air, eye, way, seen)
            for channel in range(3):
                pixel[channel] = min(int(colour[channel] * 255), 255)


@per_pixel
def _cell(point: Vec) -> Cell:
    return int(point[0]), int(point[1]), int(point[2])


@per_pixel
def _sunless(volume: Volume, air: Air, point: Vec) -> bool:
    """Far down a cave, the distance is black and not the colour of the sky."""
    x, y, z = _cell(point)
    return air.has_sky and volume.sky[y, z, x] == 0


@per_pixel
def _backed(air: Air, eye: Vec, way: Vec, seen: Seen) -> Shade:
    if seen.left > FAINT:
        return along(
            along(seen.colour, haze(air, way), seen.fog), heavens(air, eye, way), seen.left
        )
    return along(seen.colour, haze(air, way), seen.fog)


@per_pixel
def _leaving(volume: Volume, ray: Ray) -> float:
    """Where the ray comes within two cells of the volume's side, so that neighbours exist."""
    height, depth, width = volume.states.shape
    return min(
        ((width - 2 if ray.way[0] > 0 else 2) - ray.start[0]) * ray.inverse[0],
        ((height - 2 if ray.way[1] > 0 else 2) - ray.start[1]) * ray.inverse[1],
        ((depth - 2 if ray.way[2] > 0 else 2) - ray.start[2]) * ray.inverse[2],
    )


@per_pixel
def _fog(volume: Volume, air: Air, cell: Cell, distance: float) -> float:
    share = distance / air.distance
    far = min(max((share - FOG_STARTS) / (1 - FOG_STARTS), 0.0), 1.0)
    edge = volume.ground[cell[2], cell[0], 3] * min(distance / NEARBY_BLOCKS, 1.0)
    thick = max(far, edge)
    return float(max(thick * thick * (3 - 2 * thick), share * share * (0.2 if air.clear else 0.6)))


@per_pixel
def _cover(seen: Seen, colour: Shade, opacity: float, fog: float) -> Seen:
    share = seen.left * opacity
    return Seen(
        along(seen.colour, colour, share * (1 - fog)), seen.fog + share * fog, seen.left - share
    )


@per_pixel
def _march(
    volume: Volume, palette: Palette, air: Air, memo: Memo, ray: Ray, end: float, pixel: float
) -> tuple[Seen, float]:
    """What the ray sees before `end`, and how far it got."""
    seen, wet, previous = Seen((0.0, 0.0, 0.0), 0.0, 1.0), air.submerged, -1
    cell, face, distance = _cell(ray.start), 1, 0.0
    while distance < end:
        x, y, z = cell
        clearance = volume.clearance[y >> BRICK_SHIFT, z >> BRICK_SHIFT, x >> BRICK_SHIFT]
        if clearance:
            cell, face, distance = _leap(ray, cell, clearance)
            wet, previous = False, -1
            continue
        state = volume.states[y, z, x]
        onward, next_face, leaves = _step(ray, cell)
        if state:
            if palette.kinds[state] == UNLOADED:
                return seen, distance
            hit, part, side = _hit(palette, ray, cell, state, previous, face, distance, pixel)
            if palette.water[state]:
                span = distance, min(hit, leaves, end)
                seen, wet = _wade(volume, palette, air, ray, cell, span, wet, seen)
            if hit < end:
                point = along(_within(ray, cell), ray.way, hit)
                slant = max(abs(ray.way[1] if side < 2 else 1.0), 0.3)
                blur = hit * pixel * canvas.SIZE / slant
                colour, opacity = surface(volume, palette, air, memo, cell, part, side, point, blur)
                seen = _cover(seen, colour, opacity, _fog(volume, air, cell, hit))
            if seen.left <= FAINT:
                return seen, min(hit, leaves, end)
        wet = wet and palette.water[state] > 0
        cell, face, distance, previous = onward, next_face, leaves, state
    return seen, end


@per_pixel
def _step(ray: Ray, cell: Cell) -> tuple[Cell, int, float]:
    """The next cell, the face by which the ray enters it, and how far along that is."""
    x, y, z = cell
    east, up, south = int(ray.way[0] > 0), int(ray.way[1] > 0), int(ray.way[2] > 0)
    tx = (x + east - ray.start[0]) * ray.inverse[0]
    ty = (y + up - ray.start[1]) * ray.inverse[1]
    tz = (z + south - ray.start[2]) * ray.inverse[2]
    if tx <= ty and tx <= tz:
        return (x + 2 * east - 1, y, z), 5 - east, tx
    if ty <= tz:
        return (x, y + 2 * up - 1, z), 1 - up, ty
    return (x, y, z + 2 * south - 1), 3 - south, tz


@per_pixel
def _leap(ray: Ray, cell: Cell, clearance: int) -> tuple[Cell, int, float]:
    """Like `_step`, across all the empty bricks around the cell."""
    reach = (clearance - 1) * BRICK
    x = _last(cell[0], ray.way[0], reach)
    y = _last(cell[1], ray.way[1], reach)
    z = _last(cell[2], ray.way[2], reach)
    distance = _step(ray, (x, y, z))[2]
    there = _cell(along(ray.start, ray.way, distance))
    inside = (
        _clamp(there[0], cell[0], x),
        _clamp(there[1], cell[1], y),
        _clamp(there[2], cell[2], z),
    )
    return _step(ray, inside)


@per_pixel
def _last(place: int, way: float, reach: int) -> int:
    return (place | BRICK - 1) + reach if way > 0 else (place & -BRICK) - reach


@per_pixel
def _clamp(place: int, first: int, last: int) -> int:
    return min(max(place, min(first, last)), max(first, last))


@per_pixel
def _within(ray: Ray, cell: Cell) -> Vec:
    return ray.start[0] - cell[0], ray.start[1] - cell[1], ray.start[2] - cell[2]


@per_pixel
def _hit(
    palette: Palette,
    ray: Ray,
    cell: Cell,
    state: int,
    previous: int,
    face: int,
    entered: float,
    pixel: float,
) -> tuple[float, int, int]:
    """The distance to the nearest part that has no hole there, that part, and its face."""
    kind, first = palette.kinds[state], int(palette.parts[state, 0])
    if kind in (CUBE, GLASSY):
        return (NEVER if kind == GLASSY and state == previous else entered), first, face
    start, nearest = _within(ray, cell), (NEVER, first, face)
    for part in range(first, palette.parts[state, 1]):
        crossed = palette.faces[part, SHEET]
        for sheet in range(1 + crossed):
            if crossed:
                distance, side = _enter_sheet(start, ray.way, sheet), SHEET
            else:
                distance, side = enter_box(palette.boxes, part, start, ray.inverse)
            if 0 <= distance < nearest[0]:
                row, column = texel_at(side, along(start, ray.way, distance))
                dense = palette.occludes[state] and distance * pixel * canvas.SIZE > 1
                if dense or palette.textures[palette.faces[part, side % SHEET], 0, row, column, 3]:
                    nearest = distance, part, side
    return nearest


@per_pixel
def _enter_sheet(start: Vec, way: Vec, sheet: int) -> float:
    sign = 2 * sheet - 1
    distance = (sheet - start[0] - sign * start[2]) / nonzero(way[0] + sign * way[2])
    x, y, _ = along(start, way, distance)
    return distance if 0 <= x < 1 and 0 <= y < 1 else -1.0


@per_pixel
def _wade(
    volume: Volume,
    palette: Palette,
    air: Air,
    ray: Ray,
    cell: Cell,
    span: tuple[float, float],
    wet: bool,
    seen: Seen,
) -> tuple[Seen, bool]:
    """Adds a cell's water between two distances, and its surface unless the ray is `wet`."""
    (x, y, z), (near, far) = cell, span
    if not palette.water[volume.states[y + 1, z, x]]:
        level = (y + palette.water[volume.states[y, z, x]] - ray.start[1]) * ray.inverse[1]
        near, far = (max(near, level), far) if ray.way[1] < 0 else (near, min(far, level))
    if far <= near:
        return seen, wet
    light, fog = light_in_cell(volume, air, cell), _fog(volume, air, cell, near)
    colour = WATER[0] * light[0], WATER[1] * light[1], WATER[2] * light[2]
    if not wet:
        point = along(ray.start, ray.way, near)
        ripple = scatter(math.floor(point[0] * 3), 0, math.floor(point[2] * 8)) - 0.5
        sheen = (1 - abs(ray.way[1])) ** 4 * 0.4 + 0.1 + ripple * 0.08 / (1 + near / 16)
        mirrored = blend(colour, air.horizon, sheen * volume.sky[y, z, x] / MAX_LIGHT)
        seen = _cover(seen, mirrored, 0.38 + sheen, fog)
    elif near == 0:
        seen = _cover(seen, colour, 0.3, fog)
    murk = (far - near) * (MURK_FROM_WITHIN if air.submerged else MURK_FROM_ABOVE)
    return _cover(seen, colour, murk / (1 + murk / 2), fog), True
