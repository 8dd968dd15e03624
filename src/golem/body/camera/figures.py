"""Entities as a few coloured boxes each, by body plan and scaled to their real size.

A plan's boxes are in hundredths of the entity's width (across and forward, from its middle) and of
its height.
"""

import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

from golem.body.camera.colours import (
    DYES,
    FALLBACK,
    Colour,
    block_colour,
    colour_table,
    darker,
    lighter,
    rgb,
)
from golem.body.camera.scene import Figure
from golem.game.geometry import Bounds

Piece = tuple[Bounds, Colour]

_UNSEEN = "marker|interaction|_display|area_effect|lightning|item_spawner"
_SKINS = colour_table("""
    player,mannequin=c8966e villager,wandering_trader,witch=b8866a
    zombie,giant,zombie_villager=548442 husk,camel_husk=8a7858 drowned=528c88
    skeleton,skeleton_horse=c6c6c0 stray=a4b4b6 bogged=8c9c74 parched=c4b488
    wither_skeleton,wither,wither_skull=343436 creeper=54b048 enderman,ender_dragon=18161c
    pillager,vindicator,evoker,illusioner=949c9c piglin,piglin_brute=e0a080
    zombified_piglin,zoglin=d08c84 iron_golem=ccc2b6
    snow_golem,snowball,polar_bear,ghast,happy_ghast,panda,chicken=eeeeea copper_golem=c06c4e
    warden=12404a creaking=54483e blaze,fireball,small_fireball=f0b020 breeze=a4a4dc cow=54402e
    mooshroom=a82422 pig=eea4a2 sheep=c4a890 goat=e0dacc horse=8c5c30 donkey=847464 mule=54341e
    zombie_horse=4c7c48 llama,trader_llama=dcceac camel=d4a45c wolf=d0ccc8 fox=dc7c2c cat=a07c54
    ocelot=e4bc64 rabbit=94785a hoglin=b87c60 ravager=5c5852 sniffer=8c3426 armadillo=ac7068
    turtle=449c44 frog=c47c44 axolotl=f4b4d4 strider=9c3436 spider=3a302a cave_spider=1c3c44
    silverfish=7c8084 endermite=443058 slime=74c05c magma_cube=642410 shulker=946494 bee=ecc040
    bat=4c3c2c parrot=d82c20 phantom=445484 allay=58c8f0 vex=9cb0c8 cod=b49c74 salmon=a03c38
    tropical_fish=f08030 pufferfish=e8b83c tadpole=54402c dolphin=a4b4c8 squid=2c445c
    glow_squid=30a8a0 guardian=609484 elder_guardian=c0bcac nautilus,zombie_nautilus=c8a08c
    experience_orb=c0f040
    armor_stand,arrow,spectral_arrow,item_frame,glow_item_frame,painting,leash_knot=a88450
    trident,ender_pearl,eye_of_ender=347c6c egg=e4d4ac fishing_bobber,tnt=d03c2c
    falling_block=b4aa90
""")
_CLOTHES = colour_table("""
    zombie,giant=2c8c94 husk=5c503c drowned=6c6444 villager,zombie_villager=6c4c38 witch=442860
    wandering_trader,illusioner=3c5c9c pillager=583440 vindicator,evoker=303438 piglin=6c482c
""")
_EYES = colour_table("enderman,ender_dragon=d070f8 spider,cave_spider=e02020 creaking=f88c20")
_FLAMES = ((-50, 2, 30), (30, 12, 34), (-20, 34, 36), (36, 50, -50), (-54, 60, -40), (10, 98, 0))
_DARK = rgb("1c1a1c")


class Coat(NamedTuple):
    skin: Colour
    clothes: Colour
    eyes: Colour


def pieces_of(figure: Figure) -> list[Piece]:
    """In blocks from its feet: x across, y up and z forward."""
    if re.search(_UNSEEN, figure.kind):
        return []
    plan = next((plan for kinds, plan in _PLANS if re.search(kinds, figure.kind)), _lump)
    pieces = plan(_coat(figure))
    if figure.burning:
        flames = ((x, y, z, x + 16, y + 14, z + 16) for x, y, z in _FLAMES)
        pieces += [(flame, block_colour("fire")) for flame in flames]
    wide, tall = figure.size[0] / 100, figure.size[1] / 100
    scaled = [
        ((x0 * wide, y0 * tall, z0 * wide, x1 * wide, y1 * tall, z1 * wide), colour)
        for (x0, y0, z0, x1, y1, z1), colour in pieces
    ]
    if figure.sleeping and plan in (_person, _robed):
        return [
            ((b[0], b[2] + 0.15, 1.5 - b[4], b[3], b[5] + 0.15, 1.5 - b[1]), c) for b, c in scaled
        ]
    return scaled


def _coat(figure: Figure) -> Coat:
    kind = figure.kind
    skin = _SKINS.get(kind) or block_colour(figure.variety or kind)
    if "minecart" in kind:
        skin = darker(FALLBACK, 0.25)
    clothes = _CLOTHES.get(kind, skin)
    if kind == "sheep" and not figure.sheared:
        clothes = DYES.get(figure.variety or "white", skin)
    elif kind == "player":
        clothes = list(DYES.values())[4:][zlib.crc32((figure.name or "").encode()) % 12]
    return Coat(skin, clothes, _EYES.get(kind, _DARK))


def _pair(box: Bounds, colour: Colour) -> list[Piece]:
    x0, y0, z0, x1, y1, z1 = box
    return [(box, colour), ((-x1, y0, z0, -x0, y1, z1), colour)]


def _head(coat: Coat) -> list[Piece]:
    return [((-38, 76, -38, 38, 100, 38), coat.skin), *_pair((10, 86, 38, 28, 90, 39), coat.eyes)]


def _person(coat: Coat) -> list[Piece]:
    trousers = coat.skin if coat.clothes == coat.skin else rgb("3c4078")
    return [
        *_head(coat),
        ((-40, 95, -40, 40, 101, 40), darker(coat.skin, 0.55)),
        ((-40, 82, -40, 40, 95, -10), darker(coat.skin, 0.55)),
        ((-38, 38, -19, 38, 76, 19), coat.clothes),
        *_pair((39, 62, -19, 72, 76, 19), coat.clothes),
        *_pair((40, 39, -18, 71, 62, 18), coat.skin),
        *_pair((1, 0, -19, 38, 38, 19), trousers),
    ]


def _undead(coat: Coat) -> list[Piece]:
    return [
        *_head(coat),
        ((-38, 38, -19, 38, 76, 19), coat.clothes),
        *_pair((39, 64, -19, 72, 76, 95), coat.skin),
        *_pair((1, 0, -19, 38, 38, 19), rgb("443c80")),
    ]


def _gaunt(coat: Coat) -> list[Piece]:
    return [
        *_head(coat),
        *(((-34, y, -14, 34, y + 5, 14), coat.skin) for y in (40, 55, 63, 71)),
        ((-8, 40, -12, 8, 76, 4), darker(coat.skin, 0.2)),
        *_pair((36, 36, -9, 54, 76, 9), coat.skin),
        *_pair((10, 0, -9, 28, 40, 9), coat.skin),
    ]


def _robed(coat: Coat) -> list[Piece]:
    return [
        *_head(coat),
        ((-8, 74, 38, 8, 86, 54), darker(coat.skin, 0.12)),
        ((-40, 14, -28, 40, 76, 28), coat.clothes),
        ((-62, 52, 5, 62, 65, 52), darker(coat.clothes, 0.15)),
        *_pair((2, 0, -19, 36, 14, 19), darker(coat.clothes, 0.4)),
    ]


def _creeper(coat: Coat) -> list[Piece]:
    return [
        ((-42, 70, -42, 42, 100, 42), coat.skin),
        *_pair((10, 85, 42, 32, 93, 43), coat.eyes),
        ((-10, 77, 42, 10, 85, 43), coat.eyes),
        *_pair((10, 72, 42, 21, 81, 43), coat.eyes),
        ((-40, 22, -21, 40, 70, 21), coat.skin),
        *_pair((1, 0, 21, 42, 23, 62), darker(coat.skin, 0.2)),
        *_pair((1, 0, -62, 42, 23, -21), darker(coat.skin, 0.2)),
    ]


def _beast(coat: Coat) -> list[Piece]:
    return [
        ((-38, 40, -62, 38, 88, 52), coat.clothes),
        ((-25, 62, 52, 25, 100, 92), coat.skin),
        ((-14, 64, 92, 14, 77, 99), lighter(coat.skin, 0.3)),
        *_pair((11, 82, 92, 24, 89, 93), rgb("f0f0f0")),
        *_pair((11, 82, 93, 18, 89, 94), coat.eyes),
        *_pair((11, 0, 22, 35, 40, 46), coat.skin),
        *_pair((11, 0, -58, 35, 40, -34), coat.skin),
    ]


def _steed(coat: Coat) -> list[Piece]:
    return [
        ((-23, 45, -52, 23, 85, 48), coat.skin),
        ((-10, 70, 32, 10, 118, 58), coat.skin),
        ((-12, 104, 40, 12, 126, 86), coat.skin),
        ((-4, 85, 25, 4, 128, 40), darker(coat.skin, 0.5)),
        ((-5, 35, -62, 5, 82, -52), darker(coat.skin, 0.5)),
        *_pair((12, 114, 60, 13, 120, 66), coat.eyes),
        *_pair((7, 0, 30, 22, 45, 45), coat.skin),
        *_pair((7, 0, -50, 22, 45, -35), coat.skin),
    ]


def _bird(coat: Coat) -> list[Piece]:
    return [
        ((-45, 35, -60, 45, 85, 50), coat.skin),
        ((-28, 70, 35, 28, 122, 80), coat.skin),
        ((-24, 92, 80, 24, 106, 108), rgb("e8a838")),
        ((-12, 76, 80, 12, 92, 94), rgb("d02820")),
        *_pair((14, 108, 80, 28, 116, 82), coat.eyes),
        *_pair((12, 0, -8, 26, 35, 8), rgb("e8a838")),
    ]


def _spider(coat: Coat) -> list[Piece]:
    pieces: list[Piece] = [
        ((-23, 28, -62, 23, 85, -10), coat.skin),
        ((-17, 30, -10, 17, 78, 45), coat.skin),
        *_pair((4, 54, 45, 13, 66, 46), coat.eyes),
    ]
    for z in (-24, -8, 8, 24):
        pieces += _pair((15, 52, z - 3, 62, 62, z + 3), coat.skin)
        pieces += _pair((58, 0, z - 3, 64, 52, z + 3), coat.skin)
    return pieces


def _fish(coat: Coat) -> list[Piece]:
    return [
        ((-18, 10, -45, 18, 90, 65), coat.skin),
        ((-3, 0, -85, 3, 100, -45), darker(coat.skin, 0.25)),
        *_pair((18, 55, 42, 19, 72, 54), coat.eyes),
    ]


def _cube(coat: Coat) -> list[Piece]:
    return [*_lump(coat), *_pair((14, 55, 50, 34, 72, 51), coat.eyes)]


def _tub(coat: Coat) -> list[Piece]:
    return [
        ((-40, 0, -60, 40, 25, 60), darker(coat.skin, 0.2)),
        *_pair((34, 25, -60, 42, 90, 60), coat.skin),
        *(((-34, 25, z, 34, 90, z + 8), coat.skin) for z in (-60, 52)),
    ]


def _shaft(coat: Coat) -> list[Piece]:
    return [((-5, 0, -70, 5, 10, 50), coat.skin)]


def _lump(coat: Coat) -> list[Piece]:
    return [((-50, 0, -50, 50, 100, 50), coat.skin)]


_PLANS: tuple[tuple[str, Callable[[Coat], list[Piece]]], ...] = (
    ("boat$|raft$|minecart$", _tub),
    ("arrow$|trident", _shaft),
    ("horse$|donkey|mule|llama$|camel", _steed),
    ("cod|salmon|fish$|dolphin|tadpole|axolotl|endermite|phantom", _fish),
    ("slime|cube|ghast|guardian|squid|shulker$|nautilus|^bee|^bat|strider|frog", _cube),
    ("^(zombie|zombie_villager|zombified_piglin|husk|drowned|giant)$", _undead),
    ("skeleton|stray|bogged|parched|enderman|creaking|stand|blaze|breeze$|wither$", _gaunt),
    ("illager|trader|witch|vindicator|evoker$|illusioner", _robed),
    ("player|mannequin|piglin|golem|warden|allay|vex", _person),
    ("creeper", _creeper),
    ("spider", _spider),
    ("chicken|parrot", _bird),
    ("cow|shroom|pig|sheep|goat|wolf|fox|cat|ocelot|rabbit|glin|ravager|bear|panda", _beast),
    ("sniffer|armadillo|turtle|dragon$", _beast),
)
