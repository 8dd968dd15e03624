"""Setting blocks down."""

from golem.ability.actor import Actor
from golem.ability.arguments import ItemId, Position
from golem.ability.registry import Tier, ability
from golem.body import hands, slots
from golem.core.outcome import Failure, Unmet
from golem.game.geometry import EYE_HEIGHT, PLAYER_HEIGHT, PLAYER_WIDTH, Cell, Vec, floor_of
from golem.game.items import ITEMS
from golem.game.traits import REPLACEABLE, has_trait
from golem.nav import footing
from golem.nav.destination import Destination
from golem.skills.approach import bring_into_view, go

STANDPOINT_RADIUS = 3
MAX_STANDPOINTS = 16
MAX_APPROACHES = 3


def overlaps(feet: Vec, cell: Cell) -> bool:
    """Whether a body with its feet here would be in the way of a block."""
    x, y, z = feet
    clearance = 0.5 + PLAYER_WIDTH / 2 + 0.01
    return (
        abs(cell[0] + 0.5 - x) < clearance
        and abs(cell[2] + 0.5 - z) < clearance
        and y - 1 < cell[1] < y + PLAYER_HEIGHT
    )


@ability(Tier.ATOMIC)
async def place_block(actor: Actor, item: ItemId, position: Position) -> str:
    """Place a carried block at a position, against any block next to it."""
    body = actor.body
    if ITEMS[item].block is None:
        raise Failure("bad_arguments", f"{item} is not a block.")
    if not body.inventory.count(item):
        raise Unmet("missing_item", f"There is no {item} in the inventory.")
    actor.keep[item] = max(actor.keep.get(item, 0), 1)
    await bring_into_view(actor, position)
    if not has_trait(body.terrain.get(position), REPLACEABLE):
        raise Unmet("blocked", f"There is {body.name_at(position)} at {list(position)}.")
    await _take_position(actor, item, position)
    await hands.place(body, position, item)
    return f"Placed {item} at {list(position)}."


async def _take_position(actor: Actor, item: str, cell: Cell) -> None:
    """A standpoint is judged from its middle, and the body may come to rest beside that."""
    body, tried = actor.body, set[Cell]()
    for _ in range(MAX_APPROACHES):
        await slots.hold(body, item)
        if not overlaps(body.position, cell) and hands.support_for(body.terrain, body.eye, cell):
            return
        await go(actor, _standpoints(actor, cell, tried))
        tried.add(body.feet)


def _standpoints(actor: Actor, cell: Cell, tried: set[Cell]) -> Destination:
    terrain, spots = actor.body.terrain, []
    for spot in footing.standable_near(terrain, cell, STANDPOINT_RADIUS):
        if spot in tried:
            continue
        x, y, z = floor_of(spot)
        if not overlaps((x, y, z), cell) and hands.support_for(
            terrain, (x, y + EYE_HEIGHT, z), cell
        ):
            spots.append((spot, spot))
    if not spots:
        raise Unmet(
            "unreachable", f"No block next to {list(cell)} can be reached to place against."
        )
    return Destination(f"a place near {list(cell)}", tuple(spots[:MAX_STANDPOINTS]))
