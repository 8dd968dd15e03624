"""What a mind among players does when it cannot go on: it says so, and waits or gives up."""

import textwrap

from golem.core.clock import TICKS_PER_SECOND
from golem.core.events import BudgetReached, Thought, Warned
from golem.mind.inbox import Kind
from golem.mind.life import Life

MAX_SPOKEN_CHARACTERS = 400
FIRST_OUTAGE_SECONDS = 5
LONGEST_OUTAGE_SECONDS = 300


class Setbacks:
    def __init__(self, life: Life) -> None:
        self.outages = 0
        """In a row. The mind sets it back when it has an answer."""
        self._life, self._actor, self._body = life, life.actor, life.body

    def give_up(self, limit: str) -> None:
        self._body.record(Thought(f"Stopping: {limit}"))
        if (goal := self._actor.open_goal) and goal.by:
            self.say("I am getting nowhere with that, so I have stopped.")
        self._actor.end_goal("gave_up", f"Stopped because {limit}")

    async def wait_for_budget(self, reason: str) -> None:
        """The work under way and the reflexes go on, since they cost nothing."""
        life = self._life
        self._body.record(BudgetReached(reason))
        self.say("I have used up my budget for thinking. My owner's terminal says more.")
        try:
            while life.budget.reached():
                life.is_idle = not life.tools.busy
                await self._body.clock.sleep(TICKS_PER_SECOND)
        finally:
            life.is_idle = False

    async def wait_out(self, fault: str, is_spoken_to: bool) -> None:
        """An owner who speaks again may have mended the fault, and is not kept waiting."""
        seconds = min(FIRST_OUTAGE_SECONDS << min(self.outages, 10), LONGEST_OUTAGE_SECONDS)
        self._body.record(Warned(f"{fault} Asking again in {seconds} s."))
        if is_spoken_to and not self.outages:
            self.say("I cannot think just now. I will keep trying.")
        self.outages += 1
        clock, inbox = self._body.clock, self._life.inbox
        heard = inbox.count(Kind.OWNER)
        await clock.until(lambda: inbox.count(Kind.OWNER) > heard, seconds * TICKS_PER_SECOND)

    def say(self, text: str) -> None:
        self._body.speech.say(textwrap.shorten(text, MAX_SPOKEN_CHARACTERS, placeholder="…"))
