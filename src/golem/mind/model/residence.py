"""A model's life among players: turn after turn, through outages and spent budgets."""

import textwrap
from typing import NoReturn

from golem.ability.goal import Ending
from golem.core.clock import TICKS_PER_SECOND
from golem.core.errors import GolemError
from golem.core.events import BudgetReached, Thought, Warned
from golem.mind.inbox import Claim, Item, Kind
from golem.mind.life import Life
from golem.mind.model.client import Client
from golem.mind.model.conduct import Stopped
from golem.mind.model.counsel import Counsel
from golem.mind.model.dialects import Reply
from golem.mind.model.faults import Exhausted, Passing
from golem.mind.model.history import History
from golem.mind.model.pursuit import Pursuit

MAX_IDLE_DECISIONS = 8
"""In one turn without a goal."""
MAX_SPOKEN_CHARACTERS = 400
FIRST_OUTAGE_SECONDS = 5
LONGEST_OUTAGE_SECONDS = 300


class Residence:
    def __init__(
        self, life: Life, pursuit: Pursuit, counsel: Counsel, player: Client, history: History
    ) -> None:
        self._life, self._actor, self._body = life, life.actor, life.body
        self._pursuit, self._counsel = pursuit, counsel
        self._player, self._history = player, history
        self._outages = 0

    async def live(self) -> NoReturn:
        if self._actor.open_goal:
            self._life.inbox.add(Item(Kind.NEW_GOAL, "Get on with your goal.", Claim.WAKE))
        is_due = False
        while True:
            try:
                if not is_due:
                    await self._pursuit.rest()
                is_due = False
                await self._turn()
            except Stopped as limit:
                await self._give_up(str(limit))
            except Exhausted as spent:
                is_due = await self._wait_for_budget(spent)
            except GolemError as error:
                is_due = await self._wait_out(error)

    async def _turn(self) -> None:
        pursuit, idle_decisions = self._pursuit, 0
        await self._counsel.sum_up_yesterday()
        while idle_decisions < MAX_IDLE_DECISIONS:
            goal = self._actor.open_goal
            idle_decisions += goal is None
            if (reply := await pursuit.decide()) is None:
                continue
            self._outages = 0
            if pursuit.is_spoken_to and not reply.intents:  # it answered, but not in the game
                self._say(reply.text)
                pursuit.is_spoken_to = False
            if self._is_over(reply) or (goal and not self._actor.open_goal):
                break
        self._close_errand()
        if not self._actor.open_goal:
            pursuit.conduct.start_afresh()

    def _is_over(self, reply: Reply) -> bool:
        pursuit = self._pursuit
        if pursuit.awaits_job:
            return True
        if not reply.intents:
            return pursuit.silences != 1  # one nudge, and then the heartbeat
        return not self._actor.open_goal and reply.intents[-1].tool in ("finish", "give_up")

    def _close_errand(self) -> None:
        pursuit, work = self._pursuit, self._pursuit.last_work
        if work and pursuit.job is None and self._actor.open_goal is pursuit.errand:
            how: Ending = "finished" if work.status == "done" else "gave_up"
            self._actor.end_goal(how, work.message.partition("\n")[0])

    async def _give_up(self, limit: str) -> None:
        await self._pursuit.stop_job()
        self._body.record(Thought(f"Stopping: {limit}"))
        if (goal := self._actor.open_goal) and goal.by:
            self._say("I am getting nowhere with that, so I have stopped.")
        self._actor.end_goal("gave_up", f"Stopped because {limit}")
        self._pursuit.conduct.start_afresh()

    async def _wait_for_budget(self, spent: Exhausted) -> bool:
        """The work under way and the reflexes go on, since they cost nothing."""
        life = self._life
        self._body.record(BudgetReached(str(spent)))
        self._say("I have used up my budget for thinking. My owner's terminal says more.")
        try:
            while life.budget.reached():
                life.is_idle = not life.tools.busy
                await self._body.clock.sleep(TICKS_PER_SECOND)
        finally:
            life.is_idle = False
        return True

    async def _wait_out(self, error: GolemError) -> bool:
        """A fault that will not pass ends the run only if the model has never answered."""
        if not isinstance(error, Passing):
            if not self._player.has_answered:
                raise error
            self._history.clear()  # what the server rejects may lie in it
        seconds = min(FIRST_OUTAGE_SECONDS << min(self._outages, 10), LONGEST_OUTAGE_SECONDS)
        self._body.record(Warned(f"{error} Asking again in {seconds} s."))
        if self._pursuit.is_spoken_to and not self._outages:
            self._say("I cannot think just now. I will keep trying.")
        self._outages += 1
        await self._body.clock.sleep(seconds * TICKS_PER_SECOND)
        return True

    def _say(self, text: str) -> None:
        self._body.speech.say(textwrap.shorten(text, MAX_SPOKEN_CHARACTERS, placeholder="…"))
