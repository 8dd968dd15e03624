"""A mind whose decisions are a model's."""

import contextlib
from collections.abc import AsyncIterator, Mapping

from golem.core.events import BudgetReached, Role, Thought
from golem.core.settings import Settings
from golem.mind.briefing import resident_rules, task_rules
from golem.mind.budget import Budget
from golem.mind.life import Life
from golem.mind.memory import Memory
from golem.mind.model.client import library_model, open_http
from golem.mind.model.conduct import Stopped
from golem.mind.model.conversation import Conversation
from golem.mind.model.counsel import Counsel
from golem.mind.model.endpoint import Endpoint
from golem.mind.model.faults import Exhausted
from golem.mind.model.history import History
from golem.mind.model.pursuit import Pursuit, pursue_goal
from golem.mind.model.residence import Residence
from golem.mind.model.roles import Models
from golem.tools.toolbox import Toolbox


class ModelMind:
    def __init__(self, endpoints: Mapping[Role, Endpoint], settings: Settings) -> None:
        self._endpoints, self._settings = endpoints, settings
        self._history = History(settings.model.history_turns)
        self._rules = ""
        self._has_answered = False
        for endpoint in endpoints.values():
            # Importing a provider's library during play would stall the game.
            library_model(endpoint, open_http(endpoint))

    async def play(self, tools: Toolbox) -> None:
        actor, settings = tools.actor, self._settings
        memory, budget = Memory.transient(actor.body.name), Budget.transient(settings.budget)
        life = Life(tools, settings, memory, budget, world="task")
        actor.body.listeners.append(memory.read)
        self._rules = task_rules(actor.body.name)
        async with self._thinking(life) as (_, _, pursuit):
            try:
                await pursue_goal(life, pursuit)
            except Stopped as limit:
                actor.body.record(Thought(f"Stopping: {limit}"))
                actor.end_goal("gave_up", str(limit))
            except Exhausted as spent:
                actor.body.record(BudgetReached(str(spent)))
                actor.end_goal("gave_up", str(spent))

    async def live(self, life: Life) -> None:
        self._rules = self._rules or resident_rules(life)
        async with self._thinking(life) as (models, counsel, pursuit):
            player = models.client("player")
            player.has_answered = self._has_answered
            try:
                await Residence(life, pursuit, counsel, player, self._history).live()
            finally:
                self._has_answered = player.has_answered

    @contextlib.asynccontextmanager
    async def _thinking(self, life: Life) -> AsyncIterator[tuple[Models, Counsel, Pursuit]]:
        async with Models.open(
            self._endpoints, life.settings.model, life.body, life.budget
        ) as models:
            counsel = life.actor.counsel = Counsel(life, models)
            conversation = Conversation(life, models, counsel, self._history, self._rules)
            pursuit = Pursuit(life, conversation, counsel)
            life.body.listeners.append(pursuit.sleep.read)
            try:
                yield models, counsel, pursuit
            finally:
                life.actor.counsel = None
                life.body.listeners.remove(pursuit.sleep.read)
                await pursuit.stop_job()
