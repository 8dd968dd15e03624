"""Keeps the blocks that the character placed, so that its house is still its own tomorrow."""

import functools

from golem.body.body import Body
from golem.body.permissions import SCAFFOLDING
from golem.game.blocks import BLOCKS
from golem.game.geometry import Cell
from golem.mind.memory.records import Placed
from golem.mind.memory.shelf import Document

MAX_BLOCKS = 20_000
FORGOTTEN_AT_ONCE = 1000


class Handiwork:
    def __init__(self, body: Body, document: Document[Placed]) -> None:
        self._body, self._document = body, document
        self._restored: dict[str, Placed] = {}
        """For each dimension, the reading of the file that its permissions go by."""
        self.refresh()

    @property
    def is_abroad(self) -> bool:
        return self._body.dimension not in self._restored

    def refresh(self) -> None:
        """Follow the body to another dimension, and a person's edit of the file."""
        placed, dimension = self._document.read(), self._body.dimension
        if self._restored.get(dimension) is not placed:
            self._restored[dimension] = placed
            self._body.permissions.restore_own(placed.get(dimension, {}))
            self._body.permissions.on_own_change = functools.partial(self._changed, dimension)

    def _changed(self, dimension: str, cell: Cell, block: str | None) -> None:
        def edit(placed: Placed) -> None:
            blocks = placed.setdefault(dimension, {})
            blocks.pop(cell, None)
            if block in BLOCKS:
                blocks[cell] = block
            if sum(map(len, placed.values())) > MAX_BLOCKS:
                _forget_some(max(placed.values(), key=len))

        self._document.change(edit)


def _forget_some(blocks: dict[Cell, str]) -> None:
    """Old pillars and bridges go before any house does."""
    oldest = sorted(blocks, key=lambda cell: blocks[cell] not in SCAFFOLDING)
    for cell in oldest[:FORGOTTEN_AT_ONCE]:
        del blocks[cell]
