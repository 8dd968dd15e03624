"""Runs of many kinds to replay, with mock models that dawdle, fail and answer at random."""

import os
import random
import time
from unittest import mock

from golem.core.settings import Settings
from golem.lab.run import Run, carry_out
from golem.lab.task import Task
from tests.support.mock_anthropic import MockAnthropic
from tests.support.mock_api import Raw, Refusal, Say, call
from tests.support.mock_openai import MockOllama, MockOpenAI

GROVE = [
    "tp {bot} 0 64 0",
    "fill 2 67 -2 6 69 2 oak_leaves[distance=1,persistent=false]",
    "fill 4 64 0 4 68 0 oak_log",
]
STICKS = {
    "name": "sticks",
    "goal": "Get sticks.",
    "time_limit": "90s",
    "success": [{"type": "inventory", "item": "stick", "count": 4}],
    "plan": [
        {"tool": "harvest_block", "args": {"block": "oak_log"}},
        {"tool": "craft_item", "args": {"item": "oak_planks", "count": 4}},
        {"tool": "craft_item", "args": {"item": "stick", "count": 4}},
    ],
    "world": {"terrain": "flat", "setup": GROVE},
}
NIGHT = {
    "terrain": "flat",
    "difficulty": "normal",
    "setup": [*GROVE, "time set midnight", "summon zombie -6 64 3"],
    "events": [{"at": "3s", "run": ["damage {bot} 15"]}, {"at": "11s", "run": ["kill {bot}"]}],
}
PAIR = [{"name": "Ann"}, {"name": "Bob", "setup": ["tp {bot} 0 64 3"]}]
PLAN = [call(step["tool"], **step["args"]) for step in STICKS["plan"]]
WHIMS = [
    *PLAN,
    call("look_around"),
    call("send_chat", message="Hello, Ann and Bob."),
    call("navigate_to", position=[-14, 64, 9]),
    call("finish", summary="Done."),
    call("think_deeply", question="What now?"),
    call("obtain", item="stick", count=4),
    call("recall", query="oak"),
    Say("Hm.", thinking="Let me see."),
]
TROUBLE = [Refusal(429, "Slow down."), Refusal(529, "Overloaded"), Raw(None), Raw(b"{")]


def task(**changes):
    return Task.model_validate(STICKS | changes)


def spec(api):
    return f"{api.provider}:{api.model}"


def whimsical(seed, steps=WHIMS, longest_seconds=0.15):
    chance = random.Random(seed)
    while True:
        time.sleep(chance.uniform(0, longest_seconds))
        yield chance.choice(TROUBLE if chance.random() < 0.2 else steps)


class Reached:
    """Serves the mocks, and leads Golem to them."""

    def __init__(self, *apis):
        variables = {name: value for api in apis for name, value in api.environment.items()}
        self._parts = [*apis, mock.patch.dict(os.environ, variables)]

    def __enter__(self):
        for part in self._parts:
            part.__enter__()

    def __exit__(self, *_):
        for part in self._parts:
            part.__exit__(None, None, None)


async def record(folder, *apis, mind=None, seed=1, model=(), settings=(), minds=None, **changes):
    model = {"backoff_seconds": 0.01} | dict(model)
    settings = Settings.model_validate({"data_dir": folder, "model": model} | dict(settings))
    run = Run(task(**changes), mind or " + ".join(map(spec, apis)), seed, settings=settings)
    with Reached(*apis):
        return await carry_out(run, minds=minds)


async def record_kind(number, folder):
    """Eight kinds in turn, each on its own seed."""
    few = {"seed": number, "limits": {"decisions": 12}}
    one, other = whimsical(number), whimsical(-number)
    match number % 8:
        case 0:
            wild = {"terrain": "natural", "difficulty": "normal"}
            return await record(folder, mind="instinct", seed=number, world=wild)
        case 1:
            return await record(folder, mind="scripted", seed=number, world=NIGHT)
        case 2:
            critic = {"drive": {"critic": True}}
            return await record(folder, MockAnthropic(one), world=NIGHT, settings=critic, **few)
        case 3:
            apis = MockOpenAI(one), MockAnthropic(other)
            return await record(folder, *apis, agents=PAIR, world=NIGHT, **few)
        case 4:
            small = MockOllama(one, has_tools=False, tells=False, context_tokens=8192)
            return await record(folder, small, **few)
        case 5:
            writer = {"writer": "openai:gpt-4o-mini", "history_turns": 2}
            return await record(folder, MockOpenAI(one), model=writer, **few)
        case 6:
            api, poor = MockAnthropic(one), {"usd": 0.08}
            both = f"{spec(api)} + instinct"
            return await record(folder, api, mind=both, agents=PAIR, seed=number, limits=poor)
    return await record(folder, MockOpenAI(one), model={"retries": 0}, world=NIGHT, **few)
