"""What a character can tell without moving."""

from typing import Annotated

from pydantic import Field

from golem.ability.actor import Actor
from golem.ability.arguments import Position
from golem.ability.registry import Tier, ability
from golem.body.body import SIGHT_RADIUS, Body
from golem.core.outcome import Failure
from golem.core.tables.perception import Verbosity
from golem.game.blocks import BLOCK_TAGS, BLOCKS
from golem.game.daylight import TICKS_PER_DAY
from golem.game.items import ITEMS
from golem.skills.describe import clipped, entities_near, label, listing, vitals
from golem.skills.perception import census, danger, finding, perceive, wayfinding
from golem.skills.perception.belongings import carried_by, worn_by
from golem.skills.perception.craftable import craftable
from golem.skills.perception.prose import some, thing
from golem.skills.prospecting import forms_of

MAX_SURVEY_RADIUS = 64
Word = Annotated[str, Field(max_length=80)]

LOOK_RADIUS = 24
MOST_LISTED = 5
NIGHT = range(13_000, 23_000)
_ORES = ("coal", "iron", "copper", "gold", "lapis", "redstone", "diamond", "emerald")
NOTEWORTHY = (
    *((BLOCKS[name],) for name in BLOCK_TAGS["overworld_natural_logs"]),
    *(forms_of(f"{ore}_ore") for ore in _ORES),
    *((BLOCKS[n],) for n in ("stone", "water", "lava", "crafting_table", "furnace", "chest")),
)


def surroundings(body: Body) -> str:
    nearest = [cell for kinds in NOTEWORTHY for cell in body.find(kinds, LOOK_RADIUS)]
    blocks = [
        f"{body.block_at(cell).name} {list(cell)}" for cell in sorted(nearest, key=body.distance_to)
    ]
    others = [label(entity) for entity in entities_near(body, LOOK_RADIUS)[:MOST_LISTED]]
    time = "night" if body.mirror.day_time % TICKS_PER_DAY in NIGHT else "day"
    return (
        f"{vitals(body)} It is {time} in {body.biome}.\n"
        f"Nearest (sight: {body.sight}): {', '.join(blocks + others) or 'nothing of note'}."
    )


def belongings(body: Body) -> str:
    worn = [
        f"{stack.item} has {ITEMS[stack.item].durability - stack.damage} uses left"
        for stack in body.inventory.stacks()
        if stack.damage
    ]
    return "; ".join([f"Carrying {listing(body.inventory.counts())}", *worn]) + "."


@ability(Tier.READ)
async def look_around(actor: Actor, verbosity: Verbosity = "verbose") -> str:
    """Describe the surroundings."""
    return perceive(actor, verbosity)


@ability(Tier.READ)
async def set_verbosity(actor: Actor, verbosity: Verbosity) -> str:
    """Choose how much of the surroundings each turn tells."""
    actor.perception = actor.perception.model_copy(update={"verbosity": verbosity})
    return f"Verbosity is now {verbosity}."


@ability(Tier.READ)
async def check_inventory(actor: Actor) -> str:
    """Everything carried and worn, with its wear."""
    inventory = actor.body.inventory
    carried = some(thing(each, with_wear=True) for each in carried_by(actor)) or "nothing"
    worn = some(thing(each, with_wear=True, counted=False) for each in worn_by(actor))
    held = f" Holding {clipped(inventory.held.item)}." if inventory.held else ""
    wearing = f" Wearing {worn}." if worn else ""
    return f"Carrying {carried}.{held}{wearing} {inventory.free_slots} slots are free."


@ability(Tier.READ)
async def find_nearest(
    actor: Actor,
    block: Word | None = None,
    entity: Word | None = None,
    radius: Annotated[int, Field(ge=1, le=SIGHT_RADIUS)] = 64,
) -> str:
    """Locate a block, mob or player, or a group such as log, ore, bed, animal or hostile."""
    word = block or entity
    if not word or (block and entity):
        raise Failure("bad_arguments", "Give exactly one of block and entity.")
    return finding.nearest(actor, word, radius)


@ability(Tier.READ)
async def survey_area(
    actor: Actor, radius: Annotated[int, Field(ge=1, le=MAX_SURVEY_RADIUS)] = 32
) -> str:
    """Count the resources, stations and creatures around, and sum up the terrain."""
    return census.survey(actor, radius)


@ability(Tier.READ)
async def what_can_i_craft(actor: Actor) -> str:
    """What can be crafted from the inventory, by hand and at a table."""
    return craftable(actor)


@ability(Tier.READ)
async def assess_threat(actor: Actor) -> str:
    """Weigh mobs and hazards against your gear: safe, caution, fight or flee."""
    return danger.assess(actor)


@ability(Tier.READ)
async def plan_path(actor: Actor, position: Position) -> str:
    """The length, time, digging and building of the way to a position. Does not move."""
    return await wayfinding.preview(actor, position)
