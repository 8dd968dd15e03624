import pytest

from golem.game.blocks import properties_of
from golem.protocol import updates
from tests.support.stage import Stage, tree

POND = "fill 5 62 -2 9 63 2 water"
FIELD = ("setblock 2 63 0 water", "fill 3 63 -1 5 63 1 farmland[moisture=7]")
RIPE_WHEAT = (*FIELD, "fill 3 64 -1 5 64 1 wheat[age=7]")


def staged(*setup, give=()):
    return Stage("tp Bot 0 64 0", *setup, *(f"give Bot {item}" for item in give))


@pytest.mark.parametrize(
    ("item", "count", "give", "setup"),
    [
        ("water_bucket", 2, ["bucket 2"], [POND]),
        ("potion", 3, ["glass_bottle 3"], ["setblock 6 63 0 water"]),
        ("lava_bucket", 1, ["bucket"], ["setblock 6 63 0 lava"]),
        ("stripped_oak_log", 2, [], tree(5, 0)),
        ("carved_pumpkin", 1, ["shears"], ["setblock 5 64 0 pumpkin"]),
        ("red_concrete", 2, ["red_concrete_powder 2", "iron_pickaxe"], [POND]),
        ("red_concrete", 2, ["red_concrete_powder 2", "iron_pickaxe", "water_bucket"], []),
        ("obsidian", 3, ["diamond_pickaxe", "water_bucket"], ["fill 5 63 -1 7 63 1 lava"]),
        ("obsidian", 1, ["diamond_pickaxe", "water_bucket", "lava_bucket"], []),
        ("snowball", 3, ["stick 2", "oak_planks 5"], ["fill 4 64 0 6 64 1 snow"]),
        ("string", 1, ["shears", "iron_sword"], ["setblock 4 64 0 cobweb"]),
        ("cobweb", 1, ["shears", "iron_sword"], ["setblock 4 64 0 cobweb"]),
        ("sweet_berries", 2, [], ["setblock 5 64 0 sweet_berry_bush[age=3]"]),
        ("oak_sapling", 1, [], tree(5, 0)),
        ("cod", 1, ["fishing_rod"], [POND]),
        ("bread", 1, ["wheat_seeds 3", "oak_log 3", "bone 8"], []),
        ("carrot", 5, ["carrot", "iron_hoe", "bone_meal 32"], []),
        ("pumpkin", 1, ["pumpkin_seeds", "iron_hoe"], ["gamerule random_tick_speed 300"]),
        ("birch_log", 3, ["birch_sapling", "bone_meal 32"], []),
    ],
)
async def test_obtains(item, count, give, setup):
    stage = staged(*setup, give=give)
    await stage.do("obtain", item=item, count=count)
    assert stage.count(item) >= count
    assert stage.body.mirror.vitals.health == 20


@pytest.mark.parametrize(("item", "seed"), [("wheat", "wheat_seeds"), ("sugar_cane", "sugar_cane")])
async def test_brings_water_and_waits_for_a_plant(item, seed):
    stage = staged("gamerule random_tick_speed 300", give=[seed, "iron_hoe", "water_bucket"])
    await stage.do("obtain", item=item, count=2)
    assert stage.count("bucket") == 1


async def test_leaves_someones_field_and_its_water_alone_until_told_to_farm():
    stage = staged(*RIPE_WHEAT, "setblock 3 64 0 wheat[age=2]", give=["bucket"])
    assert "reap" not in (await stage.do("how_to_obtain", item="wheat")).message
    stage.run("setblock -9 63 0 water")
    await stage.do("obtain", item="water_bucket")
    assert stage.block(2, 63, 0) == "water"
    outcome = await stage.do("farm")
    assert "8 of 8" in outcome.message
    assert stage.count("wheat") == 8
    assert {stage.block(x, 64, z) for x in (3, 4, 5) for z in (-1, 0, 1)} == {"wheat"}
    stage.run(RIPE_WHEAT[-1])
    assert "reap" not in (await stage.do("how_to_obtain", item="wheat", count=9)).message


async def test_builds_a_farm_by_water_and_reaps_it_later():
    stage = staged("fill 25 63 0 26 63 1 water", give=["oak_log 2", "potato 4"])
    outcome = await stage.do("build_farm", item="potato", count=4)
    assert "without water" not in outcome.message
    assert stage.count("potato") == 0
    stage.run("fill 15 64 -8 35 64 8 potatoes[age=7] replace potatoes")
    await stage.do("obtain", item="potato", count=3)


async def test_goes_fishing():
    stage = staged(POND, give=["fishing_rod"])
    await stage.do("go_fishing", count=2)
    assert stage.body.inventory.counts().total() >= 3


async def test_gather_makes_no_tool():
    stage = staged(*tree(5, 0), give=["oak_log 2"])
    outcome = await stage.call("gather", item="cobblestone")
    assert outcome.status == "unmet"
    assert "wooden_pickaxe" in outcome.message
    await stage.do("gather", item="oak_log", count=2)
    assert stage.count("oak_log") == 4


@pytest.mark.parametrize(
    ("item", "position", "setup", "cell", "block"),
    [
        ("water_bucket", [4, 63, 0], [], (4, 64, 0), "water"),
        ("bucket", [4, 63, 0], ["setblock 4 63 0 water"], (4, 63, 0), "air"),
        ("bucket", None, ["setblock 4 63 0 lava"], (4, 63, 0), "air"),
        ("iron_hoe", [9, 63, 0], [], (9, 63, 0), "farmland"),
        ("wheat_seeds", [4, 63, 0], FIELD, (4, 64, 0), "wheat"),
        ("flint_and_steel", [0, 64, 0], [], (0, 64, 0), "fire"),
    ],
)
async def test_uses_an_item(item, position, setup, cell, block):
    stage = staged(*setup, give=[item])
    await stage.do("use_item", item=item, position=position)
    assert stage.block(*cell) == block


async def test_uses_a_hand_and_says_when_nothing_happens():
    stage = staged("setblock 4 64 0 oak_fence_gate", give=["stick"])
    await stage.do("use_item", position=[4, 64, 0])
    assert properties_of(stage.world.terrain.get((4, 64, 0)))["open"] == "true"
    assert (await stage.call("use_item", item="stick", position=[1, 63, 0])).code == "refused"
    assert (await stage.call("use_item", item="stick")).code == "refused"


async def test_processes_all_in_the_quick_furnaces_that_stand_near():
    stations = "setblock 2 64 0 smoker", "setblock -2 64 0 blast_furnace"
    stage = staged(*stations, give=["beef 4", "raw_iron 4", "iron_block", "coal 2"])
    await stage.do("process_all")
    assert [stage.count(item) for item in ("cooked_beef", "iron_ingot", "iron_block")] == [4, 4, 1]
    assert stage.clock.tick < 8 * 200
    assert (await stage.call("smelt_ores")).status == "unmet"


async def test_obtain_burns_nobodys_coal():
    stage = staged(give=["oak_planks", "raw_iron", "furnace"])
    stage.run('setblock 1 64 0 furnace{Items:[{Slot:1b,id:"coal",count:3}]}')
    await stage.do("obtain", item="iron_ingot")
    assert "3 coal" in (await stage.do("open_container", position=[1, 64, 0])).message


async def test_reopens_a_furnace_that_was_closed():
    stage = staged(give=["furnace", "raw_iron 3", "coal"])
    stage.clock.on_tick(lambda: stage.clock.tick % 150 == 0 and stage.body.close_window())
    await stage.do("smelt_item", item="raw_iron", count=3)
    assert stage.count("iron_ingot") == 3


@pytest.mark.parametrize("first_deaf_tick", range(8, 40, 6))
async def test_carries_on_when_answers_are_lost(first_deaf_tick):
    stage = staged("setblock 2 64 0 chest", give=["furnace", "raw_iron 2", "oak_log 3"])
    apply = stage.body.inventory.apply
    start = 0

    def lossy(update):
        deaf = 0 <= stage.clock.tick - start - first_deaf_tick + 8 < 130
        if not (start and deaf and isinstance(update, updates.WindowFilled)):
            apply(update)

    stage.body.inventory.apply = lossy
    await stage.do("wait", seconds=0.1)
    for tool, item, count in (
        ("craft_item", "oak_planks", 8),
        ("smelt_item", "raw_iron", 2),
        ("deposit_to_container", "iron_ingot", 1),
    ):
        start = stage.clock.tick
        await stage.do(tool, item=item, count=count)
    assert (stage.count("oak_log"), stage.count("iron_ingot")) == (1, 1)


async def test_fetches_a_named_tier_of_gear():
    stage = staged(*tree(5, 0))
    await stage.do("craft_gear", tier="stone", kind="weapons")
    assert stage.count("stone_sword") == 1


async def test_crafts_the_best_gear_and_wears_it():
    stage = staged(give=["diamond 3", "iron_ingot 10", "oak_log 6", "cobblestone 4", "stone_axe"])
    await stage.do("craft_gear")
    assert all(map(stage.count, ("diamond_pickaxe", "iron_sword", "stone_shovel", "stone_axe")))
    assert stage.body.inventory.slots[6].item == "iron_chestplate"
    assert "nothing better" in (await stage.do("craft_gear")).message
    assert (await stage.call("craft_gear", tier="stone", kind="armour")).code == "bad_arguments"
