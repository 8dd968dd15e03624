"""From a scene to a PNG file. Nothing here touches the mirror, so any thread may do it."""

import io
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from golem.body.camera.atmosphere import Air, air_of
from golem.body.camera.lens import lens_of
from golem.body.camera.posing import pose
from golem.body.camera.scene import Figure, Scene, View
from golem.body.camera.shading import empty_memo
from golem.body.camera.tracing import Film, trace
from golem.body.camera.volume import volume_of
from golem.game.geometry import cell_of
from golem.game.light import sees_sky

NOTICED_PIXELS = 6
PIXELS_PER_RAINDROP = 900
COMPRESSION = 3
COLOUR_MASK = 0b11111100
"""Six bits a channel look the same as eight, in a much smaller file."""


@dataclass(frozen=True)
class Picture:
    pixels: NDArray[np.uint8]
    """Indexed [row, column, channel]."""
    figures: tuple[Figure, ...]
    """Those that show in it."""

    def png(self) -> bytes:
        file = io.BytesIO()
        Image.fromarray(self.pixels & COLOUR_MASK).save(file, "PNG", compress_level=COMPRESSION)
        return file.getvalue()


def render(scene: Scene, view: View) -> Picture:
    air = air_of(scene, view)
    origin, volume, palette = volume_of(scene, view, air.has_sky)
    lens, size = lens_of(view, origin), (view.height, view.width)
    film = Film(
        np.empty((*size, 3), np.uint8), np.empty(size, np.float32), np.zeros(size, np.int16)
    )
    for number, figure in enumerate(scene.figures, 1):
        pose(figure, number, origin, volume, air, lens, film)
    trace(volume, palette, air, lens, lens_of(view).eye, empty_memo(), film)
    if _rained_on(scene, view, air):
        _streak(film.pixels, air)
    shown = np.bincount(film.figure[film.figure > 0], minlength=len(scene.figures) + 1)[1:]
    figures = (f for f, count in zip(scene.figures, shown, strict=True) if count >= NOTICED_PIXELS)
    return Picture(film.pixels, tuple(figures))


def _rained_on(scene: Scene, view: View, air: Air) -> bool:
    x, _, z = eye = cell_of(view.eye)
    if scene.weather == "clear" or not air.has_sky or not sees_sky(scene.terrain, eye):
        return False
    return not re.search("desert|savanna|badlands", scene.terrain.columns[x >> 4, z >> 4].biome)


def _streak(pixels: NDArray[np.uint8], air: Air) -> None:
    height, width, _ = pixels.shape
    drops = np.random.default_rng(0).integers(
        0, (height, width), (height * width // PIXELS_PER_RAINDROP, 2)
    )
    rows, columns = (drops[:, :1] + np.arange(height // 30)) % height, drops[:, 1:]
    pixels[rows, columns] = 0.55 * pixels[rows, columns] + np.multiply(
        air.sky_light, (95, 110, 135)
    )
