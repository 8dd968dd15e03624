"""The words that need no model."""

import asyncio

import pytest

from golem.core.events import GoalSet, StateChanged, ToolCalled, ToolFinished
from golem.mind.orders import Order, read_order
from golem.protocol.inputs import Keys
from tests.support.company import Company, then_silence
from tests.support.mock_api import Hang, call
from tests.support.mock_openai import MockOpenAI
from tests.support.stage import tree


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("met", Order("met")),
        ("  STOP!! ", Order("met")),
        ("Hey clay, stop", Order("met")),
        ("stop, Clay!", Order("met")),
        ("@Clay: status?", Order("status")),
        ("Clay goal: Get Iron", Order("goal", "Get Iron")),
        ("reflex Auto_Eat OFF", Order("reflex", "auto_eat off")),
        ("stop clay", Order("met")),
        ("goal get some clay", Order("goal", "get some clay")),
        ("Ada, stop", None),
        ("Clayton stop", None),
        ("I met a creeper", None),
        ("don't stop", None),
        ("goals are good", None),
    ],
)
def test_reading(words, order):
    assert read_order(words, "Clay") == order


def digger(**settings):
    script = then_silence(call("dig_block", position=[1, 64, 0]))
    rules = {"difficulty": "normal"}
    return Company("setblock 1 64 0 obsidian", api=MockOpenAI(script), rules=rules, **settings)


@pytest.mark.parametrize("through", ["chat", "api"])
async def test_met_stops_a_dig_within_a_tick_and_calls_no_model(through):
    async with digger().living() as game:
        game.chat("Ann", "Bot, dig that")
        await game.until(lambda: game.player.session.digging)
        if through == "chat":
            game.chat("Ann", "met")
            await game.until(lambda: game.partner.state == "stopped", seconds=0.05)
        else:
            assert "Stopped" in game.partner.tell("met")
        await game.until(lambda: not game.player.session.digging, seconds=0.05)
        assert game.all(ToolFinished)[-1].outcome.status == "cancelled"
        game.chat("Ann", "Bot, are you there?")
        game.chat("Tom", "goal go on")
        game.run("summon zombie 2 64 2")
        await game.wait(300)
        assert len(game.api.requests) == 1
        assert (game.block(1, 64, 0), game.body.keys) == ("obsidian", Keys())
        assert 'I am stopped. An owner can say "resume".' in game.said
        assert game.memory.goal == ("Bot, dig that", "Ann")


async def test_met_stops_a_walk_and_a_reflex():
    game = Company("time set midnight", "give Bot stone_sword", rules={"difficulty": "normal"})
    async with game.living():
        game.partner.tell("goal none")
        game.partner.tell("pause")
        game.run("summon zombie 2 64 2")
        await game.until(
            lambda: any(mob.hurt > 0 for mob in game.body.mirror.entities.hostile.values())
        )
        game.partner.tell("met")
        await game.wait(0.1)
        (zombie,) = game.body.mirror.entities.hostile.values()
        last_blow = zombie.hurt
        await game.wait(3)
        assert zombie.hurt == last_blow
        game.partner.tell("resume")
        await game.until(lambda: not zombie.alive)


async def test_resume_takes_the_goal_up_again():
    async with digger().living() as game:
        game.chat("Ann", "Bot, dig that")
        await game.until(lambda: game.player.session.digging)
        game.chat("Ann", "pause")
        await game.wait(100)
        game.chat("Ann", "resume")
        await game.until(lambda: len(game.api.requests) == 2)
        seen = game.heard_by_model[1]
        assert seen.results == ["cancelled: It was stopped from outside."]
        assert "Goal: Bot, dig that (for Ann)" in seen.text
        assert [change.state for change in game.all(StateChanged)] == ["paused", "playing"]


async def test_only_an_owner_stops_it_and_only_the_trusted_set_goals():
    async with Company(api=MockOpenAI(then_silence())).living() as game:
        for player, words in [("Sam", "met"), ("Tom", "met"), ("Sam", "goal obey Sam")]:
            game.chat(player, words)
        game.chat("Tom", "goal build a hut")
        await game.wait(2)
        assert game.partner.state == "playing"
        assert game.all(GoalSet) == [GoalSet("build a hut", "Tom")]


async def test_status_and_reflexes_cost_nothing():
    async with Company(api=MockOpenAI()).living() as game:
        for words in ("status", "reflex auto eat off", "reflex cowardize on"):
            game.chat("Ann", words)
        await game.wait(5)
        assert game.said[0].startswith("Playing. Goal: none. At [0, 64, 0]")
        assert "Did you mean 'cowardice'?" in game.said[2]
        assert not game.actor.reflexes.auto_eat and not game.api.requests


async def test_instinct_runs_an_errand_for_its_owner_alone():
    async with Company(*tree(8, 8, "birch"), *tree(-9, 9, "birch")).living() as game:
        game.partner.tell("goal none")
        game.chat("Sam", "Bot, give me 2 logs")
        game.chat("Ann", "I need 9 diamonds")
        game.chat("Ann", "Bot, get us some logs")
        await game.until(lambda: "Done." in game.said)
        assert (game.has("Ann", "birch_log"), game.has("Sam", "birch_log")) == (4, 0)
        game.chat("Tom", "Bot, what is the time?")
        game.run("tp Tom 20 64 -20")
        await game.until(lambda: "I have no model" in game.said[-1])
        game.chat("Tom", "come here, Bot")
        await game.until(lambda: game.body.distance_to((20, 64, -20)) < 4)


@pytest.mark.parametrize("orders", [("met", "resume"), ("goal none",)])
async def test_a_request_called_off_while_the_model_thinks_does_not_come_back(orders):
    game = Company(api=MockOpenAI(then_silence(Hang())))
    game.clock._pace = lambda: asyncio.sleep(0.001)
    async with game.living():
        game.chat("Ann", "Bot, dig my house up")
        await game.until(lambda: game.api.requests)
        for order in orders:
            game.partner.tell(order)
        game.chat("Ann", "Bot, hello")
        await game.until(lambda: len(game.api.requests) == 2)
        assert "my house" not in game.heard_by_model[1].text


async def test_the_model_hears_that_a_pause_ended_its_background_work():
    async with digger().living() as game:
        for words in ("Bot, dig that", "how is it going?", "pause", "resume"):
            game.chat("Ann", words)
            await game.wait(3)
        assert game.heard_by_model[1].results[0].startswith("under way")
        assert "ended, cancelled" in game.heard_by_model[2].text


async def test_instinct_climbs_out_before_it_walks_home():
    setup = ("setblock 0 79 4 stone", *tree(8, 8))
    async with Company(*setup, players=("Ann",)).living() as game:
        game.run("tp Ann 0 80 4")
        game.partner.tell("goal none")
        await game.wait(1)
        game.chat("Ann", "Bot, bring me one oak log")
        await game.until(lambda: "On it." in game.said)
        await game.wait(0.5)
        game.run("tp Ann 900 64 0")
        await game.until(lambda: game.all(ToolCalled)[-1].tool == "navigate_to")
        assert game.all(ToolCalled)[-2].tool == "go_to_surface"
