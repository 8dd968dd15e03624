"""Where a journey may end."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

from golem.game.geometry import WORLD_RADIUS, Box, Cell, shifted


@dataclass(frozen=True)
class Destination:
    """Any cell of any box will do. `name` is for messages."""

    name: str
    boxes: tuple[Box, ...]

    def __contains__(self, cell: Cell) -> bool:
        x, y, z = cell
        return any(
            low[0] <= x <= high[0] and low[1] <= y <= high[1] and low[2] <= z <= high[2]
            for low, high in self.boxes
        )

    def cells(self, limit: int) -> list[Cell] | None:
        """All of them, unless they are more than the limit."""
        spans = [[range(a, b + 1) for a, b in zip(*box, strict=True)] for box in self.boxes]
        if sum(math.prod(map(len, span)) for span in spans) > limit:
            return None
        return [cell for xs, ys, zs in spans for cell in itertools.product(xs, ys, zs)]

    def nearest_cell(self, origin: Cell) -> Cell:
        def clamp(box: Box) -> Cell:
            x, y, z = (min(max(o, low), high) for o, low, high in zip(origin, *box, strict=True))
            return x, y, z

        def distance(cell: Cell) -> int:
            return sum((a - b) ** 2 for a, b in zip(cell, origin, strict=True))

        return min(map(clamp, self.boxes), key=distance)


def at(cell: Cell) -> Destination:
    return around(cell, 0, 0)


def among(cells: Iterable[Cell], name: str) -> Destination:
    return Destination(name, tuple((cell, cell) for cell in cells))


def around(cell: Cell, across: int, up_or_down: int) -> Destination:
    box = shifted(cell, -across, -up_or_down, -across), shifted(cell, across, up_or_down, across)
    return Destination(str(list(cell)), (box,))


def touching(cells: Iterable[Cell], name: str) -> Destination:
    """Where a face of one of these blocks is next to the feet or the head, so surely in sight."""
    boxes: list[Box] = []
    for cell in cells:
        boxes += [
            (shifted(cell, -1, -1, 0), shifted(cell, 1, 0, 0)),
            (shifted(cell, 0, -1, -1), shifted(cell, 0, 0, 1)),
            (shifted(cell, dy=-2), shifted(cell, dy=1)),
        ]
    return Destination(name, tuple(boxes))


def between_heights(low: int, high: int) -> Destination:
    box = (-WORLD_RADIUS, low, -WORLD_RADIUS), (WORLD_RADIUS, high, WORLD_RADIUS)
    return Destination(f"y={low}" if low == high else f"y={low} to {high}", (box,))
