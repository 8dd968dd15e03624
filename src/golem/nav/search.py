"""One search for a route: it copies the terrain, drives A* and reads off the steps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from golem.game.geometry import MAX_Y, MIN_Y, Box, Cell
from golem.game.terrain import UNKNOWN, Patch
from golem.nav import astar, moves
from golem.nav.cells import Cells
from golem.nav.destination import Destination

NODES_PER_SLICE = 4000
MAX_NODES = 400_000
SEGMENT_BLOCKS = 80
WORTHWHILE_TICKS = 8 * moves.SPRINT_TICKS
RIM_BELOW, RIM_ABOVE = 3, 4

STAGES = ((1.02, 2), (2.0, 2), (5.0, 4), (15.0, 10), (60.0, 12))
"""Weights, each with the slices that it lasts. Digging costs many times the estimate, so a search
that kept to the best path would flood every cave and field before it broke ground."""


@dataclass(frozen=True, slots=True)
class Step:
    """Where a move ends. `height` is that of the feet, and `ticks` the move's price."""

    cell: Cell
    height: float
    kind: int = moves.WALK
    ticks: float = 0.0


@dataclass(frozen=True)
class Means:
    """What the traveller has: prices for digging, blocks to place, air, and mobs to avoid."""

    cells: Cells
    blocks: int = 0
    breath_ticks: int = 200
    can_leap: bool = False
    dangers: tuple[Cell, ...] = ()


def search_box(start: Cell, destination: Destination, margin: int) -> Box:
    """The terrain worth copying: from the start one segment towards the end, and a margin."""
    end = destination.nearest_cell(start)
    x, z = (min(max(end[i], start[i] - SEGMENT_BLOCKS), start[i] + SEGMENT_BLOCKS) for i in (0, 2))
    bottom = max(min(start[1], end[1]) - margin, min(MIN_Y, start[1]) - RIM_BELOW - 1)
    top = min(max(start[1], end[1]) + margin, max(MAX_Y, start[1]) + RIM_ABOVE + 1)
    return (
        (min(start[0], x) - margin, bottom, min(start[2], z) - margin),
        (max(start[0], x) + margin, top, max(start[2], z) + margin),
    )


class Map:
    """A patch in the form that the compiled moves read. It takes the patch over."""

    def __init__(self, patch: Patch, cells: Cells) -> None:
        states = patch.states
        states[:RIM_BELOW] = states[-RIM_ABOVE:] = UNKNOWN
        states[:, 0] = states[:, -1] = states[:, :, 0] = states[:, :, -1] = UNKNOWN
        self.origin, self._states = patch.origin, states
        self.ground = moves.Ground(states.ravel(), cells, states.shape[2], states[0].size)

    def knows(self, cell: Cell) -> bool:
        _, depth, width = self._states.shape
        x, z = cell[0] - self.origin[0], cell[2] - self.origin[2]
        return 0 <= x < width and 0 <= z < depth and self._states[RIM_BELOW, z, x] != UNKNOWN

    def place_of(self, cell: Cell) -> int:
        x, y, z = (a - b for a, b in zip(cell, self.origin, strict=True))
        return y * self.ground.layer + z * self.ground.row + x

    def cell_of(self, place: int) -> Cell:
        y, rest = divmod(place, self.ground.layer)
        z, x = divmod(rest, self.ground.row)
        return x + self.origin[0], y + self.origin[1], z + self.origin[2]


class Search:
    """Iterate `slices()` to its end, then read `route`."""

    def __init__(self, patch: Patch, start: Step, destination: Destination, means: Means) -> None:
        self.route: list[Step] | None = None
        """From the start to the destination, or to the edge of the known on the way there."""
        self._map = land = Map(patch, means.cells)
        place = land.place_of(start.cell)
        boxes = (np.array(destination.boxes, np.int64) - patch.origin).reshape(-1, 6)
        remaining = astar.estimate_ticks(land.ground, boxes, place)
        in_view = land.knows(destination.nearest_cell(start.cell))
        edge_ticks = 0.0 if in_view else remaining - WORTHWHILE_TICKS
        dangers = np.array(means.dangers, np.int64).reshape(-1, 3) - patch.origin
        breath_ticks = float(means.breath_ticks)
        self._quest = astar.Quest(
            boxes, edge_ticks, means.blocks, breath_ticks, means.can_leap, dangers
        )
        self._frontier = frontier = astar.open_frontier(patch.states.size, MAX_NODES)
        first = frontier.nodes[1]
        first["place"], first["remaining"] = place, remaining
        first["height"] = start.height - start.cell[1]
        frontier.node_at[place] = 1
        frontier.counts["nodes"] = 2

    def slices(self) -> Iterator[None]:
        """Yields after each slice of work but the last."""
        for weight, slices in STAGES:
            for number in range(slices):
                ending = astar.advance(
                    self._map.ground,
                    self._frontier,
                    self._quest,
                    NODES_PER_SLICE,
                    weight,
                    not number,
                )
                if ending in (astar.ARRIVED, astar.AT_EDGE):
                    self.route = self._steps()
                if ending != astar.SEARCHING:
                    return
                yield

    def _steps(self) -> list[Step]:
        nodes, chain = self._frontier.nodes, [int(self._frontier.counts["last"][0])]
        parents = nodes["parent"]
        while parent := parents.item(chain[-1]):
            chain.append(parent)
        path = nodes[chain[::-1]]
        prices = np.diff(path["ticks"], prepend=0) - np.append(0, path["toll"][:-1])
        cells = map(self._map.cell_of, path["place"].tolist())
        columns = (path["height"].tolist(), path["kind"].tolist(), prices.tolist())
        return [
            Step(cell, cell[1] + height, kind, ticks)
            for cell, height, kind, ticks in zip(cells, *columns, strict=True)
        ]
