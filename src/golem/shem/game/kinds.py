"""What a script's words stand for: an id, or a group such as "log", "ore" or "hostile"."""

from collections.abc import Callable, Iterable, Sequence

from golem.ability.arguments import plain_id
from golem.body.body import Body
from golem.core.errors import unknown_name
from golem.game.blocks import BLOCKS, Block
from golem.game.entities import ENTITY_KINDS
from golem.game.items import ITEM_TAGS, ITEMS
from golem.shem.game.forms import require_between
from golem.shem.host import ShemError
from golem.skills.perception import finding

MAX_KINDS = 256
ITEM_GROUPS = {
    **{tag[:-1]: items for tag, items in ITEM_TAGS.items() if tag.endswith("s")},
    **ITEM_TAGS,
}
IDS: dict[str, Callable[[], Sequence[str]]] = {
    "block": lambda: [*BLOCKS, "unknown"],
    "item": lambda: list(ITEMS),
    "block_or_group": lambda: [*BLOCKS, *finding.BLOCK_GROUPS],
    "item_or_group": lambda: [*ITEMS, *ITEM_GROUPS],
    "entity": list,  # a record, or any word that stands for one
    "player": list,
}
BLOCK_KINDS = "block_or_group|list<block_or_group>"
ITEM_KINDS = "item_or_group|list<item_or_group>"

Words = str | Sequence[str]


def blocks_meant(words: Words) -> list[Block]:
    found: dict[str, Block] = {}
    for word in _each(words):
        if not (blocks := finding.blocks_meant(word)):
            raise _unknown("block", word, IDS["block_or_group"]())
        found |= {block.name: block for block in blocks}
    return list(found.values())


def items_meant(words: Words) -> set[str]:
    found = set()
    for word in _each(words):
        is_tag = word in ITEM_TAGS and word not in ITEMS  # "coals" is more than a plural
        if not is_tag and (item := plain_id(word, ITEMS)):
            found.add(item)
        elif group := plain_id(word.removeprefix("#"), ITEM_GROUPS):
            found.update(ITEM_GROUPS[group])
        else:
            raise _unknown("item", word, IDS["item_or_group"]())
    return found


def entities_meant(body: Body, words: Words) -> list[finding.Test]:
    tests = []
    for word in _each(words):
        test = finding.entities_meant(body, word)
        if test is None and (item := plain_id(word, ITEMS)):
            test = finding.dropped(item)
        if test is None:
            known = [*ENTITY_KINDS, *finding.ENTITY_GROUPS, *body.mirror.players.values()]
            raise _unknown("mob, player or item", word, known)
        tests.append(test)
    return tests


def _each(words: Words) -> Sequence[str]:
    listed = [words] if isinstance(words, str) else words
    require_between("The number of kinds", len(listed), 0, MAX_KINDS)
    return listed


def _unknown(kind: str, word: str, known: Iterable[str]) -> ShemError:
    return ShemError("failed", str(unknown_name(kind, word, known)))
