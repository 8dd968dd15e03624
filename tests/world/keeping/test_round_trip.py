import ast
import shutil
from pathlib import Path

import numpy as np
import pytest

import golem.world
from golem.core.settings import Settings
from golem.game.blocks import format_state
from golem.game.stack import Stack
from golem.protocol import inputs
from golem.world.entity import Bobber, Entity, Living
from golem.world.generation import VoidTerrain
from golem.world.keeping import kept, kept_world, natural_world, records
from golem.world.keeping.state import ACTIONS
from golem.world.mobs.mob import Hunt
from golem.world.projectiles import Projectile
from tests.support import anvil
from tests.support.homestead import (
    BED,
    CHEST,
    FARMER,
    FURNACE,
    everyone,
    goods,
    kept_flat,
    lasting_attributes,
    only,
    settle,
    state_of,
)
from tests.support.raw_client import RawClient

VERSION_1 = Path(__file__).with_name("version-1.sqlite")


def test_everything_comes_back_as_it_was(tmp_path):
    with kept_flat(tmp_path) as first:
        ada = settle(first.world)
    before = state_of(first.world)
    assert only(first.world, "skeleton").hunt.target is ada.player
    assert only(first.world, "villager").merchant.offers[0].uses == 1
    assert first.world.furnaces[FURNACE].progress
    assert first.world.falling
    assert before["agenda"]["_calendar"]
    with kept_flat(tmp_path) as second:
        assert (first.resumed, second.resumed) == (False, True)
        assert state_of(second.world) == before
    with kept_flat(tmp_path) as third:  # saved again before anyone came to see it
        assert state_of(third.world) == before
        for key, column in first.world.terrain.columns.items():
            assert np.array_equal(third.world.terrain.column(key).states, column.states)
        again = RawClient(third.world)
        assert {e.kind for e in again.entities.values()} == {e.kind for e in ada.entities.values()}


def test_no_state_is_left_out_of_the_format(tmp_path):
    """If this fails, give the new attribute a field in a record, or excuse it in NOT_SAVED."""
    with kept_flat(tmp_path) as opened:
        world = opened.world
        player = settle(world).player
    merchant = only(world, "villager").merchant
    entity = [records.Body, records.Entity]
    owners = [
        (world, [records.Level], "furnaces"),
        (world.terrain, [records.Level], ""),
        (world.climate, [records.Climate], ""),
        (world.agenda, [records.Agenda], "parked _calendar _due"),
        (world.furnaces[FURNACE], [records.Container, records.Fire], "intact"),
        (player, [*entity, records.Living, records.Life, records.Player], ""),
        (player.motion, [records.Motion], ""),
        (player.looks, [records.Looks], "sleeping biting"),
        (player.inventory, [records.Inventory], "parts"),
        (only(world, "pig"), [*entity, records.Living, records.Mob], "species speed"),
        (Hunt(player, 0, 0), [records.Hunt], ""),
        (merchant, [records.Merchant], ""),
        (merchant.offers[0], [records.Offer], ""),
        (merchant.offers[0].listing, [records.Listing], ""),
        (only(world, "item"), [*entity, records.Dropped], ""),
        (only(world, "falling_block"), [*entity, records.Falling], ""),
        (Projectile("arrow", (0, 0, 0)), [*entity, records.Shot], ""),
    ]
    for thing, kinds, derived in owners:
        saved = {name for kind in kinds for name in kind.__struct_fields__}
        assert set(lasting_attributes(thing)) - saved == set(derived.split()), type(thing)
    classes = {*Entity.__subclasses__(), *Living.__subclasses__()}
    assert classes - {type(thing) for thing, _, _ in owners} == {Living, Bobber}


def test_every_action_that_can_be_scheduled_has_a_name_in_the_format():
    texts = (path.read_text("utf-8") for path in Path(golem.world.__file__).parent.rglob("*.py"))
    scheduled = {
        ast.unparse(node.args[1])
        for text in texts
        if ".schedule(" in text
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".schedule")
    }
    assert scheduled - {"ACTIONS[action]"} == {action.__name__ for action in ACTIONS.values()}


def test_a_save_of_version_1_opens_and_plays_on(tmp_path):
    """The file is `settle`, as the first release saved it. Never make it again."""
    (tmp_path / "worlds/seed-1").mkdir(parents=True)
    shutil.copy(VERSION_1, tmp_path / "worlds/seed-1/world.sqlite")
    with kept_flat(tmp_path) as opened:
        world = opened.world
        assert (world.weather, world.rules["keep_inventory"]) == ("rain", True)
        assert only(world, "skeleton").hunt.target.name == "Ada"
        ada = RawClient(world)
        assert Stack("iron_pickaxe", 1, 99) in ada.slots
        assert (ada.count("emerald"), ada.player.home_bed) == (1, BED)
        assert ada.state(12, 65, 14).startswith("oak_stairs[facing=west,half=top")
        assert world.containers[CHEST].slots[3] == Stack("diamond", 7)
        assert only(world, "sheep").looks.name == "Wölkchen"
        assert sum(isinstance(each, bytes) for each in everyone(world)) == 1
        ada.run("kill @e[type=skeleton]")
        ada.tick(200)
        assert world.furnaces[FURNACE].slots[2] == Stack("iron_ingot")
        assert (ada.block(5, 64, -5), ada.block(-8, 64, -12)) == ("sand", "water")


def roam(opened, ada, stops):
    for x, z in stops:
        ada.run(f"tp Ada {x} 150 {z}", "effect give Ada resistance 99 4")
        height = 100 + ada.world.age // 60
        ada.run(f"setblock {x} 140 {z + 2} sand", f"setblock {x} {height} {z} water")
        for _ in range(60):
            ada.tick()
            assert opened.autosave() is None


def test_a_played_natural_world_comes_back_and_saving_changed_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "AUTOSAVE_SECONDS", 0)
    settings = Settings(data_dir=tmp_path, seed=2, view_distance=3)
    stops = [(0, 0), (200, 0), (400, 40), (200, 0), (400, 40)]
    unsaved = kept.KeptWorld(natural_world(settings), tmp_path, "unsaved")
    with kept_world(settings) as saved:
        clients = [RawClient(opened.world) for opened in (saved, unsaved)]
        for opened, client in zip((saved, unsaved), clients, strict=True):
            client.run("time set midnight")
            roam(opened, client, stops)
    before = state_of(saved.world)
    assert before == state_of(unsaved.world)
    assert len(clients[0].heard) == len(clients[1].heard)
    assert before["herds"]
    assert any(each.kind.hostile for each in saved.world.entities.values())
    with kept_world(settings) as resumed:
        after = state_of(resumed.world)
        # Changed blocks that nobody is near are parked on loading.
        assert {**after, "agenda": None} == {**before, "agenda": None}
        assert after["agenda"]["_calendar"] == before["agenda"]["_calendar"]

        def animals():
            wild = everyone(resumed.world)
            return sum(isinstance(e, bytes) or getattr(e, "persistent", False) for e in wild)

        count = animals()
        roam(resumed, RawClient(resumed.world), stops[1:3])
        assert animals() == count


def hold_and_craft(ada):
    ada.click(ada.layout.hotbar[0])
    ada.click(ada.layout.grid[0], button=1)


def at_a_table(ada):
    ada.click(ada.layout.hotbar[1])
    ada.click(ada.layout.grid[0], button=1)
    ada.run("setblock 2 64 0 crafting_table")
    ada.use((2, 64, 0))
    hold_and_craft(ada)


def at_a_stall(ada):
    ada.run(f"summon villager 2 64 0 {FARMER}")
    ada.send(inputs.UseOnEntity(only(ada.world, "villager").entity))
    ada.send(inputs.SelectTrade(0))


@pytest.mark.parametrize("pockets_full", [False, True])
@pytest.mark.parametrize("busy", [hold_and_craft, at_a_table, at_a_stall])
def test_what_lay_in_a_window_is_handed_back_once(tmp_path, busy, pockets_full):
    with kept_flat(tmp_path) as opened:
        ada = RawClient(opened.world)
        ada.run("give Ada oak_log 9", "give Ada wheat 30")
        busy(ada)
        assert ada.player.count("oak_log") + ada.player.count("wheat") < 39
        if pockets_full:
            ada.player.inventory.add(Stack("dirt", 64 * 36))
        before = goods(opened.world)
    for _ in range(2):
        with kept_flat(tmp_path) as opened:
            assert goods(opened.world) == before
            RawClient(opened.world)


def test_a_sleeper_gets_up_a_rider_gets_off_and_a_barrel_shuts(tmp_path):
    with kept_flat(tmp_path) as opened:
        ada, bo, cy = (RawClient(opened.world, name) for name in ("Ada", "Bo", "Cy"))
        ada.run("tp @a 511 64 2", "time set 14000", "summon oak_boat 509 64 2")
        ada.run("setblock 511 64 0 red_bed[facing=east,part=foot]", "setblock 511 64 4 barrel")
        ada.run("setblock 512 64 0 red_bed[facing=east,part=head]")
        ada.use((511, 64, 0))
        bo.send(inputs.UseOnEntity(only(opened.world, "oak_boat").entity))
        cy.use((511, 64, 4))
        assert (bool(ada.player.sleep), bool(bo.player.seat)) == (True, True)
        assert cy.props(511, 64, 4)["open"] == "true"
    with kept_flat(tmp_path) as opened:
        ada, bo = RawClient(opened.world), RawClient(opened.world, "Bo")
        assert (ada.position[1], bo.position[1]) == (64, 64)
        assert [ada.props(x, 64, 0)["occupied"] for x in (511, 512)] == ["false", "false"]
        assert ada.props(511, 64, 4)["open"] == "false"


def test_danger_and_drops_wait_however_late_the_player_returns(tmp_path):
    with kept_flat(tmp_path) as opened:
        ada = RawClient(opened.world)
        ada.run("tp Ada 900 64 0", "time set midnight", "gamerule advance_time false")
        ada.run("summon item 900 64 9 {Item:{id:diamond}}")
        ada.tick(50)
        ada.run("summon zombie 906 64 0")
    with kept_flat(tmp_path) as opened:
        for _ in range(7000):
            opened.world.tick()
        ada = RawClient(opened.world)
        ada.tick(100)
        assert ada.player.damage_taken
        assert ada.on_ground("diamond") == 1


def test_the_dead_stay_dead_and_their_things_lie_where_they_fell(tmp_path):
    with kept_flat(tmp_path) as opened:
        RawClient(opened.world).run("tp Ada 20 64 0", "give Ada diamond 3", "kill Ada")
    with kept_flat(tmp_path) as opened:
        assert opened.world.players["Ada"].health == 0
        ada = RawClient(opened.world)
        assert (ada.position[0], ada.count("diamond"), ada.on_ground("diamond")) == (0.5, 0, 3)


def test_another_generator_leaves_the_house_and_the_ground_under_a_player(tmp_path):
    with kept_flat(tmp_path) as opened:
        RawClient(opened.world).run("fill 12 64 12 20 68 20 bricks hollow", "tp Ada 900 64 0")
    with kept_flat(tmp_path, terrain=VoidTerrain) as opened:
        ada, terrain = RawClient(opened.world), opened.world.terrain
        ada.tick(20)
        assert (ada.position[1], ada.block(930, 63, 0)) == (64, "air")
        for x, z in ((12, 12), (12, 20), (20, 12), (20, 20)):
            blocks = [format_state(terrain.get((x, y, z))) for y in (60, 68)]
            assert blocks == ["dirt", "bricks"]


def test_saved_columns_are_read_when_needed_and_leave_memory_again(tmp_path):
    with kept_flat(tmp_path) as opened:
        RawClient(opened.world).run("setblock 20 64 0 gold_block", "tp Ada 900 64 0")
    with kept_flat(tmp_path) as opened:
        assert not opened.world.terrain.columns
        ada = RawClient(opened.world)
        ada.run("tp Ada 0 64 0")
        assert ada.block(20, 64, 0) == "gold_block"
        ada.run("tp Ada 900 64 0")
        assert (1, 0) not in opened.world.terrain.columns


def test_a_world_on_a_minecraft_save_is_kept_apart_from_it(tmp_path):
    save, settings = tmp_path / "New World", Settings(data_dir=tmp_path, view_distance=2)
    region = anvil.write_region(save, {(0, 0): anvil.stored(anvil.chunk())})
    original = region.read_bytes()
    with kept_world(settings, save) as opened:
        RawClient(opened.world).run("setblock 3 70 3 gold_block")
    with kept_world(settings, save) as opened:
        assert RawClient(opened.world).block(3, 70, 3) == "gold_block"
    assert (list(save.iterdir()), region.read_bytes()) == ([region], original)


def test_an_item_does_not_age_while_its_column_is_unloaded():
    ada = RawClient()
    ada.run("tp Ada 900 64 0", "summon item 900 64 9 {Item:{id:diamond}}")
    ada.tick(50)
    ada.run("tp Ada 0 64 0")
    ada.tick(7000)
    ada.run("tp Ada 900 64 0")
    ada.tick(5)
    assert ada.on_ground("diamond") == 1
