"""The little that can be made of a goal's words without a model: the items that it names."""

import difflib
import re

from golem.ability.arguments import MAX_COUNT, plain_id
from golem.ability.predicates import Inventory
from golem.core.errors import BadInput, quoted, unknown_name
from golem.game.items import ITEMS

LONGEST_NAME_WORDS = 5
NUMBERS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
AMOUNTS = {"couple": 2, "few": 3, "some": 4, "dozen": 12, "stack": 64}
EVERYDAY_NAMES = {
    "wood": "{wood}_log",
    "log": "{wood}_log",
    "logs": "{wood}_log",
    "planks": "{wood}_planks",
    "iron": "iron_ingot",
    "gold": "gold_ingot",
    "copper": "copper_ingot",
    "pickaxe": "wooden_pickaxe",
}


def items_wished_for(goal: str, wood: str = "oak") -> list[Inventory]:
    """ "Get 3 iron ingots and a furnace" is two wishes. Plain "logs" are of `wood`."""
    words = re.findall(r"[a-z]+|[0-9]{1,9}", goal.lower().replace("minecraft:", ""))
    wishes, count = [], 1
    while words:
        length, item = _leading_item(words)
        if item:
            wishes.append(Inventory(item=item.format(wood=wood), count=count))
            count = 1
        elif words[0].isdigit():
            count = min(max(int(words[0]), 1), MAX_COUNT)
        elif words[0] in NUMBERS:
            count = max(NUMBERS.index(words[0]), 1)
        elif words[0] in AMOUNTS:
            count = AMOUNTS[words[0]]
        words = words[length:]
    if not wishes:
        raise BadInput(
            f"The instinct mind uses no model, and finds no item in the goal {quoted(goal)}. "
            'Name one, as in "get 3 iron ingots", or choose a model with --mind.'
        )
    return wishes


def _leading_item(words: list[str]) -> tuple[int, str | None]:
    for length in range(min(LONGEST_NAME_WORDS, len(words)), 0, -1):
        if length == 1 and len(words) > 1 and not plain_id(words[1], ITEMS):
            _refuse_typo("_".join(words[:2]))
        if item := plain_id(" ".join(words[:length]), ITEMS):
            return length, item
    return 1, EVERYDAY_NAMES.get(words[0])


def _refuse_typo(name: str) -> None:
    """ "iron pickax" must not pass for a wish for iron."""
    if difflib.get_close_matches(name, ITEMS, n=1, cutoff=0.88):
        raise unknown_name("item", name, ITEMS)
