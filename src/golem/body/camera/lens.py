"""Which ray each pixel looks along."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.body.camera.compiling import per_pixel
from golem.body.camera.scene import View
from golem.game.geometry import Cell, Vec, direction_of

TINY = 1e-9


class Lens(NamedTuple):
    """`right` and `down` are the steps from one pixel to the next, one block ahead."""

    eye: Vec
    ahead: Vec
    right: Vec
    down: Vec
    width: int
    height: int
    pixel: float
    """The length of those steps."""


def lens_of(view: View, origin: Cell = (0, 0, 0)) -> Lens:
    pixel = 2 * math.tan(math.radians(view.field_of_view) / 2) / view.height
    return Lens(
        _vector(np.subtract(view.eye, origin)),
        direction_of(view.yaw, view.pitch),
        _vector(np.multiply(direction_of(view.yaw + 90, 0), pixel)),
        _vector(np.multiply(direction_of(view.yaw, view.pitch + 90), pixel)),
        view.width,
        view.height,
        pixel,
    )


def _vector(numbers: NDArray[np.float64]) -> Vec:
    x, y, z = map(float, numbers)
    return x, y, z


def sample_rays(lens: Lens, count: int = 33) -> NDArray[np.float64]:
    """Unit vectors on a grid that spans the picture."""
    across, down = np.meshgrid(*[np.linspace(-0.5, 0.5, count)] * 2)
    rays = np.outer(across * lens.width, lens.right) + np.outer(down * lens.height, lens.down)
    rays += lens.ahead
    unit: NDArray[np.float64] = rays / np.linalg.norm(rays, axis=1, keepdims=True)
    return unit


@per_pixel
def ray_through(lens: Lens, column: int, row: int) -> Vec:
    """A unit vector with no part of exactly zero, so that each can be divided by."""
    u, v = column + 0.5 - lens.width / 2, row + 0.5 - lens.height / 2
    x = lens.ahead[0] + u * lens.right[0] + v * lens.down[0]
    y = lens.ahead[1] + u * lens.right[1] + v * lens.down[1]
    z = lens.ahead[2] + u * lens.right[2] + v * lens.down[2]
    scale = 1 / math.sqrt(x * x + y * y + z * z)
    return nonzero(x * scale), nonzero(y * scale), nonzero(z * scale)


@per_pixel
def nonzero(number: float) -> float:
    return number if abs(number) > TINY else TINY


@per_pixel
def along(start: Vec, ray: Vec, distance: float) -> Vec:
    return start[0] + ray[0] * distance, start[1] + ray[1] * distance, start[2] + ray[2] * distance


@per_pixel
def enter_box(boxes: NDArray[np.float64], box: int, start: Vec, inverse: Vec) -> tuple[float, int]:
    """How far along a ray meets a box, and on which Face. The distance is negative for a miss."""
    x0, x1 = (boxes[box, 0] - start[0]) * inverse[0], (boxes[box, 3] - start[0]) * inverse[0]
    y0, y1 = (boxes[box, 1] - start[1]) * inverse[1], (boxes[box, 4] - start[1]) * inverse[1]
    z0, z1 = (boxes[box, 2] - start[2]) * inverse[2], (boxes[box, 5] - start[2]) * inverse[2]
    x, y, z = min(x0, x1), min(y0, y1), min(z0, z1)
    near = max(x, y, z)
    if near > min(max(x0, x1), max(y0, y1), max(z0, z1)):
        return -1.0, 0
    if near == y:
        return near, int(inverse[1] < 0)
    return near, (2 + int(inverse[2] < 0) if near == z else 4 + int(inverse[0] < 0))
