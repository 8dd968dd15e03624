"""Between two decisions: waiting, at no cost, for a reason to think."""

from collections.abc import Callable

from golem.ability.registry import Tier
from golem.core.clock import TICKS_PER_SECOND
from golem.core.events import Event, Progressed
from golem.mind.inbox import Claim, Item, Kind, lower_claims
from golem.mind.life import Life
from golem.mind.model.counsel import Counsel


def _ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


class Sleep:
    def __init__(self, life: Life, counsel: Counsel) -> None:
        self._life, self._counsel, self._drive = life, counsel, life.settings.drive
        self._actor, self._clock = life.actor, life.body.clock
        self._idle_beats = 0
        self._next_verdict_tick = 0
        self._step = ""

    def read(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._step = event.message

    @property
    def under_way(self) -> str:
        if not (working := self._actor.working):
            self._step = ""
            return ""
        return f"{working.name}, now at: {self._step}" if self._step else working.name

    def note_work(self) -> None:
        self._idle_beats = 0

    async def until(self, is_over: Callable[[], bool]) -> None:
        """Or until the inbox holds something that is worth a decision."""
        inbox, since, signs = self._life.inbox, self._clock.tick, self._signs_of_progress()
        try:
            while not is_over() and not inbox.claiming(Claim.WAKE, Claim.CANCEL):
                tick, actor = self._clock.tick, self._actor
                self._life.is_idle = not actor.open_goal and not actor.working
                if tick % TICKS_PER_SECOND == 0 and signs != (signs := self._signs_of_progress()):
                    since = tick if actor.working else since
                if (ambiguous := inbox.claiming(Claim.MAYBE)) and tick >= self._next_verdict_tick:
                    await self._ask_gatekeeper(ambiguous)
                elif beat := self._heartbeat(tick - since):
                    self._idle_beats += 1
                    inbox.add(Item(Kind.HEARTBEAT, beat, Claim.WAKE))
                else:
                    await self._clock.sleep()
        finally:
            self._life.is_idle = False

    async def _ask_gatekeeper(self, items: list[Item]) -> None:
        actor = self._actor
        cares = actor.open_goal or actor.working or self._drive.wake_when_idle
        wakes = cares and await self._counsel.should_wake(items, self.under_way)
        lower_claims(items, Claim.WAKE if wakes else Claim.NONE)
        self._next_verdict_tick = self._clock.tick + _ticks(self._drive.gatekeeper_tick_seconds)

    def _heartbeat(self, quiet_ticks: int) -> str | None:
        drive, working = self._drive, self._actor.working
        if working.tier is not Tier.GOAL if working else not self._actor.open_goal:
            return None
        first = drive.stall_seconds if working else drive.heartbeat_seconds
        longest = max(first, drive.longest_heartbeat_seconds)
        if quiet_ticks < _ticks(min(first * 2 ** min(self._idle_beats, 20), longest)):
            return None
        seconds = quiet_ticks // TICKS_PER_SECOND
        if working:
            return f"{working.name} has shown no progress for {seconds} s."
        return f"You have rested for {seconds} s, and your goal is still open."

    def _signs_of_progress(self) -> object:
        body = self._actor.body
        return self._step, body.feet, body.dug.total(), body.inventory.counts()
