"""Remembering where a journey went wrong, so that the next route goes another way."""

import itertools
from collections import Counter
from collections.abc import Sequence

from golem.game.geometry import Cell, shifted

SETBACKS_TO_SHUN = 2
WIDEST_BERTH = 3


class Setback(Exception):
    """This route will not do any more. Another may."""

    def __init__(self, cell: Cell, reason: str) -> None:
        super().__init__(f"{reason} at {list(cell)}")
        self.cell = cell


class PushedBack(Setback):
    """The server will not have it there, for a reason that no client can see."""

    def __init__(self, cell: Cell) -> None:
        super().__init__(cell, "the server kept pushing me back")


class NotPlaced(Setback):
    """The server did not take a block. `occupied` are the cells of whoever stands there."""

    def __init__(self, cell: Cell, occupied: Sequence[Cell]) -> None:
        unexplained = "the server took no block, so the land may be protected"
        super().__init__(cell, "someone stood where a block had to go" if occupied else unexplained)
        self.occupied = occupied


class Setbacks:
    def __init__(self) -> None:
        self._counts: Counter[Cell] = Counter()
        self._unplaced: Counter[Cell] = Counter()
        self._pushes = 0

    def note(self, setback: Setback) -> None:
        """Each refusal by the server earns a wider berth, since it never says how far it holds."""
        if isinstance(setback, PushedBack):
            self._pushes += 1
            berth = min(self._pushes, WIDEST_BERTH)
            for dx, dz in itertools.product(range(-berth, berth + 1), repeat=2):
                self._counts[shifted(setback.cell, dx, 0, dz)] += SETBACKS_TO_SHUN
        elif isinstance(setback, NotPlaced):
            self._unplaced[setback.cell] += 1
            self._unplaced.update(dict.fromkeys(setback.occupied, SETBACKS_TO_SHUN))
        else:
            self._counts[setback.cell] += 1

    def shunned(self) -> list[Cell]:
        return [cell for cell, count in self._counts.items() if count >= SETBACKS_TO_SHUN]

    def unbuildable(self) -> list[Cell]:
        """It may pass through these, but plans no pillar or bridge in them."""
        return [cell for cell, count in self._unplaced.items() if count >= SETBACKS_TO_SHUN]

    def forgive(self) -> bool:
        """Says whether that opens any cell."""
        held_any = bool(self.shunned() or self.unbuildable())
        if held_any:
            self._counts.clear()
            self._unplaced.clear()
        return held_any
