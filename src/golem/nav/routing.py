"""Finding a route for a body as it is now: its tools, its air, and what it must leave alone."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from golem.body.body import Body
from golem.body.odds import menace
from golem.body.permissions import LOCKED, MAKESHIFTS, SCAFFOLDING
from golem.body.toolbelt import tools_among
from golem.body.workmanship import LOGS
from golem.core.outcome import Failure
from golem.game.blocks import BLOCKS
from golem.game.boxes import contains
from golem.game.geometry import PLAYER_HEIGHT, Box, Cell, cell_of, shifted
from golem.game.meals import LEAST_FOOD_TO_SPRINT
from golem.game.terrain import Patch
from golem.game.traits import COLLIDES, has_trait
from golem.nav import breath, cells, doors, footing, moves
from golem.nav.destination import Destination
from golem.nav.enclosure import has_no_foothold, is_walled_off
from golem.nav.search import RIM_ABOVE, RIM_BELOW, Map, Means, Search, Step, search_box
from golem.nav.setbacks import Setbacks

HURRIED_MARGIN = 10
NEAR_MARGIN = 28
WIDE_MARGIN = 80
HURRIED_SLICES = 2
CASUAL_SLICES = 5
DIAGNOSING_SLICES = 10
STACK = 64
POLITE_SLICES = 3
POLITE_DETOUR_TICKS = 900
DEARER_FACTOR = 1.5
MAX_DANGERS = 16
DANGER_RANGE = 48
AMBUSH_RADIUS = 6
MAX_HATCHES = 32
TREE_HEIGHT = 30
DIGGABLE_TRUNK = BLOCKS["mushroom_stem"].default_state
SHUNNED = BLOCKS["end_gateway"].default_state
"""Any block will do that no path enters, stands on or digs."""


@dataclass(frozen=True)
class Manner:
    """How to travel. It does not build with what is in `keep`."""

    keep: Mapping[str, int] = field(default_factory=dict)
    hurried: bool = False
    """A chase or a flight: a short search on foot, and no coming to rest at the end."""
    wary: bool = True
    """Keeps away from hostile mobs."""
    alarm: Callable[[], bool] = lambda: False
    """Stops it even in the middle of a step."""
    desperate: bool = False
    """Out of air: any way is better than none."""
    casual: bool = False
    """For something close by that is worth no long search, and no explanation of a failure."""


class Router:
    def __init__(
        self, body: Body, destination: Destination, manner: Manner, may_doubt: bool = True
    ) -> None:
        """If it `may_doubt`, it forgets a server's refusal or two once, when they leave no way."""
        self._body = body
        self._destination = destination
        self._manner = manner
        self.setbacks = Setbacks()
        self._materials: tuple[str, ...] = SCAFFOLDING
        self._block_changes = -1
        self._known_dangers: tuple[Cell, ...] = ()
        self._met_a_build = False
        self._may_doubt = may_doubt

    def scaffold(self) -> str | None:
        return next(iter(self._scaffolding()), None)

    async def plan(self, start: Step) -> list[Step]:
        self._block_changes = self._body.mirror.block_changes
        route = await self._route(start)
        if not route and self.setbacks.forgive():  # a bad way is better than none
            route = await self._route(start)
        if not route and not self._manner.hurried and self._resort_to_makeshifts():
            route = await self._route(start)
        if not route and not self._manner.hurried and self._may_doubt:
            self._may_doubt = False  # or one refusal could shut it in for good
            route = await self._route(start) if self._body.permissions.refusals.doubt() else None
        if not route:
            raise await self._explanation(start)
        return route

    async def _route(self, start: Step) -> list[Step] | None:
        """Close by with digging, then the long way round without: rock has no end of nodes."""
        means = self._means()
        self._known_dangers = means.dangers
        if self._manner.hurried:
            return await self._search(self._land(start, HURRIED_MARGIN), start, means)
        slices = CASUAL_SLICES if self._manner.casual else math.inf
        if route := await self._search(self._land(start, NEAR_MARGIN), start, means, slices):
            return await self._politer(route, means) or route
        if self._manner.casual:
            return None
        deep_breath = means.breath_ticks + breath.SPARE_AIR_TICKS - breath.LEAST_SPARE_AIR_TICKS
        on_foot = replace(means, cells=cells.shapes_by_state(), breath_ticks=deep_breath)
        route = await self._search(self._land(start, WIDE_MARGIN), start, on_foot)
        last_dive_ticks = breath.dive_ticks(self._body.terrain, reversed(route or []))
        return route if last_dive_ticks <= means.breath_ticks else None

    async def _politer(self, route: list[Step], means: Means) -> list[Step] | None:
        """Near a build it takes the door and the stairs, rather than dig or pillar."""
        if not self._met_a_build or not any(map(self._disturbs_a_build, route[1:])):
            return None
        start, walking = route[0], replace(means, cells=cells.shapes_by_state(), blocks=0)
        walk = await self._search(self._land(start, NEAR_MARGIN), start, walking, POLITE_SLICES)
        return walk if walk and _ticks_of(walk) < _ticks_of(route) + POLITE_DETOUR_TICKS else None

    def _disturbs_a_build(self, step: Step) -> bool:
        body, (x, _, z) = self._body, step.cell
        alters = step.kind in (moves.BRIDGE, moves.PILLAR) or footing.obstacles(
            body.terrain, x, z, step.height, step.height + PLAYER_HEIGHT
        )
        return bool(alters) and body.permissions.is_near_a_build(step.cell)

    def _resort_to_makeshifts(self) -> bool:
        """Says whether that gives it more to build with."""
        before = self._scaffolding()
        self._materials = (*SCAFFOLDING, *MAKESHIFTS)
        return self._scaffolding() != before

    async def _explanation(self, start: Step) -> Failure:
        name, means, lack = self._destination.name, self._means(), ""
        if not (self._manner.hurried or self._manner.casual):
            if self._met_a_build and await self._would_force(start, means):
                return Failure("protected", f"The only way to {name} is through what is someone's.")
            if means.blocks < STACK and await self._could_build(start, means):
                lack = (
                    f" It takes {'more ' * bool(means.blocks)}blocks to build with, such as dirt."
                )
            if place := self._body.stalemates.near(start.cell, NEAR_MARGIN):
                lack += f" My reflexes kept turning me back at {list(place)}."
        return Failure("unreachable", f"There is no safe way to {name}.{lack}")

    def is_possible(self, start: Step, step: Step) -> bool:
        """Price the move again, if the terrain has changed since it was planned."""
        if self._manner.wary and step.ticks > moves.SWIM_TICKS and self._meets_new_danger(step):
            return False
        if self._body.mirror.block_changes == self._block_changes:
            return True
        depth, side = max(start.cell[1] - step.cell[1], 1) + 1, moves.WIDEST_GAP + 2
        low = shifted(start.cell, -side, -depth - RIM_BELOW, -side)
        means = self._means(with_dangers=False)
        land = Map(self._patch((low, shifted(start.cell, side, 4 + RIM_ABOVE, side))), means.cells)
        place, offers = land.place_of(start.cell), np.zeros(moves.MAX_MOVES, moves.MOVE)
        firm = moves.floor_height(land.ground, place) != moves.NO_FOOTING
        height = start.height - start.cell[1]
        stance = moves.Stance(place, height, firm, means.blocks > 0, means.can_leap)
        end, dearest = land.place_of(step.cell), step.ticks * DEARER_FACTOR + moves.PLACE_TICKS
        return any(
            place == end and kind == step.kind and ticks <= dearest
            for place, ticks, _, kind in offers[
                : moves.expand(land.ground, stance, offers)
            ].tolist()
        )

    def _meets_new_danger(self, step: Step) -> bool:
        """Before it breaks through a wall: whether mobs have come behind it since it planned."""
        near = (cell for cell in self._dangers() if math.dist(cell, step.cell) < AMBUSH_RADIUS)
        return any(
            all(math.dist(cell, known) > AMBUSH_RADIUS / 2 for known in self._known_dangers)
            for cell in near
        )

    async def _search(
        self, patch: Patch, start: Step, means: Means, slices: float = math.inf
    ) -> list[Step] | None:
        search = Search(patch, start, self._destination, means)
        for done, _ in enumerate(search.slices(), 1):
            if done >= (HURRIED_SLICES if self._manner.hurried else slices):
                break
            if done == 1 and self._is_hopeless(patch, start, means):
                break
            self._body.rest()
            await self._body.clock.sleep()
        return search.route

    def _is_hopeless(self, patch: Patch, start: Step, means: Means) -> bool:
        table, end = means.cells, self._destination
        is_bare = has_no_foothold(patch, table, end, can_place=means.blocks > 0)
        return is_bare or is_walled_off(patch, table, start.cell, end)

    async def _could_build(self, start: Step, means: Means) -> bool:
        patch = self._land(start, NEAR_MARGIN)
        supplied = replace(means, cells=cells.shapes_by_state(), blocks=STACK)
        return bool(await self._search(patch, start, supplied, DIAGNOSING_SLICES))

    async def _would_force(self, start: Step, means: Means) -> bool:
        """Whether one who respected nothing would find a way."""
        patch = self._body.terrain.patch(*search_box(start.cell, self._destination, NEAR_MARGIN))
        ruthless = replace(means, cells=cells.priced_with(self._tools(), respectful=False))
        return bool(await self._search(patch, start, ruthless, DIAGNOSING_SLICES))

    def _tools(self) -> tuple[str, ...]:
        return tools_among(self._body.inventory.stacks())

    def _scaffolding(self) -> dict[str, int]:
        counts = self._body.inventory.counts()
        spare = {item: counts[item] - self._manner.keep.get(item, 0) for item in self._materials}
        return {item: count for item, count in spare.items() if count > 0}

    def _means(self, with_dangers: bool = True) -> Means:
        body, manner = self._body, self._manner
        air_ticks = 10**6 if manner.desperate else breath.air_to_plan_with(body)
        breath_ticks = max(air_ticks - breath.SPARE_AIR_TICKS, 60)
        dangers = self._dangers() if with_dangers and manner.wary else ()
        can_leap = body.gap_jumps and body.mirror.vitals.food >= LEAST_FOOD_TO_SPRINT
        if manner.hurried:
            return Means(cells.shapes_by_state(), 0, breath_ticks, can_leap, dangers)
        blocks = sum(self._scaffolding().values())
        return Means(cells.priced_with(self._tools()), blocks, breath_ticks, can_leap, dangers)

    def _dangers(self) -> tuple[Cell, ...]:
        body = self._body
        mobs = (mob for mob in body.mirror.entities.hostile.values() if mob.alive)
        places = (cell_of(mob.position) for mob in mobs for _ in range(menace(body, mob)))
        near = [place for place in places if math.dist(place, body.position) < DANGER_RANGE]
        return tuple(sorted(near, key=body.distance_to)[:MAX_DANGERS])

    def _is_hatch(self, cell: Cell) -> bool:
        return doors.hatch_as_passed(self._body.terrain, cell) is not None

    def _land(self, start: Step, margin: int) -> Patch:
        return self._patch(search_box(start.cell, self._destination, margin))

    def _trunk_underfoot(self) -> list[Cell]:
        """Paths spare trees, but from a treetop the only safe way down may be through the trunk."""
        body = self._body
        if not body.block_at(shifted(body.feet, dy=-1)).tags & {"leaves", "logs"}:
            return []
        below = body.terrain.patch(
            shifted(body.feet, -3, -TREE_HEIGHT, -3), shifted(body.feet, 3, -1, 3)
        )
        logs = (
            shifted(below.origin, x, y, z) for y, z, x in np.argwhere(LOGS[below.states]).tolist()
        )
        return [log for log in logs if not body.permissions.is_anothers_property(log)]

    def _stalemates(self) -> list[Cell]:
        """Open cells only, so that floors stay floors. Flight and a lack of air heed none."""
        body = self._body
        if self._manner.hurried or self._manner.desperate:
            return []
        shunned = body.stalemates.shunned(body.feet)
        return [cell for cell in shunned if not has_trait(body.terrain.get(cell), COLLIDES)]

    def _patch(self, box: Box) -> Patch:
        body = self._body
        patch = body.terrain.patch(*box)
        changes = {cell: SHUNNED for cell in self.setbacks.shunned() if cell != body.feet}
        changes |= dict.fromkeys(self._stalemates(), SHUNNED)
        changes |= dict.fromkeys(self._trunk_underfoot(), DIGGABLE_TRUNK)
        is_built_up = body.permissions.mark(patch)
        if is_built_up:
            self._met_a_build = True
            for hatch in body.find(doors.TRAPDOORS, math.dist(*box), MAX_HATCHES, self._is_hatch):
                changes[hatch] = doors.hatch_as_passed(body.terrain, hatch) or doors.AIR
        for cell in self.setbacks.unbuildable():
            changes[cell] = changes.get(cell, body.terrain.get(cell)) | LOCKED
        for cell, state in changes.items():
            if contains(box, cell):
                x, y, z = (a - b for a, b in zip(cell, patch.origin, strict=True))
                patch.states[y, z, x] = state
        return patch


def _ticks_of(route: list[Step]) -> float:
    return sum(step.ticks for step in route)
