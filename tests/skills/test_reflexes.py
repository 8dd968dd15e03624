import asyncio

import pytest

from golem.body.stalemates import INTERRUPTIONS_TO_GIVE_UP, SHUNNING_TICKS
from golem.core.events import ReflexFired
from golem.game.geometry import cell_of
from golem.game.shelter import is_sheltered
from tests.support.stage import Stage, tree

NO_HEALING = "gamerule natural_health_regeneration false"


def arena(*setup):
    return Stage("time set midnight", *setup, difficulty="normal")


def fired(stage):
    return [event.reflex for event in stage.events if isinstance(event, ReflexFired)]


async def idle(stage, seconds):
    await stage.do("check_inventory")
    await stage.clock.drive(stage.clock.sleep(20 * seconds))


def sheltered(stage):
    return is_sheltered(stage.world.terrain, stage.player.position)


async def test_work_resumes_after_a_fight():
    stage = arena("give Bot stone_sword", *tree(3, 0))
    stage.at_tick(40, "summon zombie -3 64 0")
    await stage.do("harvest_block", block="oak_log", count=4)
    assert "self_defense" in fired(stage)
    assert ReflexFired("self_defense", "killed a zombie.") in stage.events


async def test_a_furnace_is_tended_through_a_fight():
    stage = arena("give Bot stone_sword", "setblock 1 64 0 furnace", "give Bot raw_iron 3")
    stage.run("give Bot coal")
    stage.at_tick(100, "summon zombie -6 64 0")
    await stage.do("smelt_item", item="raw_iron", count=3)
    assert ("self_defense" in fired(stage), stage.count("iron_ingot")) == (True, 3)


async def test_eats_in_the_middle_of_work_and_spares_what_sickens():
    stage = arena("give Bot rotten_flesh", "give Bot bread 8", "effect give Bot hunger 3 200")
    await stage.do("navigate_to", position=[60, 64, 0])
    assert stage.player.food > 14
    assert stage.count("bread") < 8
    assert stage.count("rotten_flesh") == 1


async def test_respawns_and_remembers_where_its_things_lie():
    stage = arena("tp Bot 30 64 5")
    stage.at_tick(30, "kill Bot")
    await idle(stage, 5)
    assert (stage.player.health, stage.body.death_site) == (20, (30, 64, 5))
    assert fired(stage) == ["auto_respawn"]


@pytest.mark.parametrize("gear", [[], ["give Bot cobblestone 16"]])
async def test_hides_when_hurt_and_heals(gear):
    stage = arena(*gear, "damage Bot 13", "give Bot cooked_beef 4", "summon zombie 8 64 0")
    await idle(stage, 40)
    assert "bunker" in fired(stage)
    assert stage.player.deaths == 0
    assert stage.player.health >= 18


async def test_never_digs_in_over_lava():
    stage = arena(NO_HEALING, "fill -9 61 -9 9 61 9 lava", "damage Bot 13", "give Bot iron_sword")
    stage.run("summon zombie 7 64 0")
    await idle(stage, 20)
    assert not stage.body.dug
    assert stage.player.deaths == 0


async def test_a_reflex_can_be_switched():
    stage = arena("summon zombie 7 64 0")
    await stage.do("set_reflex", reflex="self_defense", on=False)
    await stage.do("set_reflex", reflex="cowardice", on=True)
    await idle(stage, 15)
    assert set(fired(stage)) == {"cowardice"}
    assert stage.player.damage_taken == 0
    assert "'cowardice'" in (await stage.call("set_reflex", reflex="coward", on=True)).message


async def test_a_failing_reflex_backs_off():
    stage = arena("give Bot bread", "effect give Bot hunger 3 200")
    send = stage.body.send
    stage.body.send = lambda input: None if type(input).__name__ == "UseItem" else send(input)
    await idle(stage, 60)
    assert 3 <= fired(stage).count("auto_eat") <= 9


async def test_when_idle_it_dresses_and_picks_things_up_but_not_what_it_dropped():
    stage = arena(
        "give Bot iron_helmet", "give Bot stick", 'summon item 0 64 -4 {Item:{id:"coal"}}'
    )
    await stage.do("drop_item", item="stick")
    await idle(stage, 10)
    assert stage.body.inventory.worn[0].item == "iron_helmet"
    assert (stage.count("coal"), stage.count("stick")) == (1, 0)


async def test_when_idle_it_looks_at_a_player():
    stage = arena()
    stage.world.join("Ada")
    stage.run("tp Ada 5 64 0")
    await idle(stage, 3)
    assert stage.body.gaze.yaw == pytest.approx(-90)


async def test_works_loose_from_a_cobweb():
    stage = arena("give Bot iron_sword", "fill 0 64 0 0 65 0 cobweb")
    await stage.do("navigate_to", position=[8, 64, 0])


async def test_cancel_task_stops_the_work_under_way():
    stage = arena()
    await idle(stage, 1)

    async def interrupt():
        walking = asyncio.create_task(stage.tools.call("navigate_to", {"position": [90, 64, 0]}))
        await stage.clock.sleep(20)
        second = await stage.tools.call("jump", {})
        await stage.tools.call("cancel_task", {})
        return second, await walking

    second, first = await stage.clock.drive(interrupt())
    assert (second.code, first.status) == ("busy", "cancelled")
    assert stage.body.feet[0] < 10


@pytest.mark.parametrize(
    "setup",
    [
        [],
        ["fill -20 63 -20 20 63 20 bedrock", "give Bot dirt 10"],
        ["fill -4 60 -4 4 63 4 sand"],
        ["fill -3 58 -3 3 63 3 water"],
        ["fill -12 64 -12 12 64 12 snow[layers=4]"],
        ["fill -12 64 -12 12 64 12 oak_slab", "tp Bot 0.5 64.5 0.5", "give Bot dirt 16"],
        ["fill -9 40 0 9 41 0 air", "tp Bot 0 40 0", "give Bot cobblestone 4"],
    ],
    ids=["grass", "bedrock", "sand", "pond", "snow", "slabs", "tunnel"],
)
async def test_builds_a_shelter_and_gets_out_again(setup):
    stage = arena(*setup)
    await stage.do("build_shelter")
    assert sheltered(stage)
    await stage.do("navigate_to", position=[7, stage.body.feet[1] if "tp" in str(setup) else 64, 0])


async def test_sleeps_in_a_carried_bed_only_at_night():
    stage = arena("give Bot red_bed")
    await stage.do("sleep")
    assert stage.world.day_time % 24_000 < 200
    assert "only at night" in (await stage.call("sleep")).message


async def test_eats_on_request_only_when_hungry():
    stage = arena("give Bot apple")
    assert (await stage.call("eat")).status == "unmet"
    stage.player.food = 16
    await stage.do("wait", seconds=1)
    await stage.do("eat")
    assert (stage.player.food, stage.count("apple")) == (20, 0)


async def test_runs_for_a_head_start_before_it_digs_in():
    stage = arena(NO_HEALING, "damage Bot 13", "summon zombie 4 64 0")
    await idle(stage, 20)
    assert sheltered(stage)
    assert stage.player.health == 7


async def test_a_bunker_is_left_when_it_fills_with_gravel():
    stage = arena(NO_HEALING, "damage Bot 13", "give Bot dirt 16", "give Bot iron_shovel")
    stage.run("summon zombie 8 64 0")
    stage.at_tick(100, "kill @e[type=zombie]", "fill 0 64 0 0 65 0 gravel")
    await idle(stage, 20)
    assert "self_preservation" in fired(stage)
    assert stage.player.deaths == 0


async def test_builds_nothing_in_a_house_and_breaks_no_torch():
    stage = arena("fill -3 63 -3 3 68 3 oak_planks hollow", "give Bot dirt 16")
    await stage.do("build_shelter")
    stage.run("fill 10 63 -9 30 63 9 bedrock", "setblock 21 64 0 torch", "tp Bot 20 64 0")
    await stage.do("wait", seconds=1)
    assert stage.count("dirt") == 16
    await stage.do("build_shelter")
    assert stage.block(21, 64, 0) == "torch"


async def test_backs_away_from_spreading_lava():
    stage = arena()
    stage.at_tick(30, "setblock 2 64 0 lava")
    await idle(stage, 15)
    assert stage.player.damage_taken == 0


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("wait", {"seconds": 8}),
        ("navigate_to", {"position": [40, 64, 0]}),
        ("obtain", {"item": "oak_log", "count": 4}),
    ],
)
async def test_leaves_lava_at_once_whatever_it_is_doing(depth, tool, arguments):
    pool = f"fill -1 {64 - depth} 9 1 63 11 lava"
    stage = Stage(pool, *tree(5, -4), "effect give Bot fire_resistance 100")
    stage.at_tick(41, "tp Bot 0 63 10")
    around_feet = []
    stage.clock.on_tick(lambda: around_feet.append(stage.block(*cell_of(stage.player.position))))
    await stage.do(tool, **arguments)
    assert 0 < around_feet.count("lava") < 40


async def test_puts_itself_out_with_its_bucket():
    stage = arena("give Bot water_bucket")
    stage.player.fire_ticks = 300
    await idle(stage, 5)
    assert stage.player.damage_taken <= 2
    assert stage.count("water_bucket") == 1


async def test_digs_through_a_roof_for_air():
    stage = arena("fill -1 61 -1 1 62 1 water", "tp Bot 0 61 0")
    await idle(stage, 30)
    assert stage.player.damage_taken == 0


async def test_shuts_a_tunnel_against_a_crowd():
    crowd = [f"summon zombie {x} 40 0" for x in (5, 5, 6, 6, 7, 7)]
    stage = arena("fill 0 40 0 9 41 0 air", "tp Bot 0 40 0", "give Bot cobblestone 8", *crowd)
    await idle(stage, 20)
    assert (stage.block(1, 40, 0), stage.player.damage_taken) == ("cobblestone", 0)


def flooded_gallery(*setup):
    """Short enough for a route to dive into, but under its roof the reflex turns back early."""
    return Stage(
        "fill 1 59 -3 17 63 3 bedrock",
        "fill 2 61 0 14 62 0 water",
        "setblock 2 63 0 water",
        "fill 15 61 0 15 62 0 clay",
        *setup,
    )


async def test_takes_another_target_when_a_reflex_keeps_turning_it_back():
    stage = flooded_gallery("setblock -55 64 0 clay")
    await stage.do("harvest_block", block="clay")
    assert stage.block(-55, 64, 0) == "air"
    assert fired(stage) == ["self_preservation"] * INTERRUPTIONS_TO_GIVE_UP


async def test_fails_when_a_reflex_bars_the_only_way_and_later_tries_again():
    stage = flooded_gallery()
    for target in ([15, 61, 0], [15, 62, 0]):
        outcome = await stage.call("dig_block", position=target)
        assert outcome.code == "unreachable" and "turning me back" in outcome.message
        assert len(fired(stage)) == INTERRUPTIONS_TO_GIVE_UP
    await stage.do("navigate_to", position=[-3, 64, 0])
    stage.run("fill 2 61 0 14 63 0 air")
    await idle(stage, SHUNNING_TICKS // 20)
    await stage.do("navigate_to", position=[14, 61, 0])
    assert stage.player.damage_taken == 0


async def test_fights_won_in_one_place_are_no_stalemate():
    stage = arena("give Bot diamond_sword", "gamerule mob_drops false")
    for tick in range(20, 620, 150):
        stage.at_tick(tick, "summon zombie 2 64 0")
    await stage.do("wait", seconds=35)
    assert fired(stage).count("self_defense") > INTERRUPTIONS_TO_GIVE_UP
    assert not stage.body.stalemates.places()


async def test_a_coward_runs_from_its_work_and_comes_back_to_it():
    stage = arena(*tree(3, 0))
    await stage.do("set_reflex", reflex="self_defense", on=False)
    await stage.do("set_reflex", reflex="cowardice", on=True)
    stage.at_tick(40, "summon zombie -5 64 0")
    stage.at_tick(200, "kill @e[type=zombie]")
    await stage.do("harvest_block", block="oak_log", count=4)
    assert ReflexFired("cowardice", "ran from a zombie.") in stage.events
    assert stage.player.damage_taken == 0


async def test_a_coward_goes_round_a_mob_that_stays_by_its_way():
    stage = arena("summon zombie 20 64 0 {NoAI:1b}")
    await stage.do("set_reflex", reflex="cowardice", on=True)
    await stage.do("navigate_to", position=[40, 64, 0])
    assert set(fired(stage)) == {"cowardice"}


async def test_a_coward_gives_up_a_block_that_a_mob_stands_by():
    stage = arena("summon zombie 20 64 0 {NoAI:1b}", "setblock 21 64 0 clay")
    await stage.do("set_reflex", reflex="cowardice", on=True)
    assert (await stage.call("dig_block", position=[21, 64, 0])).code == "unreachable"
    assert 0 < fired(stage).count("cowardice") <= 15


async def test_a_cornered_coward_backs_off():
    stage = arena("fill -1 63 -1 7 66 1 bedrock hollow", "summon zombie 6 64 0 {NoAI:1b}")
    await stage.do("set_reflex", reflex="cowardice", on=True)
    await idle(stage, 30)
    firings = [event for event in stage.events if isinstance(event, ReflexFired)]
    assert 0 < len(firings) <= 10 and all(event.failed for event in firings)


async def test_unstuck_cuts_a_cobweb_that_holds_it():
    stage = arena("give Bot iron_sword", "setblock 0 63 0 cobweb", "tp Bot 0 63 0")
    await stage.do("navigate_to", position=[8, 64, 0])
    assert ReflexFired("unstuck", "cut itself out of cobweb.") in stage.events


async def test_a_walk_fails_when_wriggling_loose_does_not_help():
    stage = arena("effect give Bot slowness 600 10")
    outcome = await stage.call("navigate_to", position=[8, 64, 0])
    assert outcome.code == "unreachable", outcome
    assert set(fired(stage)) == {"unstuck"}
