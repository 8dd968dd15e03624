"""A world for the interpreter alone: a few actions that take time, and events on demand."""

import asyncio
import random
from collections import defaultdict

from golem.core.clock import Clock
from golem.core.tables.shem import ShemSettings
from golem.shem.host import (
    Builtin,
    Duration,
    Event,
    Parameter,
    Pos,
    Record,
    ShemError,
    Vocabulary,
    by_name,
    type_of,
)
from golem.shem.program import load
from golem.shem.runtime.descriptions import describe
from golem.shem.runtime.language import LANGUAGE
from golem.shem.runtime.run import Run


def builtin(signature, function=None, blocks=False):
    described = describe(signature, "For tests.")
    return Builtin(described.name, described.parameters, described.result, "", function, blocks)


async def act(world, name, ticks):
    world.began.append(name)
    try:
        await world.clock.sleep(ticks)
    except asyncio.CancelledError:
        world.cut_short.append(name)
        raise
    world.finished.append(name)
    return name


async def refuse(world, kind, ticks):
    await world.clock.sleep(ticks)
    raise ShemError(kind, "The world said no.")


async def stubborn(world):
    """Ignores the first cancellation."""
    try:
        await world.clock.sleep(10**6)
    except asyncio.CancelledError:
        await world.clock.sleep(10**6)


async def let_go(world):
    asyncio.current_task().cancel()
    await world.clock.sleep()


def ores(world):
    return [Record("ore", {"pos": Pos(x, 64, 0), "block": "coal_ore"}) for x in (9, 2, 5)]


def event(name, *labels):
    return Event(name, tuple(Parameter(label, type_of("any")) for label in labels), "")


VOCABULARY = LANGUAGE | Vocabulary(
    functions=by_name(
        builtin("act(name: string, ticks: int = 1): string", act, blocks=True),
        builtin("refuse(kind: string, ticks: int = 1): none", refuse, blocks=True),
        builtin("stubborn(): none", stubborn, blocks=True),
        builtin("let_go(): none", let_go, blocks=True),
        builtin("ores(): list<ore>", ores),
        builtin("cell(at: pos): pos", lambda world, at: at),
        builtin("blur(value: any): any", lambda world, value: value),
        builtin("emit(name: string, value: any = none): none", lambda w, **a: w.emit(**a)),
        builtin("broken(): any", lambda world: 1 // 0),
        builtin("foreign(): any", lambda world: [object()]),
    ),
    globals=by_name(
        builtin("here: pos", lambda world: Pos(0, 64, 0)),
        builtin("now: dur", lambda world: Duration.of_ticks(world.clock.tick)),
    ),
    members={
        "ore": by_name(
            builtin("pos: pos"),
            builtin("block: block"),
            builtin("is(name: string): bool", lambda _, ore, name: ore.fields["block"] == name),
        )
    },
    events=by_name(event("tick"), event("chat", "text")),
    ids={"block": lambda: ["stone", "coal_ore", "oak_log"]},
)


class World:
    vocabulary = VOCABULARY

    def __init__(self, seed=1):
        self.clock, self.random = Clock(), random.Random(seed)
        self.began, self.finished, self.cut_short, self.said, self.logged = [], [], [], [], []
        self.listeners = defaultdict(list)
        self.clock.on_tick(lambda: [hear(()) for hear in self.listeners["tick"]])

    def listen(self, event, hear):
        self.listeners[event].append(hear)
        return lambda: self.listeners[event].remove(hear)

    def emit(self, name, value=None):
        for hear in self.listeners[name]:
            hear([value])

    def log(self, text):
        self.logged.append(text)

    async def say(self, text):
        self.said.append(text)
        await self.clock.sleep()

    def at(self, tick, happen):
        self.clock.on_tick(lambda: self.clock.tick == tick and happen())

    def prepare(self, source, files=None, path=None, ticks=None, **limits):
        program = load(source, VOCABULARY, (files or {}).get, path=path)
        return Run(program, self, ShemSettings(**limits), ticks)

    async def finish(self, work):
        """And nothing of the run may be left."""
        before = asyncio.all_tasks()
        result = await self.clock.drive(work)
        assert asyncio.all_tasks() <= before
        assert not any(self.listeners.values())
        return result

    async def run(self, source, arguments=(), **options):
        return await self.finish(self.prepare(source, **options).call(arguments))


async def run(source, arguments=(), **options):
    return await World().run(source, arguments, **options)


async def value_of(source, arguments=(), **options):
    result = await run(source, arguments, **options)
    assert result.status == "done", str(result)
    return result.value


async def error_of(source, arguments=(), **options):
    result = await run(source, arguments, **options)
    assert result.status == "failed", str(result)
    assert result.fault is None, str(result)
    return result.error
