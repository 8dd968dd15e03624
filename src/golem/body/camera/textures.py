"""Textures of 16 by 16 texels, made from a pattern's name, a colour or two and seeded noise."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from golem.body.camera.canvas import COLUMN, RING, ROW, SIZE, STEM, Canvas, Paint, rectangle
from golem.body.camera.colours import darker, lighter, rgb

DETAIL_LEVELS = 4
"""Each is half as fine as the last, so that distant ground does not sparkle."""

PATTERNS: dict[str, Callable[[Canvas], None]] = {}


def pattern(draw: Callable[[Canvas], None]) -> Callable[[Canvas], None]:
    PATTERNS[draw.__name__] = draw
    return draw


@cache
def texture_of(paint: Paint) -> NDArray[np.uint8]:
    """Indexed [level of detail, row, column, channel]. Every level has the same holes."""
    canvas = Canvas(paint)
    PATTERNS[paint.pattern](canvas)
    texels = canvas.texels.transpose(1, 0, 2) if paint.turned else canvas.texels
    levels = np.repeat(texels[None], DETAIL_LEVELS, axis=0)
    weights = texels[..., 3:] + 1e-6
    for level in range(1, DETAIL_LEVELS):
        step = 1 << level
        patches = (SIZE // step, step, SIZE // step, step, -1)
        total = (texels[..., :3] * weights).reshape(patches).sum(axis=(1, 3))
        mean = total / weights.reshape(patches).sum(axis=(1, 3))
        levels[level, ..., :3] = mean[ROW // step, COLUMN // step]
    return levels.clip(0, 255).astype(np.uint8)


@pattern
def plain(canvas: Canvas) -> None:
    canvas.shade(-0.03 * canvas.noise(2, 2))


@pattern
def rough(canvas: Canvas) -> None:
    canvas.shade(0.08 * canvas.noise() + 0.06 * canvas.noise(2, 2))


@pattern
def rock(canvas: Canvas) -> None:
    canvas.shade(0.09 * canvas.noise(1, 4) + 0.04 * canvas.noise(2, 3))


@pattern
def ore(canvas: Canvas) -> None:
    rock(canvas)
    canvas.fill(
        (canvas.noise(2, 3) > 0.35) & (canvas.noise() > -0.6) & (RING < 7), canvas.paint.accent
    )


@pattern
def cobbles(canvas: Canvas) -> None:
    joints = ((ROW + COLUMN // 5) % 4 == 0) | ((COLUMN + ROW // 4 * 3) % 5 == 0)
    canvas.shade(0.13 * canvas.noise(3, 3) + 0.08 - 0.28 * joints)


@pattern
def bricks(canvas: Canvas) -> None:
    canvas.shade(0.08 * canvas.noise(4, 4))
    canvas.fill((ROW % 4 == 3) | ((COLUMN + ROW // 4 * 4) % 8 == 7), canvas.paint.accent)


@pattern
def planks(canvas: Canvas) -> None:
    joints = (ROW % 4 == 3) | ((COLUMN + ROW // 4 * 7) % 16 == 3)
    canvas.shade(0.06 * canvas.noise(1, 6) + 0.04 - 0.24 * joints)


@pattern
def framed(canvas: Canvas) -> None:
    canvas.shade(-0.2 * (RING == 7))


@pattern
def bark(canvas: Canvas) -> None:
    canvas.shade(0.15 * canvas.noise(6, 1) + 0.08 * canvas.noise(16, 1))


@pattern
def birch(canvas: Canvas) -> None:
    canvas.fill(canvas.noise(1, 4) > 0.72, rgb("3c3a34"))


@pattern
def rings(canvas: Canvas) -> None:
    canvas.shade(-0.14 * (RING % 2))
    canvas.fill(RING == 7, canvas.paint.accent)


@pattern
def turf(canvas: Canvas) -> None:
    """Soil, with what grows on it hanging over the edge."""
    paint = canvas.paint
    canvas.fill(ROW >= 0, paint.colour)
    canvas.fill(3 + 1.5 * canvas.noise(16, 1) > ROW, paint.accent, paint.opacity)
    rough(canvas)


@pattern
def leaves(canvas: Canvas) -> None:
    canvas.shade(0.2 * canvas.noise() + 0.16 * canvas.noise(2, 2))
    canvas.keep(canvas.noise() + 0.5 * canvas.noise(2, 2) > -0.55)


@pattern
def molten(canvas: Canvas) -> None:
    canvas.fill(canvas.noise(2, 3) + canvas.noise(3, 2) > 0.6, canvas.paint.accent)
    canvas.shade(0.08 * canvas.noise(4, 4))


@pattern
def glass(canvas: Canvas) -> None:
    glint = np.isin(ROW + COLUMN, (7, 23)) & (abs(ROW - COLUMN) < 4)
    canvas.fill((RING == 7) | glint, lighter(canvas.paint.colour, 0.2), 220)


@pattern
def bars(canvas: Canvas) -> None:
    canvas.keep((COLUMN % 4 == 0) | (COLUMN == 7) | (ROW % 8 == 4))


@pattern
def panel(canvas: Canvas) -> None:
    canvas.shade(0.05 * canvas.noise(8, 1) - 0.22 * np.isin(RING, (4, 7)))


@pattern
def window(canvas: Canvas) -> None:
    framed(canvas)
    canvas.keep((RING > 4) | (abs(ROW - 7.5) < 1) | (abs(COLUMN - 7.5) < 1))


@pattern
def ladder(canvas: Canvas) -> None:
    canvas.keep(np.isin(COLUMN, (2, 3, 12, 13)) | ((ROW % 4 == 1) & (RING < 7)))


@pattern
def rails(canvas: Canvas) -> None:
    irons = np.isin(COLUMN, (2, 3, 12, 13))
    canvas.fill(~irons, rgb("6c5434"))
    canvas.keep(irons | (ROW % 4 < 2))


@pattern
def chest(canvas: Canvas) -> None:
    canvas.shade(0.06 * canvas.noise(1, 6))
    rim = np.isin(ROW, (2, 6, 15)) | np.isin(COLUMN, (1, 14))
    canvas.fill(rim, darker(canvas.paint.colour, 0.6))


@pattern
def latch(canvas: Canvas) -> None:
    chest(canvas)
    canvas.fill(rectangle(7, 5, 9, 9), rgb("d0d0d4"))


@pattern
def hearth(canvas: Canvas) -> None:
    rock(canvas)
    canvas.fill(rectangle(4, 3, 12, 6) | rectangle(3, 9, 13, 15), rgb("1c1a1a"))
    canvas.fill(rectangle(4, 11, 12, 15), canvas.paint.accent)


@pattern
def grid(canvas: Canvas) -> None:
    lines = (np.isin(ROW, (3, 6, 9, 12)) | np.isin(COLUMN, (3, 6, 9, 12))) & (RING < 5)
    canvas.shade(-0.45 * (lines | (RING == 7)))


@pattern
def bench(canvas: Canvas) -> None:
    planks(canvas)
    canvas.shade(-0.45 * ((ROW < 3) | (abs(COLUMN - 7.5) > 6)))
    canvas.fill(rectangle(4, 5, 6, 12) | rectangle(9, 5, 13, 7), rgb("b4b4b8"))


@pattern
def books(canvas: Canvas) -> None:
    spines, shelves = canvas.noise(8, 2), (ROW % 8 > 1) & (RING < 7)
    for least, digits in ((-1, "8c3028"), (-0.4, "34508c"), (0.1, "4c7834"), (0.6, "b49c58")):
        canvas.fill(shelves & (spines >= least), rgb(digits))


@pattern
def band(canvas: Canvas) -> None:
    canvas.shade(-0.2 * (COLUMN % 4 == 0))
    canvas.fill(abs(ROW - 7.5) < 2, canvas.paint.accent)


@pattern
def patches(canvas: Canvas) -> None:
    rough(canvas)
    canvas.keep(canvas.noise(2, 2) + 0.5 * canvas.noise() > 0.1)


@pattern
def blades(canvas: Canvas) -> None:
    canvas.shade(0.18 * canvas.noise(16, 1) + 0.2 * (0.5 - ROW / SIZE))
    tall = canvas.paint.height * (0.75 + 0.35 * canvas.noise(16, 1) - abs(COLUMN - 7.5) / 30)
    canvas.keep(
        (tall >= SIZE - ROW)
        & (((COLUMN + ROW // 6) % 2 == 0) | (ROW > 13))
        & (abs(COLUMN - 7.5) < 7)
    )


@pattern
def stalks(canvas: Canvas) -> None:
    canvas.shade(0.25 * (ROW % 5 == 0) + 0.1 * canvas.noise(16, 1))
    canvas.keep(np.isin(COLUMN, (2, 3, 7, 8, 12, 13)))


@pattern
def strands(canvas: Canvas) -> None:
    rough(canvas)
    canvas.keep(abs(COLUMN - 7.5 + 2 * np.sin(ROW * np.pi / 4)) < 2.5 + 1.5 * canvas.noise())


@pattern
def shrub(canvas: Canvas) -> None:
    leaves(canvas)
    canvas.fill(canvas.noise(2, 2) > 0.6, canvas.paint.accent)
    canvas.keep(np.hypot(ROW - 8, COLUMN - 7.5) < 6.5)
    canvas.fill(rectangle(7, 12, 9, 16), rgb("60482c"))


@pattern
def flower(canvas: Canvas) -> None:
    bloom = np.hypot(ROW - 6, COLUMN - 7.5) < 2.7
    sprigs = (abs(abs(COLUMN - 7.5) + ROW - 14.5) < 1) & (ROW > 10)
    canvas.keep(bloom)
    canvas.fill((rectangle(7, 8, 8, 16) | sprigs) & ~bloom, STEM)


@pattern
def mushroom(canvas: Canvas) -> None:
    canvas.keep(rectangle(4, 10, 12, 12) | rectangle(5, 8, 11, 10))
    canvas.fill(rectangle(7, 12, 9, 16), rgb("d0c8b4"))


@pattern
def spike(canvas: Canvas) -> None:
    bark(canvas)
    canvas.keep(abs(COLUMN - 7.5) < (ROW - SIZE + canvas.paint.height) / 4)


@pattern
def flames(canvas: Canvas) -> None:
    tips = 5 + 5 * canvas.noise(16, 2)
    canvas.fill(tips + 5 < ROW, lighter(canvas.paint.colour, 0.5))
    canvas.keep(tips < ROW)


@pattern
def web(canvas: Canvas) -> None:
    canvas.keep((ROW == COLUMN) | (ROW + COLUMN == 15) | np.isin(RING, (2, 5)))
