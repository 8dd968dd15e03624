"""Small moves, equipment, gifts, and going back after a death."""

import pytest

from golem.ability.ranks import Roster
from golem.body.inventory import OWN_LAYOUT
from golem.game.geometry import cell_of
from golem.game.stack import Stack
from tests.support.stage import Stage

START = "tp Bot 0 64 0"


def verdict(outcome):
    return outcome.status, outcome.code


@pytest.mark.parametrize("goal", [(7, 64, 3), (-5, 64, -5), (0, 64, -6), (-2, 64, 9)])
async def test_move_to_walks_straight(goal):
    stage = Stage(START)
    await stage.do("move_to", position=list(goal))
    assert cell_of(stage.player.position) == goal


async def test_move_to_takes_steps_and_small_drops():
    stage = Stage(START, "fill 2 64 -1 4 64 1 stone", "fill 3 65 -1 4 65 1 stone")
    await stage.do("move_to", position=[7, 64, 0])
    assert (cell_of(stage.player.position), stage.player.health) == ((7, 64, 0), 20)


@pytest.mark.parametrize(
    ("obstacle", "named"),
    [
        ("fill 4 64 -3 4 65 3 dirt", "dirt"),
        ("fill 4 63 -3 5 63 3 lava", "lava"),
        ("fill 4 63 -3 5 63 3 water", "water"),
        ("fill 4 60 -3 5 63 3 air", "drop"),
    ],
)
async def test_move_to_stops_before_trouble(obstacle, named):
    stage = Stage(START, "give Bot dirt 9", obstacle)
    outcome = await stage.call("move_to", position=[8, 64, 0])
    assert verdict(outcome) == ("partial", "blocked") and named in outcome.message
    assert (cell_of(stage.player.position), stage.player.health) == ((3, 64, 0), 20)
    assert stage.count("dirt") == 9


async def test_a_jump_leaves_the_ground_once():
    stage, heights = Stage(START), []
    stage.clock.on_tick(lambda: heights.append(stage.player.position[1]))
    await stage.do("jump")
    assert max(heights) > 65 and heights[-1] == 64


async def test_sneaking_outlasts_other_calls():
    stage = Stage(START)
    await stage.do("set_sneak", sneak=True)
    await stage.do("move_to", position=[2, 64, 0])
    await stage.do("wait", seconds=0.2)
    assert stage.player.session.keys.sneak
    await stage.do("set_sneak", sneak=False)
    assert not stage.player.session.keys.sneak


async def test_equips_armour_and_the_off_hand():
    stage = Stage("give Bot iron_boots", "give Bot shield", "give Bot torch 3")
    inventory = stage.body.inventory
    await stage.do("equip_item", item="iron_boots")
    await stage.do("equip_item", item="iron_boots")
    await stage.do("equip_item", item="shield")
    assert (inventory.worn[3], inventory.offhand) == (Stack("iron_boots", 1), Stack("shield", 1))
    await stage.do("equip_item", item="torch", offhand=True)
    assert (inventory.offhand, inventory.counts()) == (Stack("torch", 3), {"shield": 1})
    assert verdict(await stage.call("equip_item", item="iron_helmet")) == ("unmet", "missing_item")


def with_guest(*setup):
    stage = Stage(START, "give Bot bread 9")
    stage.tools.actor.roster = Roster(trusted=["Ann"])
    stage.world.join("Ann")
    stage.run(*setup)
    return stage, stage.world.players["Ann"]


@pytest.mark.parametrize("place", ["12 64 -7", "0 64 0", "-1 64 1", "-6 64 0"])
async def test_a_gift_reaches_its_player(place):
    stage, ann = with_guest(f"tp Ann {place}")
    await stage.do("give_item", player="Ann", item="bread", count=4)
    assert (ann.count("bread"), stage.count("bread")) == (4, 5)


async def test_a_gift_that_is_not_taken_is_fetched_back():
    stage, _ = with_guest("tp Ann 6 64 0", "give Ann stone 2304")
    outcome = await stage.call("give_item", player="Ann", item="bread", count=4)
    assert verdict(outcome) == ("failed", "refused") and stage.count("bread") == 9


async def test_a_gift_needs_the_item_and_the_player():
    stage, _ = with_guest()
    too_many = await stage.call("give_item", player="Ann", item="bread", count=10)
    assert verdict(too_many) == ("unmet", "missing_item")
    assert (await stage.call("give_item", player="Bob", item="bread")).code == "not_found"


async def died_at_the_far_end(*setup):
    stage = Stage("tp Bot 30 64 5", "give Bot diamond 3", "give Bot iron_helmet", "give Bot shield")
    stage.at_tick(stage.clock.tick + 100, "kill Bot")
    assert (await stage.call("wait", seconds=10)).code == "died"
    await stage.do("wait", seconds=1)
    stage.run(*setup)
    return stage


async def test_recovers_items_and_dresses():
    stage = await died_at_the_far_end()
    await stage.do("recover_items")
    inventory = stage.body.inventory
    assert stage.count("diamond") == 3
    assert (inventory.worn[0].item, inventory.offhand.item) == ("iron_helmet", "shield")
    assert verdict(await stage.call("recover_items")) == ("unmet", "not_found")


async def test_recovers_items_that_have_floated_up():
    stage = Stage("give Bot diamond 5", "fill 10 50 0 12 63 2 water")
    stage.at_tick(20, "tp Bot 11 50 1", "kill Bot")
    await stage.call("wait", seconds=4)
    await stage.do("wait", seconds=30)
    await stage.do("recover_items")
    assert stage.count("diamond") == 5


async def test_says_so_when_the_items_are_gone():
    stage = await died_at_the_far_end("kill @e[type=item]")
    assert verdict(await stage.call("recover_items")) == ("failed", "not_found")


async def test_organizes_the_inventory():
    gifts = ("dirt 200", "diamond 70", "wooden_pickaxe", "rotten_flesh 5", "bread 2", "stick 64")
    stage = Stage(START, *(f"give Bot {gift}" for gift in (*gifts, "iron_pickaxe", "stone_sword")))
    await stage.do("drop_item", item="diamond", count=10)
    stage.run("kill @e[type=item]")
    await stage.do("organize_inventory")
    inventory = stage.body.inventory
    hotbar = [stack and stack.item for stack in map(inventory.at, OWN_LAYOUT.hotbar)]
    assert (hotbar[0], hotbar[1], hotbar[6], hotbar[8]) == (
        "stone_sword",
        "iron_pickaxe",
        "dirt",
        "bread",
    )
    assert Stack("diamond", 60) in inventory.stacks() and Stack("dirt", 64) in inventory.stacks()
    assert [stage.count(item) for item in ("dirt", "diamond", "stick")] == [64, 60, 64]
