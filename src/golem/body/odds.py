"""How much a hostile mob counts for, against a body as it is equipped."""

import math

from golem.body.body import Body
from golem.body.entities import Entity
from golem.game.geometry import Cell, Vec

ARCHERS = frozenset({"skeleton", "stray", "bogged", "parched", "pillager"})
NEST_RADIUS, NEST_MOBS = 16, 3


def has_shield(body: Body) -> bool:
    offhand = body.inventory.offhand
    return offhand is not None and offhand.item == "shield"


def menace(body: Body, mob: Entity) -> int:
    """In ordinary mobs."""
    return NEST_MOBS if mob.kind in ARCHERS and not has_shield(body) else 1


def is_in_a_nest(body: Body, place: Cell | Vec) -> bool:
    """Whether a crowd is about, or an archer for one who has no shield."""
    near = (
        mob
        for mob in body.mirror.entities.hostile.values()
        if math.dist(mob.position, place) < NEST_RADIUS
        and abs(mob.position[1] - place[1]) < NEST_RADIUS / 2
    )
    return sum(menace(body, mob) for mob in near) >= NEST_MOBS
