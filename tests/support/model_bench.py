"""A model's mind with a few toy tools and a fixed briefing, for tests of the loop alone."""

import dataclasses
import os
from unittest import mock

from golem.ability.arguments import Count, ItemId, Position
from golem.ability.registry import Ability, Tier
from golem.core.events import Thought
from golem.core.settings import Settings
from golem.core.tables.model import ModelSettings
from golem.mind.model import model_mind
from tests.support.stage import Stage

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


class Bench:
    def __init__(self, goal):
        self.stage = Stage(view_distance=2)
        self.events = self.stage.events
        tools = self.stage.tools
        tools.actor.goal = goal and dataclasses.replace(goal, fixed=True)
        tools.arbiter.halted = True
        tools.abilities = {f.__name__: Ability(f, Tier.READ) for f in (finish, navigate_to, obtain)}
        self.goal = tools.actor.goal

    async def play(self, api, model=None, environment=None, **settings):
        with mock.patch.dict(os.environ, api.environment | (environment or {})):
            settings = Settings(model=ModelSettings(**{"backoff_seconds": 0} | settings))
            mind = model_mind(f"{api.provider}:{model or api.model}", settings)
            with api, mock.patch("golem.mind.model.pursuit.briefing", return_value=BRIEFING):
                await self.stage.clock.drive(mind.play(self.stage.tools))

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def last_thought(self):
        return self.all(Thought)[-1].text
