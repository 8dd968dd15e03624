"""A character that lives among players in process, as under `golem up`."""

import asyncio
import contextlib
import os
from unittest import mock

from golem.ability.ranks import Roster
from golem.core.clock import TICKS_PER_SECOND
from golem.core.settings import Settings
from golem.fleet.minds import build_resident
from golem.fleet.partner import Partner
from golem.mind.budget import Budget
from golem.mind.life import Life
from golem.mind.memory import Memory
from golem.protocol.inputs import Chat
from tests.support.mock_api import Say
from tests.support.stage import Stage

RANKS = {"owners": ["Ann"], "trusted": ["Tom"], "ignored": ["Ivy"]}
PLACES = {"Ann": "4 64 0", "Tom": "0 64 6", "Sam": "-6 64 0", "Ivy": "0 64 -30"}
SILENCE = Say()


def answering(rule):
    """A mock's script from a function of what each request adds. The first request is `None`."""
    seen = yield rule(None) or SILENCE
    while True:
        seen = yield rule(seen) or SILENCE


def then_silence(*steps):
    for step in steps:  # noqa: UP028  (`yield from` would pass on what the mock sends)
        yield step
    while True:
        yield SILENCE


class Company(Stage):
    """Ann owns Bot, Tom is trusted, Sam is a stranger and Ivy is ignored."""

    def __init__(self, *setup, api=None, players=("Ann", "Tom", "Sam"), rules=(), **settings):
        super().__init__("tp Bot 0 64 0", *setup, **dict(rules))
        self.api = api
        mind = {"mind": f"{api.provider}:{api.model}"} if api else {}
        settings["model"] = {"backoff_seconds": 0} | settings.get("model", {})
        self.settings = Settings.model_validate({"name": "Bot", **RANKS, **mind, **settings})
        self.actor = self.tools.actor
        self.actor.roster = Roster(**RANKS, pvp=self.settings.pvp)
        self.memory = Memory.transient("Bot")
        self.budget = Budget.transient(self.settings.budget)
        self._links = {name: self.world.join(name) for name in players}
        self.run(*(f"tp {name} {PLACES[name]}" for name in players))
        self.clock.on_tick(lambda: [link.receive() for link in self._links.values()])

    @contextlib.asynccontextmanager
    async def living(self):
        """Time passes only within `wait` and `until`."""
        with mock.patch.dict(os.environ, self.api.environment if self.api else {}):
            mind = build_resident(self.settings)
        await self.clock.drive(self.body.arrive())
        self.body.listeners.append(self.memory.read)
        self.life = Life(self.tools, self.settings, self.memory, self.budget, "test")
        self.partner = Partner(self.life, mind)
        with self.api or contextlib.nullcontext():
            self._living = asyncio.create_task(self.partner.live())
            try:
                yield self
            finally:
                self._living.cancel()
                await asyncio.wait([self._living])
        assert not (self.api and self.api.violations)

    def chat(self, player, words):
        self._links[player].send(Chat(words))

    async def wait(self, seconds):
        await self._pass(lambda: False, seconds)

    async def until(self, condition, seconds=120):
        assert await self._pass(condition, seconds), self.events[-8:]

    async def _pass(self, condition, seconds):
        ticks = round(seconds * TICKS_PER_SECOND)
        met = await self.clock.drive(
            self.clock.until(lambda: self._living.done() or condition(), ticks)
        )
        if self._living.done():
            self._living.result()
        return met

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def has(self, player, item):
        return self.world.players[player].count(item)

    @property
    def said(self):
        return list(self.player.said)

    @property
    def heard_by_model(self):
        return [self.api.seen(request) for request in self.api.requests]
