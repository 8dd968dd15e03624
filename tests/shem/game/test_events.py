"""Every event that a script can wait for."""

import pytest

from golem.protocol.inputs import Chat
from golem.shem.game.happenings import EVENTS
from tests.support.scripting import Scripted

COW = "summon cow 9 64 0 {NoAI:1b}"


def whisper(game):
    game._links["Sam"].send(Chat("psst", to="Bot"))


def strain(game):
    game.body.straining_ticks = 1000


def ends(source):
    def start(game):
        runner = game.tools.desk.runner
        runner.detach(runner.written(source), {}, game.actor.mandate, None)

    return start


CASES = {
    "tick": ("(n)", "n > 0", [], True),
    "health": ("(h)", "h", ["damage Bot 3"], 17),
    "damage": ("(lost, left)", "[lost, left]", ["damage Bot 3"], [3, 17]),
    "chat": (
        "(who, text, rank)",
        "[who, text, rank]",
        [lambda game: game.chat("Ivy", "unheard"), whisper, lambda game: game.chat("Ann", "hi")],
        ["Ann", "hi", "owner"],
    ),
    "whisper": ("(who, text, rank)", "[who, text, rank]", [whisper], ["Sam", "psst", "stranger"]),
    "player_join": ("(name)", "name", [lambda game: game.world.join("Zed")], "Zed"),
    "player_leave": ("(name)", "name", [lambda game: game._links["Sam"].close()], "Sam"),
    "entity_near": ("(e)", "e.kind", ["summon pig 30 64 0", COW], "cow"),
    "entity_gone": ("(e)", "e.name", ["tp Ann 25 64 0"], "Ann"),
    "block_changed": (
        "(p, block, before)",
        "[p, block, before]",
        ["setblock 0 55 0 diamond_ore", "setblock 40 64 0 stone", "setblock 2 63 0 sand"],
        [[2, 63, 0], "sand", "grass_block"],
    ),
    "item_picked": (
        "(item, count)",
        "[item, count]",
        ['summon item 0 64 0 {Item:{id:"minecraft:apple",count:2}}'],
        ["apple", 2],
    ),
    "inventory_changed": ("(item, change)", "[item, change]", ["clear Bot"], ["dirt", -4]),
    "run_done": ("(name, value)", "[name, value]", [ends("[7]")], ["eval", [7]]),
    "run_failed": ("(name, why)", "why", [ends('fail "no luck"')], "no luck"),
    "time": ("(p)", "p", ["time set 12000"], "dusk"),
    "weather": ("(w)", "w", ["weather rain"], "rain"),
    "stuck": ("(p)", "p", [strain], [0, 64, 0]),
}
ONLY_IN_REFLEXES = {"death": "(p, why)", "respawn": "(p)"}


def test_every_event_has_a_case():
    assert {*CASES, *ONLY_IN_REFLEXES} == EVENTS.keys()


@pytest.mark.parametrize("event", CASES)
async def test_a_script_hears(event):
    parameters, told, causes, expected = CASES[event]
    game = Scripted("give Bot dirt 4", "difficulty hard", players=("Ann", "Sam", "Ivy"))
    await game.value("wait 2t")
    for n, cause in enumerate(causes):
        game.soon(5 + 2 * n, cause if isinstance(cause, str) else lambda cause=cause: cause(game))
    source = f"""const seen = []
        on {event}{parameters} {{ seen.push({told}) }}
        wait until !seen.empty timeout 5s
        return seen.first"""
    assert await game.value(source) == expected


@pytest.mark.parametrize("event", ONLY_IN_REFLEXES)
async def test_a_reflex_hears(event):
    game = Scripted("tp Bot 30 64 0")
    source = f"reflex mourn on {event}{ONLY_IN_REFLEXES[event]} {{ log p.x == 30 }}"
    await game.do("shem_save", name="reflexes/mourn", source=source)
    game.run("kill Bot")
    await game.idle(5)
    assert [fired.note for fired in game.fired("mourn")] == [str(event == "death").lower()]
