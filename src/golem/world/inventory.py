"""What a player carries."""

from collections import Counter
from collections.abc import Iterator

from golem.game.items import ITEMS
from golem.game.stack import Stack
from golem.game.windows import HOTBAR_SLOTS, STORAGE_SLOTS

Slots = list[Stack | None]


def stacks_with(first: Stack, second: Stack | None) -> bool:
    return second is not None and first.item == second.item and first.damage == second.damage


def stack_size(stack: Stack) -> int:
    return ITEMS[stack.item].stack_size


def less(stack: Stack, count: int) -> Stack | None:
    return stack.with_count(stack.count - count)


def worn_by(stack: Stack, damage: int) -> Stack | None:
    worn = Stack(stack.item, stack.count, stack.damage + damage)
    return worn if worn.damage < ITEMS[stack.item].durability else None


def empty_out(slots: Slots) -> list[Stack]:
    """Remove and return everything."""
    stacks = [stack for stack in slots if stack]
    slots[:] = [None] * len(slots)
    return stacks


class Inventory:
    """Windows share these lists, so they are only ever changed in place."""

    def __init__(self) -> None:
        self.hotbar: Slots = [None] * HOTBAR_SLOTS
        self.storage: Slots = [None] * STORAGE_SLOTS
        self.armour: Slots = [None] * 4
        self.offhand: Slots = [None]
        self.parts = (self.hotbar, self.storage, self.armour, self.offhand)
        self.selected = 0
        self._counts: Counter[str] = Counter()
        self._counted: tuple[Slots, ...] = ()

    def counts(self) -> Counter[str]:
        """A referee asks on every tick, and comparing slots is quicker than adding them up."""
        if self.parts != self._counted:
            self._counted, self._counts = tuple(part.copy() for part in self.parts), Counter()
            for stack in self:
                self._counts[stack.item] += stack.count
        return self._counts

    @property
    def held(self) -> Stack | None:
        return self.hotbar[self.selected]

    @held.setter
    def held(self, stack: Stack | None) -> None:
        self.hotbar[self.selected] = stack

    def in_hand(self, offhand: bool) -> Stack | None:
        return self.offhand[0] if offhand else self.held

    def put_in_hand(self, offhand: bool, stack: Stack | None) -> None:
        if offhand:
            self.offhand[0] = stack
        else:
            self.held = stack

    def __iter__(self) -> Iterator[Stack]:
        return (stack for part in self.parts for stack in part if stack)

    def add(self, stack: Stack) -> Stack | None:
        """Top up stacks, the hands' first, then use empty slots. Returns what did not fit."""
        main = [(part, i) for part in (self.hotbar, self.storage) for i in range(len(part))]
        started = [
            (part, i)
            for part, i in [(self.hotbar, self.selected), (self.offhand, 0), *main]
            if stacks_with(stack, part[i])
        ]
        left = stack.count
        for part, i in started + [(part, i) for part, i in main if not part[i]]:
            there = present.count if (present := part[i]) else 0
            moved = min(left, stack_size(stack) - there)
            part[i] = stack.with_count(there + moved)
            left -= moved
            if not left:
                break
        return stack.with_count(left)

    def wear_held(self, damage: int, *, offhand: bool = False) -> None:
        """Use up durability. A tool with none left is gone."""
        if (held := self.in_hand(offhand)) and ITEMS[held.item].durability:
            self.put_in_hand(offhand, worn_by(held, damage))
