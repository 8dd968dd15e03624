"""Reflexes written in Shem."""

import subprocess
import sys

import pytest

from golem.ability.actor import Actor
from golem.core import events
from golem.tools.toolbox import Toolbox
from tests.support.scripting import Scripted

CURFEW = """/// Head home at dusk.
reflex curfew priority 65 on time(p) when p == "dusk" {
  race { goto(place_of("home"), reach: 2) } { wait 45s }
}"""


async def having(source, *setup, **options):
    game = Scripted(*setup, **options)
    await game.do("shem_save", name="reflexes/own", source=source)
    return game


async def test_one_interrupts_work_which_then_goes_on():
    game = await having(CURFEW)
    await game.do("remember_place", name="home", position=[-8, 64, 0])
    game.soon(10, "time set 6000")
    game.soon(30, "time set 12000")
    trail = []
    game.clock.on_tick(lambda: trail.append(game.body.feet[0]))
    assert await game.value("goto((20, 64, 0), reach: 0)") == [20, 64, 0]
    assert min(trail) == -6 and [fired.failed for fired in game.fired("curfew")] == [False]


async def test_one_of_low_priority_waits_for_the_work_and_gives_way_to_the_next():
    game = await having('reflex stroll priority 20 on weather { say "rain"; goto((-60, 64, 0)) }')
    game.soon(5, "weather rain")
    await game.do("navigate_to", position=[10, 64, 0])
    assert not game.said
    await game.idle(2)
    await game.do("navigate_to", position=[10, 64, 3])
    await game.idle(2)
    assert game.said == ["rain"] and game.body.feet == (10, 64, 3)


@pytest.mark.parametrize(("priority", "eats"), [(65, True), (85, False)])
async def test_priority_among_the_built_in_reflexes(priority, eats):
    source = f"reflex doze priority {priority} on weather {{ wait 8s }}"
    game = await having(source, "difficulty easy", "give Bot bread")
    game.run("weather rain", "effect give Bot hunger 2 255")
    await game.idle(7)
    assert bool(game.fired("auto_eat")) == eats
    await game.idle(6)
    assert game.fired("auto_eat") and game.fired("doze")


async def test_the_mind_and_an_owner_switch_one():
    game = Scripted(players=("Ann",))
    async with game.living():
        game.partner._mind = None
        source = 'reflex Echo on chat(_, text) when text == "ping" { say "pong" }'
        await game.do("shem_save", name="reflexes/echo", source=source)
        counts = []
        for order in ("status", "reflex echo off", "reflex echo on", None, "met"):
            game.chat("Ann", order) if order else await game.do(
                "set_reflex", reflex="Echo", on=False
            )
            await game.wait(1)
            game.chat("Ann", "ping")
            await game.wait(2)
            counts.append(game.said.count("pong"))
        assert counts == [1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    ("source", "most"),
    [
        ('reflex nag on tick { fail "no" }', 10),
        ("reflex nag on tick when [1][5] > 0 {}", 10),
        ("reflex nag on tick {}", 40),
    ],
)
async def test_one_that_fails_or_never_rests_backs_off(source, most):
    game = await having(source)
    await game.do("navigate_to", position=[30, 64, 0])
    await game.idle(30)
    assert 3 < len(game.fired("nag")) < most


async def test_one_that_never_ends_is_ended():
    game = await having("reflex doze on weather { wait 50m }")
    game.run("weather rain")
    await game.idle(175)
    assert [fired.failed for fired in game.fired("doze")] == [True]


async def test_files_are_loaded_at_the_start_and_when_they_change(tmp_path):
    (folder := tmp_path / "shem/reflexes").mkdir(parents=True)
    (tmp_path / "shem/words.shem").write_text('const WORD = "one"')
    (folder / "tell.shem").write_text('use "words"\nreflex tell on weather { say WORD }')
    (folder / "broken.shem").write_text("reflex broken on wether {}")
    (folder / "twin.shem").write_text("reflex bunker on tick {}")
    game = Scripted()
    game.actor = Actor(game.body, workspace=tmp_path)
    game.tools = Toolbox(game.actor)
    changes = (
        lambda: None,
        lambda: (tmp_path / "shem/words.shem").write_text('const WORD = "three"'),
        (folder / "tell.shem").unlink,
    )
    for change, weather in zip(changes, ("rain", "clear", "rain"), strict=True):
        change()
        await game.do("wait", seconds=3)
        game.run(f"weather {weather}")
        await game.idle(1)
    assert game.said == ["one", "three"]
    broken, twin = (warned.message for warned in game.all(events.Warned))
    assert "broken.shem:1:" in broken and "'weather'" in broken and "built in" in twin


async def test_a_task_without_reflexes_has_none_in_shem_either():
    game = Scripted()
    game.actor.reflexes = game.actor.reflexes.all_off()
    saved = await game.do("shem_save", name="reflexes/a", source='reflex a on tick { say "a" }')
    await game.idle(3)
    assert "a is off" in saved.message and not game.said


def test_without_scripts_the_language_is_not_loaded():
    code = "import sys, golem.tools.toolbox; assert 'golem.shem.program' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
