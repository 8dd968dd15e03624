"""Handing items to a player."""

import math
from typing import Annotated

from pydantic import Field

from golem.ability.actor import Actor
from golem.ability.arguments import Count, ItemId
from golem.ability.registry import Tier, ability
from golem.body import slots
from golem.body.body import Body
from golem.body.entities import Entity
from golem.core.clock import TICKS_PER_SECOND
from golem.core.outcome import Failure, Partial, Unmet
from golem.game.geometry import EYE_HEIGHT, Vec, cell_of, floor_of
from golem.game.rays import cast
from golem.nav import footing
from golem.nav.destination import Destination
from golem.skills import manners
from golem.skills.approach import go
from golem.skills.chasing import close_in, pick_entity
from golem.skills.collecting import collect

NEAREST_THROW, FURTHEST_THROW = 1.9, 3.0
"""Any nearer, and the thrower picks it up again."""
SNATCHING_RADIUS = 2.0
MAX_STANDPOINTS = 16
TAKING_TICKS = 5 * TICKS_PER_SECOND


@ability(Tier.VERB)
async def give_item(
    actor: Actor, player: Annotated[str, Field(max_length=64)], item: ItemId, count: Count = 1
) -> str:
    """Walk up to an owner or a trusted player and toss them items."""
    body = actor.body
    if (carried := body.inventory.count(item)) < count:
        raise Unmet("missing_item", f"Only {carried} {item} carried, not {count}.")
    actor.keep[item] = count
    taker = pick_entity(body, player)
    if taker.kind != "player":
        raise Failure("bad_arguments", f"Only a player can take items, not a {taker.kind}.")
    manners.require_trusted(actor, taker)
    await body.linger(
        lambda: not manners.stranger_near(actor, taker.position, SNATCHING_RADIUS), TAKING_TICKS
    )
    await _face_for_a_throw(actor, taker)
    manners.require_no_stranger_near(actor, taker.position, SNATCHING_RADIUS)
    before = taker.picked_up[item]
    thrown = await slots.throw(body, item, count)
    await body.clock.until(lambda: taker.picked_up[item] - before >= thrown, TAKING_TICKS)
    given = min(taker.picked_up[item] - before, thrown)
    if given < count:
        await collect(actor, [item])
        raise (Partial if given else Failure)(
            "refused",
            f"{taker.name} took {given} of {count} {item}, and may have moved or have no room. "
            f"I carry {body.inventory.count(item)} now.",
        )
    return f"Gave {count} {item} to {taker.name}."


async def _face_for_a_throw(actor: Actor, taker: Entity) -> None:
    body = actor.body
    await close_in(actor, taker, within=FURTHEST_THROW)
    if not _can_throw(body, body.position, taker.position):
        near = footing.standable_near(body.terrain, cell_of(taker.position), int(FURTHEST_THROW))
        spots = [spot for spot in near if _can_throw(body, floor_of(spot), taker.position)]
        if spots:  # in a tight place, a throw from too near is better than none
            nearest = sorted(spots, key=body.distance_to)[:MAX_STANDPOINTS]
            await go(actor, Destination(f"a place by {taker.name}", tuple((s, s) for s in nearest)))
    body.rest()
    body.look_at(taker.position)


def _can_throw(body: Body, feet: Vec, target: Vec) -> bool:
    dx, dy, dz = (b - a for a, b in zip(feet, target, strict=True))
    if not NEAREST_THROW <= math.hypot(dx, dz) <= FURTHEST_THROW or abs(dy) > 1:
        return False
    eye, way = (feet[0], feet[1] + EYE_HEIGHT, feet[2]), (dx, dy + 0.5 - EYE_HEIGHT, dz)
    return cast(body.terrain, eye, way, math.hypot(*way)) is None
