"""Draws entities on the film, each pixel with its depth, for the terrain to cover or not."""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from golem.body.camera import lens as lens_module
from golem.body.camera import shading, sky
from golem.body.camera.atmosphere import Air
from golem.body.camera.compiling import per_picture
from golem.body.camera.figures import pieces_of
from golem.body.camera.lens import Lens, along, enter_box, ray_through
from golem.body.camera.scene import Figure
from golem.body.camera.shading import FACE_SHADE, light_in_cell
from golem.body.camera.sky import scatter
from golem.body.camera.tracing import Film
from golem.body.camera.volume import Volume
from golem.core.jit import source_digest
from golem.game.geometry import Cell, Vec

_CORNERS = np.array(list(product((0, 3), (1, 4), (2, 5))))
_CALLED = sum(map(source_digest, (lens_module, shading, sky)))


def pose(
    figure: Figure, number: int, origin: Cell, volume: Volume, air: Air, lens: Lens, film: Film
) -> None:
    pieces = pieces_of(figure)
    if not pieces:
        return
    boxes = np.array([box for box, _ in pieces], np.float64)
    colours = np.array([colour for _, colour in pieces], np.float64)
    cos, sin = math.cos(math.radians(figure.yaw)), math.sin(math.radians(figure.yaw))
    to_own = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    feet = np.subtract(figure.position, origin)
    eye, ahead, right, down = (
        tuple((to_own @ vector).tolist())
        for vector in (lens.eye - feet, lens.ahead, lens.right, lens.down)
    )
    own = lens._replace(eye=eye, ahead=ahead, right=right, down=down)
    height, depth, width = volume.states.shape
    x, y, z = np.clip(
        feet + np.array([0, 0.85 * figure.size[1], 0]), 0, (width - 1, height - 1, depth - 1)
    )
    cell = int(x), int(y), int(z)
    _draw(boxes, colours, _frames(boxes, own), own, volume, air, cell, number, film)


def _frames(boxes: NDArray[np.float64], lens: Lens) -> NDArray[np.int64]:
    """For each box, the pixels that it may cover: left, top, right and bottom."""
    corners = boxes[:, _CORNERS] - lens.eye
    ahead = corners @ lens.ahead
    aside = corners @ np.transpose([lens.right, lens.down]) / lens.pixel**2
    size = np.array([lens.width, lens.height])
    places = aside / np.maximum(ahead, 1e-6)[..., None] + size / 2
    low, high = places.min(axis=1), places.max(axis=1) + 1
    astride = (ahead.min(axis=1) <= 0)[:, None]  # it runs off the picture on any side it reaches
    low[astride & (aside.min(axis=1) < 0)] = 0
    high[astride & (aside.max(axis=1) > 0)] = size.max()
    high[ahead.max(axis=1) <= 0] = 0
    return np.hstack([low.clip(0, size), high.clip(0, size)]).astype(np.int64)


@per_picture
def _draw(
    boxes: NDArray[np.float64],
    colours: NDArray[np.float64],
    frames: NDArray[np.int64],
    lens: Lens,
    volume: Volume,
    air: Air,
    cell: Cell,
    number: int,
    film: Film,
    _digest: int = _CALLED,
) -> None:
    """The lens is in the entity's own coordinates."""
    light = light_in_cell(volume, air, cell)
    for box in range(len(boxes)):
        for row in range(frames[box, 1], frames[box, 3]):
            for column in range(frames[box, 0], frames[box, 2]):
                way = ray_through(lens, column, row)
                inverse: Vec = 1 / way[0], 1 / way[1], 1 / way[2]
                depth, face = enter_box(boxes, box, lens.eye, inverse)
                if depth <= 0 or (film.figure[row, column] and depth >= film.depth[row, column]):
                    continue
                x, y, z = along(lens.eye, way, depth)
                grain = scatter(int(x * 14 + 99.37), int(y * 14 + 99.37), int(z * 14 + 99.37))
                shade = FACE_SHADE[face] * (0.98 + 0.16 * grain)
                film.depth[row, column], film.figure[row, column] = depth, number
                for channel in range(3):
                    lit = colours[box, channel] * light[channel] * shade
                    film.pixels[row, column, channel] = min(int(lit), 255)
