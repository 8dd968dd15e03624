"""The windows with a crafting grid: the table's, and the player's own."""

from collections.abc import Callable, Sequence

from golem.game.items import ITEMS
from golem.game.recipes import match_grid
from golem.game.stack import Stack
from golem.game.windows import INVENTORY_WINDOW, LAYOUTS, Layout
from golem.protocol.updates import Update
from golem.world.inventory import Inventory, Slots, empty_out, less
from golem.world.windows.window import Container, Window

RESULT = 0
_ARMOUR_TAGS = ("head_armor", "chest_armor", "leg_armor", "foot_armor")


class CraftingWindow(Window):
    def __init__(
        self,
        number: int,
        layout: Layout,
        inventory: Inventory,
        send: Callable[[Update], None],
        blocks: Sequence[Container] = (),
    ) -> None:
        self.result: Slots = [None]
        self.grid: Slots = [None] * len(layout.grid)
        own = [self.result, self.grid, *([inventory.armour] if layout.armour else [])]
        super().__init__(number, layout, own, inventory, send, blocks)

    def __setitem__(self, slot: int, stack: Stack | None) -> None:
        super().__setitem__(slot, stack)
        if slot in self.layout.grid:
            self.update_result()

    def update_result(self) -> None:
        """A server sends the result whenever the grid is touched, even if it is the same."""
        cells = [stack.item if stack else None for stack in self.grid]
        recipe = match_grid(cells, self.layout.grid_width)
        self.result[0] = recipe.result if recipe else None
        self.send_slot(RESULT)

    def accepts(self, slot: int, stack: Stack) -> bool:
        return slot != RESULT

    def take(self, slot: int, count: int) -> Stack | None:
        """The result comes out whole, however few are asked for, and uses up the ingredients."""
        if slot != RESULT:
            return super().take(slot, count)
        crafted = self[RESULT]
        if crafted:
            for cell in self.layout.grid:
                self._use_up(cell)
        return crafted

    def _use_up(self, cell: int) -> None:
        ingredient = self[cell]
        if not ingredient:
            return
        left, remainder = less(ingredient, 1), ITEMS[ingredient.item].remainder
        if remainder and not left:
            self[cell] = Stack(remainder)
            return
        self[cell] = left
        if remainder:
            self.put_back(Stack(remainder))

    def destinations(self, slot: int, stack: Stack) -> Sequence[Sequence[int]]:
        if slot == RESULT:
            return [self.layout.carried[::-1]]
        if slot in self.layout.grid:
            return [self.layout.carried]
        return self._from_inventory(slot, stack)

    def _from_inventory(self, slot: int, stack: Stack) -> Sequence[Sequence[int]]:
        return [self.layout.grid, self.across(slot)]

    def loose(self) -> list[Stack]:
        return [*super().loose(), *filter(None, self.grid)]

    def close(self) -> None:
        super().close()
        self.result[0] = None
        for stack in empty_out(self.grid):
            self.put_back(stack)


class InventoryWindow(CraftingWindow):
    def __init__(self, inventory: Inventory, send: Callable[[Update], None]) -> None:
        super().__init__(INVENTORY_WINDOW, LAYOUTS["inventory"], inventory, send)

    def accepts(self, slot: int, stack: Stack) -> bool:
        if slot in self.layout.armour:
            return slot == self.worn_in(stack)
        return super().accepts(slot, stack)

    def capacity(self, slot: int, stack: Stack) -> int:
        return 1 if slot in self.layout.armour else super().capacity(slot, stack)

    def _from_inventory(self, slot: int, stack: Stack) -> Sequence[Sequence[int]]:
        worn = self.worn_in(stack)
        return [[worn] if worn is not None and not self[worn] else self.across(slot)]

    def worn_in(self, stack: Stack) -> int | None:
        name, armour = stack.item, self.layout.armour
        if name == "carved_pumpkin" or (name.endswith(("_head", "_skull"))):
            return armour[0]
        for slot, tag in zip(armour, _ARMOUR_TAGS, strict=True):
            if tag in ITEMS[name].tags:
                return slot
        return {"elytra": armour[1], "shield": self.layout.offhand}.get(name)
