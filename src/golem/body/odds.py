"""How much a hostile mob counts for, against a body as it is equipped."""

from golem.body.body import Body
from golem.body.entities import Entity

ARCHERS = frozenset({"skeleton", "stray", "bogged", "parched", "pillager"})
UNSHIELDED_ARCHER_MOBS = 3


def has_shield(body: Body) -> bool:
    offhand = body.inventory.offhand
    return offhand is not None and offhand.item == "shield"


def menace(body: Body, mob: Entity) -> int:
    """In ordinary mobs."""
    return UNSHIELDED_ARCHER_MOBS if mob.kind in ARCHERS and not has_shield(body) else 1
