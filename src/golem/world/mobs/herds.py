"""The animals that come with new land, and what is kept of those whose land is unloaded."""

import random

import msgspec
import numpy as np

from golem.game.blocks import BLOCK_TAGS, BLOCKS
from golem.game.geometry import MIN_Y, Vec, floor_of
from golem.game.terrain import ColumnKey
from golem.game.traits import COLLIDES, LAVA, TRAITS, WATER
from golem.world.entity import Entity
from golem.world.level import Level
from golem.world.mobs.birth import BABY_CHANCE, CHILDHOOD_TICKS, release, set_age, settle, wild_mob
from golem.world.mobs.habitats import Pack, has_room, packs_of, suits
from golem.world.mobs.mob import Mob

HERD_CHANCE = 0.1
TRIES_PER_ANIMAL = 4
_REGION_BITS = 5

_IS_SURFACE = TRAITS & (COLLIDES | WATER | LAVA) != 0
_IS_SURFACE[np.concatenate([BLOCKS[name].states for name in BLOCK_TAGS["leaves"]])] = False


class _Packed(msgspec.Struct, array_like=True):
    """Saved worlds hold these as they are: add a field only at the end, and with a default."""

    kind: str
    position: Vec
    health: float
    age_ticks: int
    colour: str | None
    sheared: bool


def put_away(level: Level, entity: Entity) -> None:
    """Take it out of the world until its column is loaded again. What can despawn does."""
    key = entity.column
    level.remove(entity)
    if entity.slept_at is not None:  # nothing ages while it is put away
        entity.age, entity.slept_at = entity.age + level.age - entity.slept_at, None
    if key and entity.health and (not isinstance(entity, Mob) or entity.persistent):
        level.roster.stowed.setdefault(key, []).append(_packed(level, entity))


def welcome(level: Level, key: ColumnKey) -> None:
    """A column has been loaded."""
    for kept in level.roster.stowed.pop(key, ()):
        if isinstance(kept, bytes):
            release(level, _unpacked(level, kept))
        else:
            level.add(kept)
    if _is_new(level, key) and level.spawning and level.rules["spawn_mobs"]:
        _populate(level, key)


def _packed(level: Level, entity: Entity) -> Entity | bytes:
    """A plain animal fits in about 50 bytes."""
    if not isinstance(entity, Mob) or entity.species.nature != "animal":
        return entity
    plain = not (entity.tags or entity.no_ai or entity.invulnerable or entity.saddled)
    if not plain or entity.name != entity.kind.name.title() or entity.floats or entity.effects:
        return entity
    growing, barren = min(level.age - entity.grows_up_at, -1), max(entity.breeds_at - level.age, 0)
    state = entity.health, growing if entity.baby else barren, entity.colour, entity.sheared
    return msgspec.msgpack.encode(_Packed(entity.kind.name, entity.position, *state))


def _unpacked(level: Level, data: bytes) -> Mob:
    kept = msgspec.msgpack.decode(data, type=_Packed)
    mob = Mob(kept.kind, kept.position)
    mob.health, mob.colour, mob.sheared = kept.health, kept.colour, kept.sheared
    set_age(level, mob, kept.age_ticks)
    return mob


def _is_new(level: Level, key: ColumnKey) -> bool:
    """One bit remembers each column."""
    (x, z), seen, mask = key, level.populated, (1 << _REGION_BITS) - 1
    region = x >> _REGION_BITS, z >> _REGION_BITS
    bit, before = 1 << ((z & mask) << _REGION_BITS | x & mask), seen.get(region, 0)
    seen[region] = before | bit
    return not before & bit


def _populate(level: Level, key: ColumnKey) -> None:
    """The same animals for a seed, in whatever order the land is explored."""
    rng = random.Random(f"herds {level.seed} {key}")
    packs = packs_of("animal", level.terrain.columns[key].biome)
    while packs and rng.random() < HERD_CHANCE:
        [pack] = rng.choices(packs, [pack.weight for pack in packs])
        _place_herd(level, key, pack, rng)


def _place_herd(level: Level, key: ColumnKey, pack: Pack, rng: random.Random) -> None:
    column, x, z = level.terrain.columns[key], rng.randrange(16), rng.randrange(16)
    for number in range(rng.randint(pack.least, pack.most)):
        for _ in range(TRIES_PER_ANIMAL):
            x, z = (max(0, min(15, at + rng.randrange(5) - rng.randrange(5))) for at in (x, z))
            ground = _IS_SURFACE[column.states[:, z, x]].nonzero()[0].max(initial=0)
            cell = key[0] * 16 + x, int(ground) + MIN_Y + 1, key[1] * 16 + z
            roomy = pack.kind and has_room(level.terrain, pack.kind, cell)
            if roomy and suits(level, pack.kind, cell, column.biome, rng):
                animal = wild_mob(level, pack.kind, floor_of(cell), rng)
                young = number > 0 and rng.random() < BABY_CHANCE
                set_age(level, animal, -CHILDHOOD_TICKS if young else 0)
                settle(level, animal)
                break
