"""What a texture is described by, and what it is drawn on."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.body.camera.colours import Colour, rgb

SIZE = 16
SOLID = 255
BIOME_TINTED = 254
"""As a texel's opacity: solid, and coloured by the climate."""

Texels = NDArray[np.float64]
"""Red, green, blue and opacity, indexed [row from the top, column]."""
Mask = NDArray[np.bool_]

ROW, COLUMN = np.indices((SIZE, SIZE))
RING = np.maximum(abs(ROW - 7.5), abs(COLUMN - 7.5)).astype(int)
"""0 in the middle, 7 at the rim."""
STEM = rgb("48842c")


class Paint(NamedTuple):
    pattern: str
    colour: Colour
    accent: Colour = (0, 0, 0)
    opacity: int = SOLID
    height: int = SIZE
    """Of a plant, in texels."""
    turned: bool = False
    """Rows and columns change places, as on a log that lies."""


class Canvas:
    """Starts as the paint's colour, with a little grain."""

    def __init__(self, paint: Paint) -> None:
        self.paint = paint
        self._rng = np.random.default_rng(zlib.crc32(paint.pattern.encode()))
        self._grain = 1 + 0.06 * self.noise()
        self.texels: Texels = np.empty((SIZE, SIZE, 4))
        self.fill(ROW >= 0, paint.colour, paint.opacity)

    def noise(self, rows: int = 1, columns: int = 1) -> NDArray[np.float64]:
        """From -1 to 1, in patches of this size."""
        return self._rng.uniform(-1, 1, (SIZE, SIZE))[ROW // rows, COLUMN // columns]

    def fill(self, where: Mask, colour: Colour, opacity: int = SOLID) -> None:
        self.texels[where, :3] = self._grain[where, None] * colour
        self.texels[where, 3] = opacity

    def shade(self, change: NDArray[np.floating]) -> None:
        self.texels[..., :3] *= 1 + change[..., None]

    def keep(self, where: Mask) -> None:
        self.texels[~where, 3] = 0


def rectangle(left: int, top: int, right: int, bottom: int) -> Mask:
    """The right and the bottom are left out."""
    inside: Mask = (left <= COLUMN) & (right > COLUMN) & (top <= ROW) & (bottom > ROW)
    return inside
