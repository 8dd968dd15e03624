import dataclasses
import json
import subprocess
import sys
import typing

import pytest

from golem.ability.registry import Tier
from golem.core.errors import BadInput
from golem.core.faults import Faults
from golem.core.settings import Settings
from golem.fleet.venues import embedded
from golem.game.blocks import block_of
from golem.lab.checkup.catalogue import checks_named
from golem.lab.checkup.run import Checkup
from golem.protocol import inputs
from golem.tools.catalogue import abilities_in
from golem.world.generation import FlatTerrain
from golem.world.world import World
from tests.support.stage import tree

NETWORK_ONLY = ["Loaded", "Move", "ConfirmTeleport"]
DIRT = ("give Clay dirt 4",)
MERCHANT = (
    'summon villager 6 64 6 {VillagerData:{profession:"minecraft:fletcher",level:1}}',
    "give Clay stick 40",
    "give Clay emerald",
)
BEDTIME = ("time set midnight", "give Clay red_bed")


class Deaf:
    """A link to a server that ignores some inputs."""

    def __init__(self, link, ignores):
        self.receive, self.close = link.receive, link.close
        self.send = lambda message: ignores(message) or link.send(message)


@pytest.fixture
def check(tmp_path):
    async def check(names="", *setup, ignores=lambda _: False, world=None, wire=None, **rules):
        world = world or World(FlatTerrain(), seed=1, view_distance=4, **rules)
        settings = Settings(data_dir=tmp_path, owners=["Alex"], trusted=["Sam"])
        checkup = Checkup(settings, checks_named(names.split()))
        async with embedded(world, wire_version=wire) as venue:

            async def join(*arguments):
                link = await venue.join(*arguments)
                for command in setup:
                    world.run_command(command)
                return Deaf(link, ignores)

            await checkup.run(dataclasses.replace(venue, join=join), lambda row: None)
        checkup.by_name = {row.action: row for row in checkup.rows}
        return checkup

    return check


def having(checkup, status):
    return [row.action for row in checkup.rows if row.status == status]


def blocks(world, heights, reach=24):
    span = range(-reach, reach)
    cells = ((x, y, z) for x in span for y in heights for z in span)
    return {cell: block_of(world.terrain.get(cell)).name for cell in cells}


def test_every_input_and_every_atomic_and_verb_tool_has_a_row():
    tools = [a.name for a in abilities_in("full").values() if a.tier in (Tier.ATOMIC, Tier.VERB)]
    kinds = [kind.__name__ for kind in typing.get_args(inputs.Input)]
    assert sorted(check.action for check in checks_named()) == sorted(tools + kinds)


def test_a_mistyped_action_gets_a_suggestion():
    with pytest.raises(BadInput, match="dig_block"):
        checks_named(["dig_blok"])


async def test_it_earns_its_way_from_empty_hands_and_leaves_the_place_tidy(check):
    world = World(FlatTerrain(), seed=1, view_distance=4, difficulty="easy")
    world.load_box((-32, 64, -32), (32, 64, 32))
    world.join("Alex")
    cabin = ("fill 2 64 2 6 67 6 oak_log hollow", "fill 2 67 2 6 67 6 oak_planks")
    trees = [command for x in (-16, -10, -4) for command in tree(x, -14)]
    animals = [f"summon {kind} -8 64 {z}" for kind in ("cow", "pig") for z in (4, 6)]
    pet = 'summon pig -1 64 -2 {CustomName:"Truffle"}'
    for command in (*cabin, *trees, *animals, pet, "setblock 1 64 4 chest", "tp Alex -8 64 -4"):
        world.run_command(command)
    before = blocks(world, range(64, 69))
    checkup = await check(world=world)
    assert having(checkup, "failed") == []
    not_offered = "UseOnEntity interact_with_entity SelectTrade flee LeaveBed sleep Respawn"
    assert having(checkup, "skipped") == [*NETWORK_ONLY, *not_offered.split(), "recover_items"]
    changed = [c for c, name in blocks(world, range(64, 69)).items() if name != before[c]]
    assert changed and all(z < -10 and before[x, y, z] != "air" for x, y, z in changed)
    assert "air" not in blocks(world, [63]).values() and checkup.leftovers == []
    assert any(getattr(e, "name", None) == "Truffle" for e in world.entities.values())


@pytest.mark.parametrize(
    ("kind", "names", "setup"),
    [
        (inputs.Mark, "Mark", ()),
        (inputs.Chat, "Chat send_chat", ()),
        (inputs.Keys, "Keys jump move_to", ()),
        (inputs.Look, "Look look_at", DIRT),
        (inputs.Dig, "Dig dig_block dig_down", ()),
        (inputs.UseOnBlock, "UseOnBlock place_block", DIRT),
        (inputs.Click, "Click drop_item", DIRT),
        (inputs.CloseWindow, "CloseWindow", DIRT),
        (inputs.DropHeld, "DropHeld", DIRT),
        (inputs.SelectHotbar, "SelectHotbar", DIRT),
        (inputs.SelectHotbar, "equip_item", DIRT),
        (inputs.UseItem, "UseItem", ("give Clay shield",)),
        (inputs.ReleaseItem, "ReleaseItem", ("give Clay shield",)),
        (inputs.Attack, "Attack", ("summon cow 4 64 0",)),
        (inputs.UseOnEntity, "UseOnEntity interact_with_entity", MERCHANT),
        (inputs.UseOnEntity, "UseOnEntity", ("summon cow 4 64 0", "give Clay wheat")),
        (inputs.SelectTrade, "SelectTrade", MERCHANT),
        (inputs.LeaveBed, "LeaveBed", BEDTIME),
    ],
)
async def test_a_row_fails_just_when_the_server_ignores_its_input(check, kind, names, setup):
    assert having(await check(names, *setup), "passed") == names.split()
    deaf = await check(names, *setup, ignores=lambda message: isinstance(message, kind))
    assert having(deaf, "failed") == names.split()


async def test_sneaking_is_judged_by_the_server_and_not_by_the_tool(check):
    def is_sneak(message):
        return isinstance(message, inputs.Keys) and message.sneak

    kit = ("give Clay stick", "give Clay crafting_table")
    assert having(await check("set_sneak", *kit, ignores=is_sneak), "failed") == ["set_sneak"]


async def test_an_animal_in_the_way_is_not_blamed_on_the_server(check):
    world, intruders = World(FlatTerrain(), seed=1, view_distance=4), ["cow"]

    def step_in(message):
        if isinstance(message, inputs.UseOnBlock) and intruders:
            x, y, z = message.position
            world.run_command(f"summon {intruders.pop()} {x} {y + 1} {z}")

    checkup = await check("UseOnBlock", *DIRT, world=world, ignores=step_in)
    assert having(checkup, "passed") == ["UseOnBlock"] and not intruders


async def test_it_sleeps_and_takes_its_bed_back(check):
    world = World(FlatTerrain(), seed=1, view_distance=4)
    assert having(await check("sleep", *BEDTIME, world=world), "passed") == ["sleep"]
    assert set(blocks(world, [64], reach=8).values()) == {"air"}


async def test_it_flees_where_there_is_something_to_flee(check):
    checkup = await check("flee", "summon husk 9 64 0", difficulty="easy")
    assert having(checkup, "passed") == ["flee"]


async def test_a_death_on_the_way_checks_respawning_and_recovery(check):
    world = World(FlatTerrain(), seed=1, view_distance=4)

    def kill_on_chat(message):
        if isinstance(message, inputs.Chat):
            world.run_command("kill Clay")

    names, setup = "Chat Respawn recover_items", (*DIRT, "tp Clay 20 64 0")
    checkup = await check(names, *setup, world=world, ignores=kill_on_chat)
    assert having(checkup, "passed") == names.split()


async def test_only_an_owner_is_given_anything(check):
    world = World(FlatTerrain(), seed=1, view_distance=4)
    world.join("Sam")
    assert having(await check("give_item", *DIRT, world=world), "skipped") == ["give_item"]


async def test_spawn_protection_fails_one_row_and_the_rest_go_on_outside(check):
    checkup = await check("Dig dig_block place_block", spawn_protection=16)
    assert having(checkup, "failed") == ["Dig"]
    assert "Spawn protection" in checkup.by_name["Dig"].hint
    assert having(checkup, "passed") == ["dig_block", "place_block"]


async def test_being_pushed_back_points_to_an_anti_cheat(check):
    (row,) = (await check("Keys", faults=Faults(push_back=0.5))).rows
    assert row.status == "failed" and "anti-cheat" in row.hint


async def test_a_lost_connection_fails_its_row_and_skips_the_rest(check):
    checkup = await check("wait Keys jump", faults=Faults(disconnect_at="1s"))
    assert [row.status for row in checkup.rows] == ["failed", "skipped", "skipped"]


@pytest.mark.wire
async def test_what_only_a_network_client_sends_is_checked_on_the_wire(check):
    checkup = await check(" ".join(NETWORK_ONLY), *DIRT, wire="26.1")
    assert having(checkup, "passed") == NETWORK_ONLY


def test_the_command_prints_json_alone_and_exits_with_1_after_a_failure(tmp_path):
    (tmp_path / "golem.toml").write_text("spawn_protection = 16\nview_distance = 2")
    command = [sys.executable, "-m", "golem", "test-actions", "--json", "--only", "dig"]
    done = subprocess.run(
        [*command, "--only", "chat"], cwd=tmp_path, capture_output=True, text=True
    )
    rows = json.loads(done.stdout)["rows"]
    assert [(r["action"], r["status"]) for r in rows] == [("Chat", "passed"), ("Dig", "failed")]
    assert done.returncode == 1 and "GolemCheck joins" in done.stderr
