"""What lies behind everything: haze, sun, moon, stars and clouds."""

import math

from golem.body.camera.atmosphere import Air, Shade
from golem.body.camera.compiling import per_pixel
from golem.game.geometry import Vec

CLOUD_Y = 192
CLOUD_BLOCKS = 14
CLOUDS_FADE_BLOCKS = 900
SUN_RADIUS = 0.07
MOON_RADIUS = 0.05


@per_pixel
def blend(first: Shade, second: Shade, share: float) -> Shade:
    return (
        first[0] + (second[0] - first[0]) * share,
        first[1] + (second[1] - first[1]) * share,
        first[2] + (second[2] - first[2]) * share,
    )


@per_pixel
def scatter(a: int, b: int, c: int) -> float:
    """A number from 0 to 1 that looks random."""
    mix = (a * 73_856_093 ^ b * 19_349_663 ^ c * 83_492_791) & 0x7FFFFFFF
    mix = (mix ^ mix >> 13) * 1_274_126_177 & 0x7FFFFFFF
    return ((mix ^ mix >> 16) & 0xFFFF) / 0x10000


@per_pixel
def haze(air: Air, ray: Vec) -> Shade:
    """The bare sky, which is also what distant things fade into."""
    height = min(max(ray[1], 0.0) * 2, 1.0)
    colour = blend(air.horizon, air.zenith, height * (2 - height))
    sunward = max(0.0, 0.35 + 0.65 * ray[0] * air.sun[0])
    return blend(colour, (1.0, 0.52, 0.22), air.twilight * sunward * (1 - height) ** 2)


@per_pixel
def heavens(air: Air, eye: Vec, ray: Vec) -> Shade:
    """`eye` is in the world's coordinates."""
    colour = haze(air, ray)
    if air.clear and ray[1] > 0:
        colour = _lights(air, ray, colour)
    away = (CLOUD_Y - eye[1]) / ray[1]
    if air.cloud_cover and air.distance < away < CLOUDS_FADE_BLOCKS:
        x = math.floor((eye[0] + ray[0] * away) / CLOUD_BLOCKS)
        z = math.floor((eye[2] + ray[2] * away) / CLOUD_BLOCKS)
        density = 0.4 * scatter(x >> 2, z >> 2, 1) + 0.4 * scatter((x + 1) >> 1, (z + 1) >> 1, 2)
        if density + 0.2 * scatter(x, z, 3) < 0.25 + air.cloud_cover / 2.4:
            white = 0.1 + air.day * (0.9 if air.clear else 0.4)
            colour = blend(colour, (white, white, white), 0.85 * (1 - away / CLOUDS_FADE_BLOCKS))
    return colour


@per_pixel
def _lights(air: Air, ray: Vec, colour: Shade) -> Shade:
    toward = ray[0] * air.sun[0] + ray[1] * air.sun[1]
    aside = ray[0] * air.sun[1] - ray[1] * air.sun[0]
    off = max(abs(aside), abs(ray[2]))
    if toward > 0 and off < SUN_RADIUS:
        return 1.0, 0.98, 0.82
    if toward < 0 and off < MOON_RADIUS:
        return 0.84, 0.87, 0.94
    if toward > 0.95:
        return blend(colour, (1.0, 0.95, 0.75), 0.6 * ((toward - 0.95) * 20) ** 3)
    if air.day < 0.4:
        star = scatter(int(toward * 300 + 300), int(aside * 300 + 300), int(ray[2] * 300 + 300))
        if star > 0.998:
            return blend(colour, (0.9, 0.9, 1.0), 0.8 - 2 * air.day)
    return colour
