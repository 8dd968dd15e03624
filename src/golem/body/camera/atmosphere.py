"""The colours of the air and of the light, by dimension, time, weather and what the eye is in."""

import math
from typing import NamedTuple

from golem.body.camera.scene import Scene, View
from golem.game import traits
from golem.game.daylight import NIGHT_DARKENING, NOON, TICKS_PER_DAY, sky_darkening
from golem.game.geometry import Vec, cell_of
from golem.game.physics.fluids import eyes_in_water

Shade = tuple[float, float, float]
"""Red, green and blue, from 0 to 1."""

BLACK: Shade = (0.0, 0.0, 0.0)
CAVE_LIGHT: Shade = (0.2, 0.2, 0.22)
BLIND_BLOCKS = 5.0
LAVA_BLOCKS = 1.5
_ZENITH = (0.015, 0.02, 0.07), (0.38, 0.6, 0.98)
_HORIZON = (0.05, 0.07, 0.14), (0.74, 0.84, 0.98)
_OVERCAST = (0.04, 0.045, 0.06), (0.56, 0.59, 0.64)
_SKY_LIGHT = (0.1, 0.13, 0.24), (0.81, 0.81, 0.78)
"""Each by night and by day."""
_SKYLESS = {
    "the_nether": ((0.22, 0.04, 0.03), (0.5, 0.42, 0.38)),
    "the_end": ((0.07, 0.05, 0.1), (0.56, 0.6, 0.56)),
}
"""The colour of the distance, and the light that is everywhere."""


class Air(NamedTuple):
    zenith: Shade
    horizon: Shade
    sky_light: Shade
    ambient: Shade
    distance: float
    """Nothing shows beyond it."""
    has_sky: bool = False
    sun: Vec = (0.0, 1.0, 0.0)
    day: float = 0.0
    twilight: float = 0.0
    clear: bool = False
    cloud_cover: float = 0.0
    submerged: bool = False


def air_of(scene: Scene, view: View) -> Air:
    if scene.dimension in _SKYLESS:
        haze, ambient = _SKYLESS[scene.dimension]
        air = Air(haze, haze, BLACK, ambient, float(view.distance))
    else:
        air = _open_air(scene, float(view.distance))
    if "night_vision" in scene.effects:
        air = air._replace(ambient=(0.85, 0.85, 0.85))
    if traits.has_trait(scene.terrain.get(cell_of(view.eye)), traits.LAVA):
        return _murky(air._replace(has_sky=False), (0.8, 0.25, 0.02), LAVA_BLOCKS)
    air = air._replace(submerged=bool(eyes_in_water(scene.terrain, view.eye)))
    if "blindness" in scene.effects or "darkness" in scene.effects:
        return _murky(air, BLACK, BLIND_BLOCKS)
    return air


def _murky(air: Air, haze: Shade, distance: float) -> Air:
    return air._replace(zenith=haze, horizon=haze, distance=distance, clear=False, cloud_cover=0.0)


def _open_air(scene: Scene, distance: float) -> Air:
    clear = scene.weather == "clear"
    day = 1 - sky_darkening(scene.day_time, scene.weather) / NIGHT_DARKENING
    turn = math.tau * ((scene.day_time - NOON) / TICKS_PER_DAY % 1)
    turn += (math.pi * (1 - math.cos(turn / 2)) - turn) / 3  # days are longer than nights
    sun = -math.sin(turn), math.cos(turn), 0.0
    twilight = max(0.0, 1 - abs(sun[1]) / 0.35) * clear
    return Air(
        zenith=_between(*(_ZENITH if clear else _OVERCAST), day),
        horizon=_between(*(_HORIZON if clear else _OVERCAST), day),
        sky_light=_between(_between(*_SKY_LIGHT, day), (0.75, 0.5, 0.32), 0.3 * twilight),
        ambient=CAVE_LIGHT,
        distance=distance,
        has_sky=True,
        sun=sun,
        day=day,
        twilight=twilight,
        clear=clear,
        cloud_cover=0.3 if clear else 0.75,
    )


def _between(first: Shade, second: Shade, share: float) -> Shade:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue
