import asyncio
import pickle
import re

import pytest

from golem.ability.mandate import Mandate
from golem.ability.ranks import Roster
from golem.ability.registry import ABILITIES, Ability, Tier
from golem.core import events
from golem.core.settings import Settings
from golem.fleet.rehearsal import Imagination, rehearser
from golem.fleet.rehearsal.knowledge import columns_around
from golem.fleet.rehearsal.veil import veiled
from golem.game.blocks import block_of
from golem.game.entities import ENTITY_KINDS
from golem.game.geometry import MIN_Y
from golem.lab.run import Run, carry_out
from golem.lab.task import Task
from golem.mind.memory import Memory
from golem.protocol import updates
from golem.tools.rehearsing import forecast_of
from tests.support.stage import Stage, tree
from tests.support.wire import FARMER

DIG = "dig_down(6); return find_blocks(['diamond_ore', 'iron_ore', 'chest', 'spawner']).length"
BURIED = (
    "setblock 0 59 0 diamond_ore",
    "setblock 0 61 0 iron_ore",
    "setblock 1 60 0 chest",
    "setblock -1 58 0 spawner",
    "fill 15 40 15 16 41 16 deepslate_gold_ore",
)


class Studio(Stage):
    def __init__(self, *setup, **options):
        super().__init__(*setup, **{"view_distance": 3, **options})
        self.actor = self.tools.actor
        self.actor.rehearser = Imagination(self.actor)

    async def foresee(self, source, **more):
        await self.call("check_inventory")
        return await self.clock.drive(forecast_of(self.tools.desk, source, **more))

    async def report(self, source):
        return (await self.do("shem_rehearse", source=source)).message

    async def value_of(self, expression):
        """In a rehearsal, and for real."""
        source = f"return {expression}"
        rehearsed = (await self.foresee(source)).outcome
        real = await self.do("shem_eval", source=source)
        return rehearsed.message.splitlines()[0], real.message.splitlines()[0]


async def test_it_predicts_a_script_and_touches_nothing():
    stage = Studio(*tree(6, 0), "give Bot iron_axe")
    memory = Memory.transient("Bot")
    await stage.call("check_inventory")
    memory.attach(stage.actor, "test")
    source = """
        say "Timber"; harvest_block("oak_log", 5); craft("oak_planks", 8); remember("stump", here)
    """
    told = len(stage.events)

    report = await stage.report(source)

    assert "Outcome: done." in report
    assert "Inventory: +3 oak_log, +8 oak_planks. Wear: 5 iron_axe." in report
    assert "5 oak_log to air" in report
    assert "Would say: 'Timber'" in report
    assert [type(e) for e in stage.events[told:]] == [events.ToolCalled, events.ToolFinished]
    assert stage.block(6, 64, 0) == stage.body.block_at((6, 64, 0)).name == "oak_log"
    assert stage.player.inventory.counts() == {"iron_axe": 1}
    assert not stage.player.said
    assert not memory.places()
    await stage.do("shem_eval", source=source)
    assert (stage.count("oak_log"), stage.count("oak_planks")) == (3, 8)


async def test_it_takes_no_game_time_and_repeats_itself():
    stage = Studio("summon cow 5 64 0", "give Bot iron_sword")
    first = await stage.report('attack_nearest("cow"); collect_drops(); wait 30s')
    tick = stage.clock.tick
    await stage.report("wait 30s")
    assert stage.clock.tick == tick + 1
    twin = Studio("summon cow 5 64 0", "give Bot iron_sword")
    assert await twin.report('attack_nearest("cow"); collect_drops(); wait 30s') == first
    assert " beef" in first
    assert "by chance" in first


async def test_worlds_that_differ_only_in_what_is_buried_give_the_same_report():
    rich, poor = (Studio("give Bot iron_pickaxe", *more) for more in (BURIED, ()))
    rich.world.seed = 77
    report = await rich.report(DIG)
    assert report == await poor.report(DIG)
    assert "+2 cobblestone, +4 dirt" in report
    assert "no buried ore" in report
    copies = [veiled(columns_around(s.body), "exposed", "overworld", {}) for s in (rich, poor)]
    assert pickle.dumps(copies[0]) == pickle.dumps(copies[1])
    await rich.do("shem_eval", source=DIG)
    assert rich.count("diamond") == 1


async def test_with_full_sight_buried_ore_is_there():
    forecast = await Studio("give Bot iron_pickaxe", *BURIED, sight="all").foresee(DIG)
    assert (forecast.items["diamond"], forecast.items["raw_iron"]) == (1, 1)
    assert not forecast.caveats


async def test_the_copy_keeps_hazards_and_what_is_in_sight():
    kept = {
        (3, 50, 3): "lava",
        (5, 50, 5): "gravel",
        (7, 50, 7): "bedrock",
        (9, 50, 9): "water",
        (9, 51, 9): "gold_ore",
        (15, 30, 2): "iron_ore",
        (16, 30, 2): "air",
    }
    hidden = {(3, 51, 3): "diamond_ore", (2, -9, 2): "obsidian", (4, 40, 4): "oak_log"}
    scene = (f"setblock {x} {y} {z} {block}" for (x, y, z), block in (kept | hidden).items())
    stage = Studio(*scene, "setblock 1 40 1 suspicious_gravel", "setblock 1 20 1 torch")
    await stage.call("check_inventory")
    plots = veiled(columns_around(stage.body), "exposed", "overworld", {})

    def copied(x, y, z):
        return block_of(plots[x >> 4, z >> 4].layers.item(y - MIN_Y, z & 15, x & 15)).name

    assert {cell: copied(*cell) for cell in kept} == kept
    assert [copied(*cell) for cell in hidden] == ["stone", "deepslate", "stone"]
    assert (copied(1, 40, 1), copied(1, 20, 1)) == ("gravel", "air")


async def test_a_failure_comes_with_its_line_and_trace():
    report = await Studio().report('goto((3, 64, 0))\ncraft("iron_pickaxe")')
    assert "Outcome: unmet (missing_item)" in report
    assert ":2" in report
    assert "goto(" in report


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({}, "bad_arguments", "either source"),
        ({"source": "1", "name": "a"}, "bad_arguments", "either source"),
        ({"source": "gotto(here)"}, "bad_arguments", "goto"),
        ({"name": "nowhere"}, "not_found", "nowhere"),
    ],
)
async def test_what_cannot_begin_is_an_error(arguments, code, words):
    outcome = await Studio().call("shem_rehearse", **arguments)
    assert outcome.code == code
    assert words in outcome.message


async def test_the_body_and_the_sky_are_copied():
    stage = Studio(
        "time set 14000",
        "gamerule advance_time false",
        "weather rain",
        "tp Bot 20.5 64 -7.5 90 10",
        "damage Bot 7",
        "gamerule natural_health_regeneration false",
        "give Bot iron_helmet",
        "give Bot stone_pickaxe[damage=130]",
        "effect give Bot speed 5",
        "summon sheep 24 64 -7 {NoAI:1b}",
        difficulty="hard",
    )
    await stage.do("equip_item", item="iron_helmet")
    await stage.do("equip_item", item="stone_pickaxe")
    facts = "[here, health, phase, weather, inventory.armor, inventory.held, nearest('sheep').id]"
    rehearsed, real = await stage.value_of(facts)
    assert rehearsed == real
    assert "iron_helmet" in real
    stage.run("setblock 22 64 -8 stone")
    forecast = await stage.foresee("mine((22, 64, -8))")
    assert forecast.items["stone_pickaxe"] == -1
    assert "no new monster" in " ".join(forecast.caveats)


async def test_effects_run_out_when_they_would():
    stage = Studio("effect give Bot poison 10", difficulty="normal")
    await stage.call("wait", seconds=5)
    forecast, taken = await stage.foresee("wait 20s"), stage.player.damage_taken
    await stage.do("wait", seconds=20)
    assert forecast.damage == pytest.approx(stage.player.damage_taken - taken, abs=1)
    assert forecast.damage > 0


async def test_a_death_is_reported_and_not_suffered():
    stage = Studio("give Bot apple 2", "effect give Bot wither 60 3", difficulty="normal")
    report = await stage.report("wait 30s")
    assert "(died)" in report
    assert "-2 apple" in report
    assert re.search(r"Damage: 2\d.* Died: Bot withered away at \[0, 64, 0\]", report)
    assert stage.player.deaths == 0


async def test_reflexes_act_in_it():
    stage = Studio(
        "summon zombie 3 64 0", "time set midnight", "give Bot iron_sword", difficulty="easy"
    )
    await stage.do("set_reflex", reflex="self_defense", on=False)
    assert "self_defense" not in (await stage.foresee("wait 8s")).reflexes
    await stage.do("set_reflex", reflex="self_defense", on=True)
    assert "self_defense" in (await stage.foresee("wait 8s")).reflexes


async def test_it_knows_only_the_chests_that_it_has_opened():
    stage = Studio("setblock 3 64 0 chest{Items:[{Slot:4b,id:coal,count:9}]}")
    source = 'withdraw_from_container("coal", 4)'
    blind = await stage.foresee(source)
    assert (blind.outcome.code, blind.items) == ("missing_item", {})
    assert "[3, 64, 0], so they were taken for empty" in blind.caveats[0]
    await stage.do("withdraw_from_container", item="coal", count=5)
    informed = await stage.foresee(source)
    assert (informed.outcome.status, informed.items, informed.caveats) == ("done", {"coal": 4}, [])
    assert (await stage.foresee(source.replace("4", "5"))).outcome.status == "partial"


async def test_it_knows_only_the_trades_that_it_has_seen():
    stage = Studio(f"summon villager 3 64 0 {FARMER}", "give Bot wheat 64")
    source = 'interact_with_entity("villager", "trade", item: "emerald")'
    assert "trades I have not seen" in " ".join((await stage.foresee(source)).caveats)
    await stage.do("shem_eval", source=source)
    assert (await stage.foresee(source)).items == {"emerald": 1, "wheat": -20}


async def test_every_kind_of_mob_can_be_copied():
    stage = Studio(difficulty="normal")
    await stage.call("check_inventory")
    for number, kind in enumerate(ENTITY_KINDS, 1000):
        position = (number % 13 * 3.0 - 18, 64.0, number // 13 % 13 * 3.0 - 18)
        stage.body.mirror.apply(updates.EntityAppeared(number, kind, "", position, name="§ a"))
    stage.tools.arbiter.halt()
    forecast = await stage.foresee('return nearest("ghast").pos.y')
    assert forecast.outcome.message.splitlines()[0].endswith(("64", "64.0"))
    assert any("did nothing" in caveat for caveat in forecast.caveats)


async def test_players_and_drops_are_there():
    stage = Studio("give Bot bread 3", 'summon item -6 64 0 {Item:{id:"coal",count:2}}')
    stage.world.join("Ann")
    stage.run("tp Ann 6 64 0")
    stage.actor.roster = Roster(owners=[stage.world.players["Ann"].uuid])
    forecast = await stage.foresee('collect_drops(); give_item("Ann", "bread", 2)')
    assert (forecast.outcome.status, forecast.items) == ("done", {"bread": -2, "coal": 2})
    assert forecast.caveats == ["Other players stood still."]


async def test_own_scripts_reflexes_and_places_come_along():
    stage = Studio()
    await stage.call("check_inventory")
    Memory.transient("Bot").attach(stage.actor, "test")
    await stage.do("remember_place", name="home", position=[9, 64, 9])
    home = '/// Go.\nscript main(pause: dur) { goto(place_of("home"), reach: 0); wait pause }'
    await stage.do("shem_save", name="home", source=home)
    alarm = '/// Ring.\nreflex alarm on tick when here.x == 9 { say "Home"; wait 5s }'
    await stage.do("shem_save", name="reflexes/alarm", source=alarm)
    forecast = await stage.foresee(None, name="home", args={"pause": "2s"})
    assert forecast.ending.startswith("At [9, 64, 9]")
    assert forecast.said[0] == "Home"


async def test_its_limits_hold_in_it(monkeypatch):
    async def phone(actor) -> str:
        raise AssertionError

    monkeypatch.setitem(ABILITIES, "phone", Ability(phone, Tier.GOAL))
    stage = Studio("give Bot oak_planks", protected=[((4, 60, -2), (8, 70, 2))])
    del stage.tools.abilities["obtain"]
    assert (await stage.foresee("mine((5, 63, 0))")).outcome.code == "protected"
    for source in ('obtain("dirt")', "phone()"):
        assert (await stage.call("shem_rehearse", source=source)).code == "bad_arguments"
    stranger = Mandate(strangers=frozenset({"eve"}), swayed=True)
    call = stage.tools.call("shem_rehearse", {"source": 'drop("oak_planks")'}, stranger)
    assert (await stage.clock.drive(call)).code == "refused"


async def test_it_tells_its_own_blocks_from_those_of_others():
    stage = Studio("give Bot oak_planks", "setblock 0 64 4 oak_planks")
    await stage.do("place_block", item="oak_planks", position=[3, 64, 0])
    forecast = await stage.foresee('harvest_block("oak_planks", 2)', seconds=30)
    assert [(c.count, c.first) for c in forecast.blocks] == [(1, (3, 64, 0))]


async def test_crops_grow_in_it():
    stage = Studio("fill 2 63 0 40 63 0 water", "fill 2 64 1 40 64 1 sugar_cane[age=15]")
    [growth] = (await stage.foresee("wait 20s")).blocks
    assert (growth.before, growth.after) == ("air", "sugar_cane")


async def test_it_names_what_drops_by_chance():
    stage = Studio("setblock 2 64 0 melon", "setblock 2 64 1 pumpkin")
    forecast = await stage.foresee("mine((2, 64, 0)); mine((2, 64, 1))")
    assert forecast.caveats == ["These drop by chance, so their numbers will vary: melon_slice."]


async def test_a_run_that_rehearses_repeats_exactly(tmp_path):
    script = {"source": 'attack_nearest("cow"); wait 3s'}
    task = Task.model_validate(
        {
            "name": "hunt",
            "goal": "Hunt.",
            "success": {"type": "inventory", "item": "beef"},
            "world": {"terrain": "flat", "setup": ["summon cow 5 64 0"]},
            "agents": [{"name": "Ann"}, {"name": "Bob", "setup": "tp Bob 0 64 9"}],
            "plan": [{"tool": tool, "args": script} for tool in ("shem_rehearse", "shem_eval")],
            "time_limit": "20s",
        }
    )
    run = Run(task, "scripted", settings=Settings(data_dir=tmp_path, view_distance=3))
    entries = []
    first, second = await carry_out(run, reader=entries.append), await carry_out(run)
    assert sum("Rehearsal, in which" in str(entry.event) for entry in entries) == 2
    assert first.digest == second.digest


async def test_the_known_land_ends():
    forecast = await Studio().foresee("goto((200, 64, 0))", seconds=40)
    assert forecast.outcome.status != "done"
    assert any("edge of the land" in caveat for caveat in forecast.caveats)


async def test_another_dimension_is_played_with_a_caveat_and_impossible_heights_are_refused():
    stage = Studio("give Bot iron_pickaxe", "setblock 0 63 0 netherrack")
    await stage.call("check_inventory")
    stage.body.mirror.spawned = updates.Spawned(1, stage.player.uuid, "the_nether")
    forecast = await stage.foresee("dig_down(2); return dimension")
    assert forecast.items == {"netherrack": 2}
    assert "the_nether" in forecast.outcome.message
    assert any("overworld's rules" in caveat for caveat in forecast.caveats)
    stage.run("tp Bot 0 900 0")
    assert "holds only -64 to 319" in (await stage.call("shem_rehearse", source="1")).message


async def test_it_is_bounded_in_real_time(monkeypatch):
    monkeypatch.setattr(rehearser, "MAX_REAL_SECONDS", 0.05)
    stage = Studio()
    outcome = await stage.call("shem_rehearse", source="wait 1h", seconds=3600)
    assert outcome.code == "timeout"
    assert asyncio.all_tasks() == {asyncio.current_task()}
