"""What is carried and worn, ranked by what a decision is likely to turn on."""

from collections import defaultdict
from collections.abc import Sequence

from golem.ability.actor import Actor
from golem.body.permissions import SCAFFOLDING
from golem.game.items import ITEMS
from golem.game.stack import Stack
from golem.skills.describe import clipped
from golem.skills.perception.scene import Belonging

NEARLY_BROKEN_SHARE = 0.15
GEAR, FOOD, STAPLE, OTHER, RUBBLE = range(5)

_FIRST_TURN = {GEAR: 0, FOOD: 1, STAPLE: 2, OTHER: 20, RUBBLE: 24}
_TURN_GAP = {GEAR: 3, FOOD: 10, STAPLE: 2, OTHER: 2, RUBBLE: 6}
_STAPLES = (
    *("crafting_table", "furnace", "chest", "torch", "stick", "coal", "charcoal", "cobblestone"),
    *("diamond", "emerald", "arrow", "bucket", "obsidian", "ender_pearl", "blaze_rod"),
)
_STAPLE_ENDINGS = ("_ingot", "_log", "_planks", "_bed", "_bucket")
_RUBBLE = frozenset({*SCAFFOLDING, "gravel", "rotten_flesh", "spider_eye", "poisonous_potato"})


def importance(name: str) -> int:
    """From GEAR, the highest, to RUBBLE."""
    item = ITEMS.get(name)
    if name in _STAPLES or name.startswith("raw_") or name.endswith(_STAPLE_ENDINGS):
        return STAPLE
    if name in _RUBBLE:
        return RUBBLE
    if item and item.durability:
        return GEAR
    return FOOD if item and item.food else OTHER


def belonging(stacks: Sequence[Stack]) -> Belonging:
    """Stacks of one item, taken together."""
    name, count = stacks[0].item, sum(stack.count for stack in stacks)
    durability = ITEMS[name].durability if name in ITEMS else 0
    damage = sum(stack.damage for stack in stacks)
    if not (durability and damage):
        return Belonging(clipped(name), count)
    left = durability * count - damage
    return Belonging(name, count, left, left <= durability * NEARLY_BROKEN_SHARE)


def carried_by(actor: Actor) -> tuple[Belonging, ...]:
    """What the goal names comes first. Then the classes take turns, so that a bag full of tools
    does not hide the only food."""
    by_item: dict[str, list[Stack]] = defaultdict(list)
    for stack in actor.body.inventory.stacks():
        by_item[stack.item].append(stack)
    goal = actor.goal.text.lower().replace("_", " ") if actor.goal else ""
    ranks: dict[Belonging, tuple[bool, int]] = {}
    turns: dict[int, int] = defaultdict(int)
    for thing in sorted(map(belonging, by_item.values()), key=_best_first):
        group = importance(thing.item)
        wanted = thing.item.removeprefix("raw_").replace("_", " ") in goal
        ranks[thing] = not wanted, _FIRST_TURN[group] + turns[group]
        turns[group] += _TURN_GAP[group]
    return tuple(sorted(ranks, key=ranks.__getitem__))


def _best_first(thing: Belonging) -> tuple[int, int, str]:
    item = ITEMS.get(thing.item)
    kind = item.tool.kind if item and item.tool else None
    main_tool_uses = item.durability if item and kind in ("pickaxe", "sword", "axe") else 0
    return -main_tool_uses, -thing.count, thing.item


def worn_by(actor: Actor) -> tuple[Belonging, ...]:
    inventory = actor.body.inventory
    return tuple(belonging([stack]) for stack in (*inventory.worn, inventory.offhand) if stack)
