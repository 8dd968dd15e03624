"""Getting somewhere: plan a stretch, follow it, and plan again when the world disagrees."""

import math
from collections.abc import Callable

from golem.body.body import Body
from golem.core.clock import TICKS_PER_SECOND
from golem.core.outcome import Failure
from golem.game.geometry import Cell
from golem.nav import footing
from golem.nav.destination import Destination
from golem.nav.follower import Diverted, Follower
from golem.nav.routing import Manner, Router
from golem.nav.search import Step
from golem.nav.setbacks import Setback
from golem.nav.steering import stand
from golem.protocol.inputs import Keys

MAX_STRETCHES_WITHOUT_GAIN = 10
MAX_REBUFFS = 5
GAIN_BLOCKS = 2
LANDING_TICKS = 30 * TICKS_PER_SECOND
DISMOUNT_TICKS = TICKS_PER_SECOND
NOTICING_TICKS = 3
USUAL = Manner()


async def travel(
    body: Body,
    destination: Destination,
    until: Callable[[], bool] = lambda: False,
    manner: Manner = USUAL,
) -> None:
    """Go there, or stop early where `until` holds."""
    router = Router(body, destination, manner)
    follower = Follower(body, router.is_possible, router.scaffold, manner.alarm)
    closest, fruitless, trouble = math.inf, 0, "the way leads no closer"
    set_out = body.clock.tick
    while fruitless < MAX_STRETCHES_WITHOUT_GAIN:
        start = await _find_feet(body)
        if start.cell in destination or until():
            return await _arrive(body, start, manner)
        distance = math.dist(start.cell, destination.nearest_cell(start.cell))
        closest, fruitless = min(closest, distance), 0 if distance < closest else fruitless + 1
        route = await router.plan(start)
        try:
            last = await follower.follow(route, until)
            if last.cell in destination or last is not route[-1]:
                return await _arrive(body, last, manner)
        except Diverted:
            trouble = "it was turned back time after time"
            if _is_held_off(destination, body.stalemates.interruptions_since(set_out)):
                break
        except Setback as setback:
            router.setbacks.note(setback)
            trouble = str(setback)
        except Failure as failure:
            trouble = str(failure).rstrip(".")
        body.rest()
        await body.clock.sleep()
    raise Failure("unreachable", f"Could not get to {destination.name}: {trouble}.")


def _is_held_off(destination: Destination, interruptions: list[Cell]) -> bool:
    """Whether reflexes turn it back no closer than before, from whichever side it comes."""
    gaps = [math.dist(place, destination.nearest_cell(place)) for place in interruptions]
    earlier, latest = gaps[:-MAX_REBUFFS], gaps[-MAX_REBUFFS:]
    return bool(earlier) and min(latest) > min(earlier) - GAIN_BLOCKS


async def _find_feet(body: Body) -> Step:
    mirror = body.mirror
    if mirror.vehicle is not None:
        body.press(Keys(sneak=True))
        await body.clock.until(lambda: mirror.vehicle is None, DISMOUNT_TICKS)
    if not (mirror.ready and body.supported):
        body.rest()
        await body.clock.until(lambda: mirror.ready and body.supported, LANDING_TICKS)
    if body.in_lava:  # no path starts here, so the follower would never offer the body
        await body.clock.until(lambda: body.is_wanted, NOTICING_TICKS)
        await body.safe_point()
    return footing.starting_step(body.terrain, body.position)


async def _arrive(body: Body, step: Step, manner: Manner) -> None:
    if not manner.hurried:
        await stand(body, step)
        await body.clock.until(
            lambda: body.mirror.moved.position == body.position, body.foresight.lag_ticks
        )
