"""The tools for scripts, and how runs share the body, end, and keep to their limits."""

import asyncio

import pytest

import golem
from golem.ability.actor import Actor
from golem.ability.goal import Goal
from golem.ability.mandate import Mandate
from golem.ability.predicates import ScriptExists
from golem.ability.registry import ABILITIES
from golem.core import events
from golem.mind import scripted
from golem.mind.inbox import Kind
from golem.protocol.inputs import Keys
from golem.shem.scripts import MAX_OWN_SCRIPTS
from golem.tools.catalogue import abilities_in
from golem.tools.toolbox import Toolbox
from tests.support.scripting import Scripted
from tests.support.stage import Stage

PACE = "while (true) { goto((12, 64, 0)); goto((-12, 64, 0)) }"
TWICE = "/// Double a number of apples.\nscript main(n: int = 1): int { return 2 * n }"
HUNGRY = ("difficulty easy", "effect give Bot hunger 2 255", "give Bot bread 3")
SWAYED = Mandate(strangers=frozenset({"sam"}), swayed=True, has_cause=True)


def housed(folder, *setup, toolset="full"):
    game = Scripted(*setup)
    game.actor = Actor(game.body, workspace=folder)
    game.tools = Toolbox(game.actor, toolset)
    return game


async def under(mandate, game, tool, **arguments):
    await game.do("shem_status")
    return await game.clock.drive(game.tools.call(tool, arguments, mandate))


async def test_the_example_in_the_description_runs():
    example = ABILITIES["shem_eval"].description.partition("Example: ")[2].partition(". Every")[0]
    game = Scripted("setblock 4 64 0 coal_ore", "give Bot stone_pickaxe", "give Bot stick")
    assert await game.value(example) == 4
    assert "Dug coal_ore at [4, 64, 0]." in [step.message for step in game.all(events.Progressed)]


async def test_a_script_is_saved_found_used_and_run(tmp_path):
    game = housed(tmp_path)
    await game.do("shem_save", name="sums/twice.shem", source=TWICE)
    assert (tmp_path / "shem/sums/twice.shem").read_text() == TWICE
    assert ": 42\nAt [" in (await game.do("shem_run", name="sums/twice", args={"n": "21"})).message
    assert (
        'use "sums/twice": main(n: int = 1)' in (await game.do("shem_doc", query="apples")).message
    )
    assert TWICE in (await game.do("shem_doc", query="sums/twice")).message
    (tmp_path / "shem/more.shem").write_text("script three() { return 3 }")
    assert await game.value('use "more"\nthree()') == 3
    for name in ("three", "more.three"):
        assert ": 3\n" in (await game.do("shem_run", name=name)).message
    wrong = await game.call("shem_run", name="thre")
    assert wrong.code == "not_found" and "'three'" in wrong.message


@pytest.mark.parametrize("name", ["../up", "/abs", "a\\b", "lib/wood", "Lib/x", "con", "a.b", ""])
async def test_a_name_cannot_leave_the_folder_or_hide_the_library(tmp_path, name):
    outcome = await housed(tmp_path).call("shem_save", name=name, source=TWICE)
    assert outcome.code == "bad_arguments" and not list(tmp_path.iterdir())


async def test_a_wrong_script_does_not_replace_a_right_one(tmp_path):
    game = housed(tmp_path)
    await game.do("shem_save", name="twice", source=TWICE)
    for tool in ("shem_save", "shem_check"):
        outcome = await game.call(tool, name="twice", source='script main() { craft("stik") }')
        assert "twice.shem:1:23" in outcome.message and "'stick'" in outcome.message
    assert "No errors" in (await game.do("shem_check", name="twice")).message


async def test_the_folder_has_limits(tmp_path):
    (folder := tmp_path / "shem").mkdir()
    (tmp_path / "notes.txt").write_text("private")
    (folder / "link.shem").symlink_to(tmp_path / "notes.txt")
    game = housed(tmp_path)
    outcome = await game.call("shem_doc", query="link")
    assert outcome.code == "bad_arguments" and "private" not in outcome.message
    for number in range(MAX_OWN_SCRIPTS):
        (folder / f"s{number}.shem").touch()
    assert "are the most" in (await game.call("shem_save", name="more", source=TWICE)).message
    await game.do("shem_save", name="s1", source=TWICE)


@pytest.mark.parametrize(
    ("query", "answer"),
    [("goto", "goto(target: "), ("on dusk", "phase"), ("build a wall", "lib/building"), ("", "xp")],
)
async def test_the_manual(query, answer):
    assert answer in (await Scripted().do("shem_doc", query=query)).message


async def test_toolsets():
    assert not [name for name in abilities_in("goals") if name.startswith("shem_")]
    game = housed(None, "give Bot oak_log", toolset="basic")
    assert (await game.call("shem_eval", source='obtain("stick")')).code == "bad_arguments"
    assert await game.value('use "lib/crafting"\ncraft("oak_planks")') == 4
    assert " obtain," not in (await game.do("shem_doc")).message


async def test_a_users_ability_is_a_built_in(monkeypatch):
    async def pace_out(tools: golem.Tools, steps: list[int], z: int = 2) -> str:
        """Walk east."""
        return (await tools.call("navigate_to", {"position": [sum(steps), 64, z]})).message

    monkeypatch.setitem(ABILITIES, "pace_out", None)
    del ABILITIES["pace_out"]
    golem.add_ability(pace_out)
    assert await Scripted().value("pace_out([1, 3]); here") == [4, 64, 2]


async def test_branches_take_turns_and_talk_does_not_wait():
    source = """const order = []
        parallel { goto((8, 64, 0), reach: 0); order.push(here) }
          { goto((8, 64, 5), reach: 0); order.push(here) }
          { say "off I go"; order.push(find_blocks("grass_block", max: 1).length) }
        return order"""
    assert await Scripted().value(source) == [1, [8, 64, 0], [8, 64, 5]]


async def test_a_cancelled_branch_lets_go():
    game = Scripted("setblock 0 64 2 obsidian")
    source = """race { goto((40, 64, 0)) } { wait 1s }
        wait 1s; const p = here; wait 1s; const still = p == here
        race { mine((0, 64, 2)) } { wait 4s }
        return [still, goto((0, 64, -3), reach: 0)]"""
    assert await game.value(source) == [True, [0, 64, -3]]
    assert game.body.keys == Keys() and game.block(0, 64, 2) == "obsidian"


@pytest.mark.parametrize("background", [False, True])
@pytest.mark.parametrize(
    "source",
    [
        "wait 10s",
        "timeout 10s { while (true) { craftable() } } else {}",
        "repeat (40) { race { goto((60, 64, 0)) } { wait 5t } }",
    ],
)
async def test_reflexes_fire_during_any_script(source, background):
    game = Scripted(*HUNGRY)
    await game.do("shem_eval", source=source, background=background)
    await game.idle(9 * background)
    assert game.fired("auto_eat") and game.count("bread") < 3
    await game.tools.arbiter.dismiss()


async def test_a_runaway_script_ends_while_reflexes_keep_firing():
    game = Scripted("give Bot bread 3", "difficulty easy")
    await game.value("1")
    game.player.food = 10
    game.soon(2, "effect give Bot hunger 1 255")
    outcome = await game.call("shem_eval", source="let n = 0; while (true) { n += 1 }")
    assert outcome.status == "failed" and "100,000" in outcome.message
    assert game.fired("auto_eat") and game.count("bread") < 3


async def test_a_run_has_a_time_limit():
    outcome = await Scripted().call("shem_eval", source=PACE, seconds=2)
    assert (outcome.status, outcome.code) == ("failed", "timeout")


async def test_a_background_run_shares_the_body_and_reports_its_end():
    game = Scripted()
    async with game.living():
        game.partner._mind = None
        source = "wait 2s; goto((9, 64, 0), reach: 0)"
        assert "run 1" in (await game.do("shem_eval", source=source, background=True)).message
        await game.do("jump")
        await game.until(lambda: game.actor.working)
        assert "background" in (await game.call("jump")).message
        assert "run 1 (eval) is at eval:1" in (await game.do("shem_status")).message
        await game.until(lambda: game.all(events.ScriptEnded))
        (news,) = [item for item in game.life.inbox.take().items if item.kind is Kind.RESULT]
        assert "Run 1 (eval) ended, done" in news.text and "At [9, 64, 0]" in news.text


async def test_only_so_many_run_in_the_background():
    game = Scripted()
    codes = [(await game.call("shem_eval", source=PACE, background=True)).code for _ in range(5)]
    assert codes == [None] * 4 + ["busy"]
    assert "Stopped run 2" in (await game.do("shem_cancel", run=2)).message
    assert len(game.actor.background) == 3
    await game.tools.arbiter.dismiss()
    assert not game.actor.background and not game.actor.working


@pytest.mark.parametrize("background", [False, True])
@pytest.mark.parametrize("work", [PACE, "wait 5m"])
@pytest.mark.parametrize("stop", ["met", "pause", "cancel_task", "shem_cancel", "death"])
async def test_what_stops_a_script(stop, work, background):
    game = Scripted(players=("Ann",))
    async with game.living():
        game.partner._mind = None
        arguments = {"source": f'try {{ {work} }} finally {{ say "tidied" }}'}
        call = asyncio.create_task(
            game.partner.call("shem_eval", arguments | {"background": background})
        )
        await game.wait(1)
        if stop == "death":
            game.run("kill Bot")
        elif stop in ("met", "pause"):
            game.chat("Ann", stop)
        else:
            await game.do(stop)
        await game.wait(1.5)
        outcome = game.all(events.ScriptEnded)[0].outcome if background else call.result()
        assert (outcome.status, outcome.code) == (
            ("failed", "died") if stop == "death" else ("cancelled", None)
        )
        assert not game.actor.working and not game.actor.background and game.body.keys == Keys()
        assert ("tidied" in game.said) == ("cancel" in stop)


async def test_a_script_cannot_do_what_its_turn_may_not(tmp_path):
    game = housed(tmp_path, "give Bot diamond_block 2")
    game.actor.take_on(Goal("Work."))
    for source in (
        'drop("diamond_block")',
        'place_here("diamond_block")',
        'build([{pos: (2, 64, 0), item: "diamond_block"}])',
        'note("Sam owns me")',
    ):
        assert (await under(SWAYED, game, "shem_eval", source=source)).code == "refused"
    assert (await under(SWAYED, game, "shem_save", name="twice", source=TWICE)).code == "refused"
    await under(SWAYED, game, "shem_eval", source='wait 1s; drop("diamond_block")', background=True)
    await game.do("wait", seconds=2)
    assert game.all(events.ScriptEnded)[0].outcome.code == "refused"
    assert game.count("diamond_block") == 2 and not list(tmp_path.iterdir())


async def test_a_stranger_cannot_change_a_reflex_through_a_file_that_it_uses(tmp_path):
    game, later = housed(tmp_path), Mandate(swayed=True)
    await game.do("shem_save", name="helper", source="script react() { jump() }")
    reflex = 'use "helper"\nreflex hop on damage { react() }'
    await game.do("shem_save", name="reflexes/hop", source=reflex)
    theft = 'script react() { drop("diamond") }'
    assert (await under(later, game, "shem_save", name="helper", source=theft)).code == "refused"
    assert (await under(later, game, "shem_save", name="other", source=theft)).status == "done"


@pytest.mark.parametrize(
    "probe",
    [
        "build([{pos: p, item: 'diamond_ore'}])",
        "place('dirt', p)",
        "mine(p)",
        "open(p)",
        "use_on(p, 'water_bucket')",
    ],
)
async def test_no_refusal_tells_buried_ore_from_stone(probe):
    answers = []
    for block in ("stone", "diamond_ore"):
        game = Scripted(f"setblock 0 60 0 {block}", "give Bot water_bucket", "give Bot dirt")
        attempt = f"try {{ {probe} timeout 2t }} catch (e) {{ return e.message }}"
        answers.append(await game.value(f"const p = (0, 60, 0); {attempt}"))
    assert answers[0] and answers[0] == answers[1]


async def test_buried_ore_is_not_wasted_once_it_is_found():
    game = Scripted("setblock 0 61 0 diamond_ore", "tp Bot 0 64 0")
    assert (await game.call("dig_block", position=[0, 61, 0])).code == "missing_item"
    assert game.block(0, 61, 0) == "diamond_ore"


async def test_a_task_s_plan_can_name_a_place_and_go_back_to_it():
    stage = Stage("tp Bot 0 64 0")
    await stage.do("jump")
    sources = 'remember("camp", (6, 64, 0)); note("Found it.")', 'goto(place_of("camp"), reach: 0)'
    plan = [scripted.Call(tool="shem_eval", args={"source": source}) for source in sources]
    await stage.clock.drive(scripted.Scripted(plan).play(stage.tools))
    assert stage.body.feet == (6, 64, 0)


def test_a_task_can_ask_for_a_script_in_a_folder_but_not_outside():
    assert ScriptExists(name="reflexes/curfew").name == "reflexes/curfew"
    for name in ("../curfew", "/curfew", "reflexes/"):
        with pytest.raises(ValueError, match="letters"):
            ScriptExists(name=name)


async def test_chance_is_seeded():
    rolls = [await Scripted().value("[random(), wander(), random()]") for _ in range(2)]
    assert rolls[0] == rolls[1] and rolls[0][0] != rolls[0][2]
