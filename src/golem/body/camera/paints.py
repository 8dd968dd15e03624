"""Which pattern each face of a block has."""

import re
from collections.abc import Mapping

from golem.body.camera.canvas import BIOME_TINTED, SOLID, Paint
from golem.body.camera.colours import (
    WOODS,
    block_colour,
    darker,
    host_rock,
    is_trunk,
    leading,
    lighter,
    mineral_of,
    rgb,
)
from golem.game.geometry import Face

Properties = Mapping[str, str]
Faces = tuple[Paint, ...]
"""One for each Face."""

EMBERS = rgb("ffb030")
_PATTERNS = (
    ("leaves$|^mangrove_roots|^vine$|azalea$", "leaves"),
    ("glass", "glass"),
    ("bars$|grate$|spawner$|scaffolding|vault", "bars"),
    ("trapdoor$", "window"),
    ("ladder", "ladder"),
    ("rail$", "rails"),
    ("chest$", "chest"),
    ("bookshelf", "books"),
    ("^lava$|magma|glowstone|shroomlight|nether_portal", "molten"),
    ("brick|tile", "bricks"),
    ("cobble|bedrock|^raw_|furnace|smoker|dispenser|dropper|^blackstone", "cobbles"),
    ("lichen|vein|clump|petals|wildflowers|litter|frogspawn|wire$", "patches"),
    ("polished|chiseled|cut_|smooth_stone|lamp|lantern|bulb|shulker|glazed", "framed"),
    ("(iron|gold|diamond|emerald|lapis|redstone|copper|netherite)_block", "framed"),
    ("cactus|melon|pumpkin|basalt|pillar|barrel|composter|farmland|^bamboo$", "bark"),
    ("concrete$|terracotta|snow|wool|carpet|bed$|quartz|ice$|^sand$|smooth", "plain"),
    ("stone|slate|tuff", "rock"),
)
_OPACITIES = (
    ("^glass", 20),
    ("stained_glass", 120),
    ("tinted_glass|^ice$|frosted_ice|^slime|^honey_block|nether_portal", 190),
    ("^(oak|jungle|acacia|dark_oak|mangrove)_leaves|^vine$|^grass_block", BIOME_TINTED),
    ("^(short_grass|tall_grass|fern|large_fern|bush|sugar_cane)$", BIOME_TINTED),
)
_SOILS = {
    **dict.fromkeys(("grass_block", "podzol", "mycelium", "dirt_path"), "dirt"),
    **dict.fromkeys(("crimson_nylium", "warped_nylium"), "netherrack"),
}


def opacity_of(name: str) -> int:
    return next((opacity for rule, opacity in _OPACITIES if re.search(rule, name)), SOLID)


def paint_of(name: str) -> Paint:
    """For a block that is the same all round."""
    colour = block_colour(name)
    if name.endswith("_ore"):
        return Paint("ore", block_colour(host_rock(name)), mineral_of(name))
    otherwise = "planks" if leading(name, WOODS) and "wart" not in name else "rough"
    pattern = next((found for rule, found in _PATTERNS if re.search(rule, name)), otherwise)
    if pattern == "molten":
        accent = lighter(colour, 0.4) if name == "nether_portal" else EMBERS
    else:
        accent = rgb("b0a69c") if name.startswith("brick") else darker(colour, 0.3)
    return Paint(pattern, colour, accent, opacity_of(name))


def all_round(paint: Paint) -> Faces:
    return (paint,) * len(Face)


def faces_of(name: str, properties: Properties) -> Faces:
    if is_trunk(name):
        return _trunk(name, properties.get("axis", "y"))
    if name in _SOILS:
        return _soil(name, snowy=properties.get("snowy") == "true")
    paint = paint_of(name)
    if name == "crafting_table":
        return paint, Paint("grid", paint.colour), *[Paint("bench", paint.colour)] * 4
    if name in ("tnt", "hay_block"):
        stripe = rgb("e8e4dc" if name == "tnt" else "8c3c1c")
        return paint, paint, *[Paint("band", paint.colour, stripe)] * 4
    if paint.pattern == "books":
        return *[paint._replace(pattern="planks")] * 2, *[paint] * 4
    if name.endswith("_door"):  # darker, to stand out from a wall of the same wood
        pattern = "window" if properties["half"] == "upper" else "panel"
        return all_round(Paint(pattern, darker(paint.colour, 0.25)))
    return _fronted(name, paint, properties)


def _trunk(name: str, axis: str) -> Faces:
    pattern = "birch" if name.startswith("birch") else "bark"
    bark = Paint(pattern, block_colour(name))
    lying = bark._replace(turned=True)
    end = Paint("rings", WOODS[leading(name, WOODS) or "oak"], bark.colour)
    if name.endswith(("wood", "hyphae")):
        end = bark
    return {
        "x": (lying, lying, lying, lying, end, end),
        "y": (end, end, bark, bark, bark, bark),
        "z": (bark, bark, end, end, lying, lying),
    }[axis]


def _soil(name: str, snowy: bool) -> Faces:
    cover = "snow" if snowy else name
    soil, top = paint_of(_SOILS[name]), paint_of(cover)
    return soil, top, *[Paint("turf", soil.colour, top.colour, top.opacity)] * 4


def _fronted(name: str, paint: Paint, properties: Properties) -> Faces:
    faces, front = list(all_round(paint)), None
    if paint.pattern == "chest":
        faces[Face.UP], front = Paint("planks", paint.colour), paint._replace(pattern="latch")
    elif re.search("furnace|smoker|carved_pumpkin|jack_o|dispenser|dropper", name):
        lit = properties.get("lit") == "true" or name == "jack_o_lantern"
        front = Paint("hearth", paint.colour, EMBERS if lit else rgb("2c2828"))
    if front:
        faces[Face[properties["facing"].upper()]] = front
    return tuple(faces)
