"""A model's mind with a few toy tools and no world, for tests of the loop alone."""

import os
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

from golem.ability.arguments import Count, ItemId, Position
from golem.ability.goal import Goal
from golem.ability.registry import Ability, Tier
from golem.core.clock import Clock
from golem.core.errors import BadInput, unknown_name
from golem.core.events import Thought, ToolCalled, ToolFinished
from golem.core.outcome import Outcome
from golem.core.tables.model import ModelSettings
from golem.mind.model import model_mind

BRIEFING = "Goal: Get sticks."


async def obtain(actor, item: ItemId, count: Count = 1):
    """Get an item. It is mined, crafted or smelted, whichever it takes."""
    return f"Got {count} {item}."


async def navigate_to(actor, position: Position):
    """Walk to a position."""
    return "A long way. " * position[0] + "Arrived."


async def finish(actor, summary: str = ""):
    """Say that the goal is met."""
    actor.goal.ended = "finished"
    return "Finished."


@dataclass
class Bench:
    goal: Goal | None

    def __post_init__(self):
        self.events = []
        self.clock = Clock()
        body = SimpleNamespace(name="Clay", clock=self.clock, record=self.events.append)
        self.actor = SimpleNamespace(body=body, goal=self.goal)
        self.abilities = {f.__name__: Ability(f, Tier.VERB) for f in (finish, navigate_to, obtain)}

    async def play(self, api, model=None, environment=None, **settings):
        with mock.patch.dict(os.environ, api.environment | (environment or {})):
            settings = ModelSettings(**{"backoff_seconds": 0} | settings)
            mind = model_mind(api.provider, model or api.model, settings)
            with api, mock.patch("golem.mind.model.mind.briefing", return_value=BRIEFING):
                await self.clock.drive(mind.play(self))

    async def call(self, tool, arguments):
        self.events.append(ToolCalled(tool, arguments))
        try:
            if tool not in self.abilities:
                raise unknown_name("tool", tool, self.abilities)
            valid = self.abilities[tool].validate(arguments)
            outcome = Outcome(
                "done", None, await self.abilities[tool].function(self.actor, **valid)
            )
        except BadInput as error:
            outcome = Outcome("failed", "bad_arguments", str(error))
        self.events.append(ToolFinished(tool, outcome))
        return outcome

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def last_thought(self):
        return self.all(Thought)[-1].text
