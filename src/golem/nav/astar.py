"""Weighted A* over a patch of terrain, in slices that a tick can pass between. Compiled."""

from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.core.jit import jit, jit_inner, source_digest
from golem.nav import moves
from golem.nav.cells import EDGE, OPEN, WET
from golem.nav.moves import MAX_MOVES, NO_FOOTING, Ground, Moves, Stance

SEARCHING, ARRIVED, AT_EDGE, EXHAUSTED = range(4)

UP_TICKS_PER_BLOCK = moves.JUMP_TICKS
DOWN_TICKS_PER_BLOCK = 4.0
SUBMERGED_FACTOR = 3.0
FRESH_BREATH_TICKS = 100
"""With this much more air, as after an air pocket, a place is worth reaching again."""
DANGER_RADIUS = 7
DANGER_TICKS = 150.0
"""For a step right beside a hostile mob. It falls to nothing at the radius."""
EXPOSED_RADIUS = 18
EXPOSED_TICKS = 80.0
"""The same for a step in the open, where mobs may see it, less what one mob alone can amount to."""

NODE = np.dtype(
    [
        ("place", "i4"),
        ("parent", "i4"),
        ("ticks", "f4"),
        ("remaining", "f4"),
        ("toll", "f4"),
        ("height", "f4"),
        ("breath_ticks", "f4"),
        ("placed", "i2"),
        ("kind", "i1"),
        ("closed", "?"),
    ],
    align=True,
)
ENTRY = np.dtype([("priority", "f4"), ("node", "i4")])
COUNTS = np.dtype([("nodes", "i8"), ("queued", "i8"), ("last", "i8")])

_MOVES_DIGEST = source_digest(moves)


class Frontier(NamedTuple):
    """A search in progress. Node 0 is never used: in `node_at` it stands for none."""

    nodes: NDArray[Any]
    node_at: NDArray[np.int32]
    heap: NDArray[Any]
    counts: NDArray[Any]
    offers: Moves


class Quest(NamedTuple):
    """Rows of `boxes` are the corners of places to end in, relative to the patch.

    The edge of the known counts as an end where the estimate is below `edge_ticks`. Rows of
    `dangers` are cells to keep away from.
    """

    boxes: NDArray[np.int64]
    edge_ticks: float
    blocks: int
    breath_ticks: float
    can_leap: bool
    dangers: NDArray[np.int64]


def open_frontier(places: int, max_nodes: int) -> Frontier:
    nodes = np.empty(max_nodes, NODE)  # clearing them all would take longer than most searches
    nodes[:2] = 0
    return Frontier(
        nodes,
        np.zeros(places, np.int32),
        np.empty(2 * max_nodes, ENTRY),
        np.zeros(1, COUNTS),
        np.zeros(MAX_MOVES, moves.MOVE),
    )


@jit_inner
def estimate_ticks(ground: Ground, boxes: NDArray[np.int64], place: int) -> float:
    y, rest = divmod(place, ground.layer)
    z, x = divmod(rest, ground.row)
    best = inf
    for box in range(len(boxes)):
        dx = max(boxes[box, 0] - x, x - boxes[box, 3], 0)
        dz = max(boxes[box, 2] - z, z - boxes[box, 5], 0)
        ticks = (max(dx, dz) + (sqrt(2) - 1) * min(dx, dz)) * moves.SPRINT_TICKS
        ticks += max(boxes[box, 1] - y, 0) * UP_TICKS_PER_BLOCK
        best = min(best, ticks + max(y - boxes[box, 4], 0) * DOWN_TICKS_PER_BLOCK)
    return best


@jit_inner
def _danger_ticks(ground: Ground, dangers: NDArray[np.int64], place: int) -> float:
    y, rest = divmod(place, ground.layer)
    z, x = divmod(rest, ground.row)
    ticks = watchers = 0.0
    for row in range(len(dangers)):
        dx, dy, dz = dangers[row, 0] - x, dangers[row, 1] - y, dangers[row, 2] - z
        distance = sqrt(dx * dx + 4 * dy * dy + dz * dz)
        ticks += DANGER_TICKS * max(1 - distance / DANGER_RADIUS, 0.0)
        watchers += max(1 - distance / EXPOSED_RADIUS, 0.0)
    if watchers > 1 and moves.has(ground, place, OPEN):
        ticks += EXPOSED_TICKS * (watchers - 1)
    return ticks


@jit_inner
def _push(frontier: Frontier, priority: float, node: int) -> None:
    heap, at = frontier.heap, frontier.counts[0].queued
    frontier.counts[0].queued += 1
    while at > 0 and heap[(at - 1) >> 1].priority > priority:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].priority, heap[at].node = priority, node


@jit_inner
def _pop(frontier: Frontier) -> int:
    heap = frontier.heap
    frontier.counts[0].queued -= 1
    size, first, at = frontier.counts[0].queued, heap[0].node, 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1].priority < heap[child].priority:
            child += 1
        if heap[child].priority >= heap[size].priority:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = heap[size]
    return int(first)


@jit_inner
def _relax(
    ground: Ground, frontier: Frontier, quest: Quest, at: int, offer: int, weight: float
) -> None:
    parent, move = frontier.nodes[at], frontier.offers[offer]
    submerged = moves.has(ground, move.place + ground.layer, WET)
    breath_ticks = parent.breath_ticks + move.ticks if submerged else 0.0
    ticks = parent.ticks + parent.toll + move.ticks * (SUBMERGED_FACTOR if submerged else 1.0)
    number = frontier.node_at[move.place]
    node = frontier.nodes[number]
    fresher = node.breath_ticks - breath_ticks
    beaten = number and (node.closed or node.ticks <= ticks or fresher < -FRESH_BREATH_TICKS)
    if breath_ticks > quest.breath_ticks or (beaten and fresher <= FRESH_BREATH_TICKS):
        return
    if not number or fresher > FRESH_BREATH_TICKS:
        number = frontier.node_at[move.place] = frontier.counts[0].nodes
        frontier.counts[0].nodes += 1
        node = frontier.nodes[number]
        node.closed, node.toll = False, 0.0
        node.place, node.remaining = move.place, estimate_ticks(ground, quest.boxes, move.place)
    node.parent, node.ticks, node.height, node.kind = at, ticks, move.height, move.kind
    node.breath_ticks = breath_ticks
    node.placed = parent.placed + (move.kind in (moves.BRIDGE, moves.PILLAR))
    _push(frontier, ticks + weight * node.remaining, number)


@jit_inner
def _requeue(frontier: Frontier, weight: float) -> None:
    frontier.counts[0].queued = 0
    for number in range(1, frontier.counts[0].nodes):
        node = frontier.nodes[number]
        if not node.closed:
            _push(frontier, node.ticks + weight * node.remaining, number)


@jit_inner
def _ending(ground: Ground, quest: Quest, place: int, remaining: float) -> int:
    if remaining == 0:
        return ARRIVED
    at_edge = remaining < quest.edge_ticks and moves.beside(ground, place, EDGE)
    return AT_EDGE if at_edge and not moves.has(ground, place + ground.layer, WET) else SEARCHING


@jit
def advance(
    ground: Ground,
    frontier: Frontier,
    quest: Quest,
    expansions: int,
    weight: float,
    reweigh: bool,
    moves_digest: int = _MOVES_DIGEST,
) -> int:
    """Expand some more nodes. The one that ends the search is left in `counts.last`."""
    counts = frontier.counts[0]
    if reweigh:
        _requeue(frontier, weight)
    while expansions:
        room = min(len(frontier.nodes) - counts.nodes, len(frontier.heap) - counts.queued)
        if not counts.queued or room < MAX_MOVES:
            return EXHAUSTED
        counts.last = _pop(frontier)
        node = frontier.nodes[counts.last]
        if node.closed:
            continue
        node.closed = True
        if len(quest.dangers):
            node.toll = _danger_ticks(ground, quest.dangers, node.place)
        expansions -= 1
        place = np.int64(node.place)
        ending = _ending(ground, quest, int(place), node.remaining)
        if ending != SEARCHING:
            return ending
        built = node.kind in (moves.BRIDGE, moves.PILLAR)
        firm = built or moves.floor_height(ground, int(place)) != NO_FOOTING
        stance = Stance(
            int(place), np.float64(node.height), firm, node.placed < quest.blocks, quest.can_leap
        )
        for offer in range(moves.expand(ground, stance, frontier.offers)):
            _relax(ground, frontier, quest, counts.last, offer, weight)
    return SEARCHING
