"""One character in one place: it joins, and joins again when the connection drops."""

import asyncio
from typing import Self

from golem.ability.actor import Actor
from golem.ability.ranks import Roster
from golem.body.body import Body
from golem.core import events
from golem.core.clock import TICKS_PER_SECOND
from golem.core.errors import GolemError
from golem.core.log import EventLog
from golem.core.settings import Settings
from golem.fleet.venues import Venue
from golem.game.geometry import box_between

REJOIN_WAITS_SECONDS = (1, 2, 5, 10, 20)


class Character:
    def __init__(self, actor: Actor, venue: Venue) -> None:
        self.actor, self.body = actor, actor.body
        self._venue = venue
        self._rejoining: asyncio.Task[None] | None = None

    @classmethod
    async def join(cls, name: str, venue: Venue, log: EventLog, settings: Settings) -> Self:
        regions = [box_between(region.start, region.end) for region in settings.protected]
        link = await venue.join(name, settings.connection)
        body = Body(name, link, venue.clock, log.recorder(name), settings.sight, regions)
        body.gap_jumps = settings.gap_jumps
        await body.arrive()
        actor = Actor(
            body,
            reflexes=settings.reflexes,
            perception=settings.perception,
            camera=settings.screenshot,
            roster=Roster(settings.owners, settings.trusted, settings.ignored, settings.pvp),
        )
        return cls(actor, venue)

    def leave(self) -> None:
        self.body.leave()

    def stay_connected(self) -> None:
        """Call on every tick. Raises a GolemError after a kick, or when the server stays away."""
        if self._rejoining and self._rejoining.done():
            self._rejoining.result()
            self._rejoining = None
        ending = self.body.mirror.disconnected
        if ending and ending.kicked:
            self.body.check_connected()
        elif ending and not self._rejoining:
            self.body.record(events.LinkLost(ending.reason))
            self._rejoining = asyncio.create_task(self._rejoin())

    async def _rejoin(self) -> None:
        body = self.body
        for seconds in REJOIN_WAITS_SECONDS:
            await body.clock.sleep(seconds * TICKS_PER_SECOND)
            try:
                return body.rejoin(await self._venue.join(body.name))
            except GolemError as error:
                trouble = error
        raise GolemError(f"{body.name} lost the connection, and cannot join again. {trouble}")
