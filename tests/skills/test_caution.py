"""What a careful player does about archers, crowds and wounds."""

import math

import pytest

from golem.body.entities import Entity
from golem.core.events import ReflexFired
from golem.core.tables.combat import CombatSettings
from golem.game.blocks import BLOCKS
from golem.game.shelter import is_sheltered
from golem.mind.needs import Needs
from golem.protocol.updates import EntityLooksChanged
from golem.skills.handwork.collecting import collect
from golem.skills.mining.prospecting import Prospector
from golem.skills.survival.sheltering import hiding_ticks
from tests.support.stage import Stage, tree

NO_HEALING = "gamerule natural_health_regeneration false"
SWORD, BLOCKS_TO_HIDE = "give Bot stone_sword", "give Bot cobblestone 32"


def arena(*setup):
    return Stage("time set midnight", *setup, difficulty="normal")


async def idle(stage, seconds):
    await stage.do("check_inventory")
    await stage.clock.drive(stage.clock.sleep(20 * seconds))


async def hides(stage, seconds=4):
    await idle(stage, seconds)
    return is_sheltered(stage.world.terrain, stage.player.position)


def needs_of(stage):
    needs = Needs(stage.tools.actor, stage.tools.abilities)
    needs.long_haul = True
    return needs


def test_a_wound_does_not_restart_an_archers_draw():
    archer = Entity(1, "skeleton", (0, 0, 0), EntityLooksChanged(1))
    archer.show(EntityLooksChanged(1, using_item=True, health=20), 100)
    archer.show(EntityLooksChanged(1, using_item=True, health=15), 108)
    assert archer.using_since == 100


@pytest.mark.parametrize("distance", [3, 6, 9, 13])
async def test_with_a_shield_a_lone_archer_never_hits(distance):
    stage = arena(SWORD, "give Bot shield", f"summon skeleton {distance} 64 0")
    await idle(stage, 25)
    assert ReflexFired("self_defense", "killed a skeleton.") in stage.events
    assert stage.player.damage_taken == 0


async def test_walls_itself_in_under_crossfire():
    stage = arena(SWORD, BLOCKS_TO_HIDE, "summon skeleton 12 64 0", "summon skeleton 0 64 12")
    assert await hides(stage)


async def test_without_armour_it_hides_from_a_crowd_in_the_open():
    stage = arena(SWORD, BLOCKS_TO_HIDE, *(f"summon zombie 11 64 {z}" for z in range(4)))
    assert await hides(stage, 10)
    assert stage.player.damage_taken == 0


async def test_hides_in_shallow_water():
    pool = "fill -20 64 -20 20 64 20 water"
    stage = arena(NO_HEALING, pool, BLOCKS_TO_HIDE, "damage Bot 13", "summon zombie 8 64 0")
    assert await hides(stage, 6)


async def test_steps_off_a_ledge_to_hide():
    ledge = "fill -9 63 -9 9 63 9 bedrock", "fill -1 62 0 -1 63 0 air"
    stage = arena(NO_HEALING, *ledge, BLOCKS_TO_HIDE, "damage Bot 13")
    stage.run("summon skeleton 7 64 0 {NoAI:1b}")
    assert await hides(stage)


async def test_does_not_follow_an_archer_out_of_sight():
    stage = arena(SWORD, "summon skeleton 13 64 0")
    stage.at_tick(25, "fill 10 64 -8 10 68 8 bedrock", "tp @e[type=skeleton] 13 64 0")
    stage.at_tick(26, "fill 10 64 -8 16 68 -8 bedrock", "fill 10 64 1 14 68 1 bedrock")
    await idle(stage, 3)
    assert ReflexFired("self_defense", "fought a skeleton.") in stage.events


async def test_fills_its_food_bar_to_heal_a_bad_wound():
    stage = arena(NO_HEALING, "damage Bot 8", "give Bot bread")
    stage.player.food = 18
    await idle(stage, 4)
    assert stage.player.food == 20


async def test_a_route_keeps_out_of_a_crowds_sight():
    stage = arena(*["summon zombie 20 64 0 {NoAI:1b}"] * 3)
    gaps = []
    stage.clock.on_tick(lambda: gaps.append(stage.body.distance_to((20, 64, 0))))
    await stage.do("navigate_to", position=[40, 64, 0])
    assert min(gaps) > 11


@pytest.mark.parametrize(
    ("mobs", "shield", "is_wanted"),
    [
        (["zombie"], False, True),
        (["zombie"] * 3, True, False),
        (["skeleton"], False, False),
        (["skeleton"], True, True),
    ],
)
async def test_leaves_ore_that_lies_in_a_nest(mobs, shield, is_wanted):
    stage = arena("setblock 8 64 0 iron_ore", *(f"summon {m} 22 64 0 {{NoAI:1b}}" for m in mobs))
    stage.run(*["give Bot shield"] * shield)
    await idle(stage, 3)
    assert bool(Prospector(stage.tools.actor, [BLOCKS["iron_ore"]]).targets()) == is_wanted


async def test_mines_on_when_ore_after_ore_is_out_of_reach():
    stage = arena("setblock 20 64 0 iron_ore")
    await idle(stage, 1)
    prospector = Prospector(stage.tools.actor, [BLOCKS["iron_ore"]])
    prospector.missed()
    assert prospector.targets()
    prospector.missed()
    assert not prospector.targets()
    prospector.found()
    assert prospector.targets()


@pytest.mark.parametrize(("time", "breaks_off"), [("noon", False), ("midnight", True)])
async def test_a_wounded_hunter_gives_up_at_night_even_under_ground(time, breaks_off):
    stage = arena(f"time set {time}", "fill 0 50 0 0 51 0 air", "tp Bot 0 50 0", "damage Bot 10")
    stage.player.food = 15
    await idle(stage, 1)
    assert needs_of(stage).outweigh("get_food") == breaks_off


@pytest.mark.parametrize(
    ("bread", "food", "first"), [(8, 20, "gather"), (0, 20, "gather"), (0, 4, "get_food")]
)
async def test_towards_dusk_it_begins_nothing_that_it_would_break_off(bread, food, first):
    stage = arena("time set 11500", SWORD, *tree(8, 0), *["give Bot bread"] * bread)
    stage.player.food = food
    await idle(stage, 1)
    needs = needs_of(stage)
    assert needs.most_pressing()[0] == first
    assert not needs.outweigh(first)


async def test_climbs_out_for_food_before_mining_with_none():
    stage = arena("time set noon", SWORD, "fill 0 44 0 0 45 0 air", "tp Bot 0 44 0")
    await idle(stage, 1)
    assert needs_of(stage).most_pressing() == ("get_food", {"points": 48})


async def test_cuts_a_niche_where_no_wall_would_stand():
    cliff = "fill -6 70 -6 -1 76 6 stone", "setblock 0 72 0 stone", "tp Bot 0 73 0"
    perch = "setblock 7 72 0 stone", "summon skeleton 7 73 0 {NoAI:1b}"
    stage = arena(NO_HEALING, *cliff, *perch, "give Bot iron_pickaxe", "damage Bot 13")
    stage.run(BLOCKS_TO_HIDE)
    assert await hides(stage, 8)


async def test_a_roof_does_not_make_a_ledge_a_place_for_walls():
    ledge = "fill -9 63 -9 9 63 9 bedrock", "fill -1 62 0 -1 63 0 air"
    stage = arena(*ledge, "fill -9 66 -9 9 66 9 bedrock", BLOCKS_TO_HIDE)
    await idle(stage, 1)
    assert hiding_ticks(stage.body, (3, 64, 0)) < hiding_ticks(stage.body) == math.inf


async def test_digs_away_from_a_crowd_that_will_not_leave():
    crowd = [f"summon zombie 6 40 {z} {{NoAI:1b}}" for z in (-1, 0, 0, 1)]
    stage = arena("fill 0 40 -1 9 41 1 air", "tp Bot 0 40 0", BLOCKS_TO_HIDE, *crowd)
    stage.run("give Bot iron_pickaxe")
    await stage.do("navigate_to", position=[-3, 30, 0])
    assert stage.clock.tick < 60 * 20
    assert stage.player.damage_taken == 0


async def test_plans_no_digging_under_water_that_outlasts_its_air():
    flooded = "fill -1 55 -1 6 63 1 bedrock", "fill 0 60 0 0 63 0 water", "fill 1 60 0 2 61 0 water"
    stage = arena(*flooded, "fill 3 60 0 3 61 0 deepslate", "fill 4 60 0 4 61 0 air")
    stage.run("give Bot iron_pickaxe")
    assert (await stage.call("navigate_to", position=[4, 60, 0])).code == "unreachable"
    assert "self_preservation" not in [e.reflex for e in stage.events if isinstance(e, ReflexFired)]


@pytest.mark.parametrize("zombies", [0, 3])
async def test_lets_a_drop_lie_that_fell_among_mobs(zombies):
    pit = "fill 2 60 0 2 63 0 air", "setblock 1 63 0 air", "fill 12 60 0 12 61 0 air"
    mobs = ["summon zombie 12 60 0 {NoAI:1b}"] * zombies
    stage = arena(*pit, *mobs, 'summon item 2 60 0 {Item:{id:"raw_iron"}}')
    await idle(stage, 1)
    await stage.clock.drive(collect(stage.tools.actor))
    assert stage.count("raw_iron") == (not zombies)


async def test_leaves_an_archers_sight_to_fight_other_mobs():
    stage = arena(SWORD, "summon skeleton 0 64 12", "summon zombie 3 64 0 {NoAI:1b}")
    stage.tools.actor.combat = CombatSettings(defense="rules")  # the network would not be hit
    stage.clock.on_tick(lambda: [setattr(mob, "health", 20) for mob in zombies_of(stage)])
    await idle(stage, 10)
    assert ReflexFired("self_defense", "took cover from a skeleton.") in stage.events
    assert stage.player.damage_taken <= 5


def zombies_of(stage):
    return [mob for mob in stage.world.entities.values() if mob.kind.name == "zombie"]


async def test_leaves_a_deep_pool_to_build_its_shelter():
    pool = "fill -4 60 -4 4 63 4 stone", "fill -3 62 -3 3 63 3 water"
    stage = Stage(*pool, BLOCKS_TO_HIDE, "tp Bot 0 63 0")
    await stage.do("build_shelter")
    assert stage.block(*stage.body.feet) == "air"


async def test_a_field_of_blocks_out_of_reach_is_not_tried_one_by_one():
    stage = Stage("tp Bot 0 64 0", "fill -12 72 -12 12 72 12 clay")
    tried, avoid = [], stage.tools.actor.avoid
    stage.tools.actor.avoid = lambda *cells: (tried.extend(cells), avoid(*cells))
    outcome = await stage.call("harvest_block", block="clay")
    assert outcome.code == "not_found"
    assert 0 < len(tried) < 150
