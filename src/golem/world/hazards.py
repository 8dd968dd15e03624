"""What the world itself does to a body: falls, water, fire, thorns, walls and the void."""

import math

from golem.core.clock import TICKS_PER_SECOND
from golem.game.air import FULL_AIR_TICKS
from golem.game.blocks import block_of, properties_of
from golem.game.geometry import MIN_Y, Vec, cell_of
from golem.game.traits import WATER, has_trait
from golem.world.blocks.farmland import trample
from golem.world.effects import give_effect, tick_effects
from golem.world.entity import Entity, Living
from golem.world.health import hurt
from golem.world.level import Level
from golem.world.player import Player
from golem.world.sky import is_rained_on
from golem.world.species import LAND_SOFTLY, NEVER_DROWN, WATER_BOUND
from golem.world.surroundings import Surroundings

SAFE_FALL = 3
VOID_Y = MIN_Y - 64
VOID_DAMAGE = 4
LAVA_DAMAGE = 4
LAVA_BURN_TICKS = 15 * TICKS_PER_SECOND
FIRE_BURN_TICKS = 8 * TICKS_PER_SECOND
PLAYER_CATCHES_FIRE_TICKS = 20
DROWNING_DAMAGE = 2
GASP_TICKS = 20
AIR_PER_BREATH = 4

_TOUCH_DAMAGE = {
    "cactus": (1, "cactus"),
    "campfire": (1, "campfire"),
    "fire": (1, "in_fire"),
    "soul_campfire": (2, "campfire"),
    "soul_fire": (2, "in_fire"),
}
_FALL_SHARE = {"hay_block": 0.2, "honey_block": 0.2, "slime_block": 0.0, "powder_snow": 0.0}


def endure(level: Level, entity: Entity, before: Vec) -> None:
    """One tick in the entity's surroundings. `before` is where it was a tick ago."""
    around = entity.surroundings(level.terrain)
    if isinstance(entity, Living):
        _live(level, entity, around, before)
    _burn(level, entity, around)
    for name in around.harmful:
        if name in _TOUCH_DAMAGE:
            hurt(level, entity, *_TOUCH_DAMAGE[name])
    if entity.position[1] < VOID_Y:
        hurt(level, entity, VOID_DAMAGE if isinstance(entity, Living) else math.inf, "out_of_world")


def _live(level: Level, living: Living, around: Surroundings, before: Vec) -> None:
    if living.cooldown_ticks:
        living.cooldown_ticks -= 1
    if living.effects:
        tick_effects(level, living)
    if living.kind.name in WATER_BOUND and not around.in_water:
        _gasp(level, living)
    elif around.under_water or living.air_ticks < FULL_AIR_TICKS:
        _breathe(level, living, around)
    if around.in_wall:
        hurt(level, living, 1, "in_wall")
    if around.harmful:
        _brush_plants(level, living, around, before)
    on_magma = living.motion.on_ground and block_of(around.floor).name == "magma_block"
    if on_magma and not (isinstance(living, Player) and living.session.keys.sneak):
        hurt(level, living, 1, "hot_floor")


def _breathe(level: Level, living: Living, around: Surroundings) -> None:
    gills = "water_breathing" in living.effects or "conduit_power" in living.effects
    if not around.under_water or gills or living.kind.name in NEVER_DROWN:
        living.air_ticks = min(FULL_AIR_TICKS, living.air_ticks + AIR_PER_BREATH)
    else:
        _gasp(level, living)


def _gasp(level: Level, living: Living) -> None:
    living.air_ticks -= 1
    if living.air_ticks <= -GASP_TICKS:
        living.air_ticks = 0
        hurt(level, living, DROWNING_DAMAGE, "drown")


def _brush_plants(level: Level, living: Living, around: Surroundings, before: Vec) -> None:
    x, _, z = living.position
    if (
        "sweet_berry_bush" in around.harmful
        and max(abs(x - before[0]), abs(z - before[2])) >= 0.003
    ):
        hurt(level, living, 1, "sweet_berry_bush")
    if "wither_rose" in around.harmful and level.difficulty != "peaceful":
        give_effect(level, living, "wither", 1, 2 * TICKS_PER_SECOND)


def _burn(level: Level, entity: Entity, around: Surroundings) -> None:
    """Below zero, `fire_ticks` counts how much longer a player can stand in fire unlit."""
    unlit = -PLAYER_CATCHES_FIRE_TICKS if isinstance(entity, Player) else 0
    if around.in_lava:
        entity.fire_ticks = LAVA_BURN_TICKS
        hurt(level, entity, LAVA_DAMAGE, "lava")
    elif around.in_water or (entity.fire_ticks > 0 and is_rained_on(level, cell_of(entity.eye))):
        entity.fire_ticks = unlit
    elif "fire" in around.harmful or "soul_fire" in around.harmful:
        catching = entity.fire_ticks < 0
        entity.fire_ticks = entity.fire_ticks + 1 if catching else FIRE_BURN_TICKS
    elif entity.fire_ticks > 0:
        if entity.fire_ticks % TICKS_PER_SECOND == 0:
            hurt(level, entity, 1, "on_fire")
        entity.fire_ticks -= 1
    else:
        entity.fire_ticks = unlit


def track_fall(level: Level, living: Living, from_y: float) -> None:
    """Follow one move that began at this height, and hurt the body if it landed hard."""
    drop = from_y - living.position[1]
    if drop <= 0 and not living.fall_distance:
        return
    around = living.surroundings(level.terrain)
    if drop < 0 or around.in_water or _is_slowed(level, living, around, drop):
        living.fall_distance = 0.0
        return
    living.fall_distance += drop
    if around.in_lava:
        living.fall_distance /= 2
    if living.motion.on_ground:
        _land(level, living, around.floor)
        living.fall_distance = 0.0


def _is_slowed(level: Level, living: Living, around: Surroundings, drop: float) -> bool:
    if around.slows_falls or "slow_falling" in living.effects or "levitation" in living.effects:
        return True
    # A fast fall can pass clean through a layer of water between two ticks.
    x, y, z = cell_of(living.position)
    passed = range(y + 1, math.floor(living.position[1] + drop) + 1)
    return drop >= 1 and any(has_trait(level.terrain.get((x, at, z)), WATER) for at in passed)


def _land(level: Level, living: Living, floor: int) -> None:
    block, distance = block_of(floor), living.fall_distance
    share, cause = _FALL_SHARE.get(block.name, 1.0), "fall"
    if "beds" in block.tags:
        distance /= 2
    elif block.name == "farmland":
        trample(level, living)
    elif block.name == "pointed_dripstone":
        spike = properties_of(floor)
        if (spike["vertical_direction"], spike["thickness"]) == ("up", "tip"):
            distance, share, cause = distance + 2.5, 2.0, "stalagmite"
    excess = distance + 1e-6 - SAFE_FALL - living.effects.get("jump_boost", 0)
    if living.kind.name not in LAND_SOFTLY:
        hurt(level, living, math.floor(excess * share), cause)
