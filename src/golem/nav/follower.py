"""Walking a route: digging, opening and building the way as each step comes up."""

import math
from collections.abc import Callable

from golem.body import hands, slots
from golem.body.body import Body
from golem.body.undermining import WouldUndermine, is_over_a_drop
from golem.core.outcome import Failure
from golem.game.air import FULL_AIR_TICKS
from golem.game.geometry import Cell, Vec, cell_of, floor_of, shifted
from golem.game.physics.surfaces import cells_touched
from golem.nav import breath, cells, footing, moves
from golem.nav.doors import Doors
from golem.nav.search import Step
from golem.nav.setbacks import NotPlaced, PushedBack, Setback
from golem.nav.steering import OVER_THE_EDGE, gap_to, lean_out, stand, steer
from golem.protocol.inputs import Keys

GRACE_TICKS = 40
MAX_DIGS_PER_STEP = 24
ONWARD_RADIUS = 0.7
TURNING_RADIUS = 0.35
TAKE_OFF = 0.5
ASTRAY_BLOCKS = 2.0
LOOSENING_TICKS = 6
CORRECTIONS_TO_HEED = 3
BREATHING_TICKS = 100


class Diverted(Exception):
    """Time to plan again, though nothing went wrong: a reflex has had the body, for one."""


async def let_settle(body: Body, dug: Cell) -> None:
    """Wait for the sand or gravel over a block just dug to come down."""

    def is_falling() -> bool:
        entities = body.mirror.entities.values()
        return any(
            entity.kind == "falling_block" and cell_of(entity.position)[::2] == dug[::2]
            for entity in entities
        )

    above = shifted(dug, dy=1)
    if footing.has(body.terrain, above, cells.LOOSE):
        await body.clock.until(is_falling, LOOSENING_TICKS)
        await body.clock.until(lambda: not is_falling(), GRACE_TICKS)


class Follower:
    def __init__(
        self,
        body: Body,
        is_possible: Callable[[Step, Step], bool],
        scaffold: Callable[[], str | None],
        alarm: Callable[[], bool] = lambda: False,
    ) -> None:
        self._body = body
        self._is_possible = is_possible
        self._scaffold = scaffold
        self._alarm = alarm
        self._doors = Doors(body)
        self._teleports = body.mirror.teleports
        self._corrected: list[Cell] = []

    async def follow(self, route: list[Step], until: Callable[[], bool]) -> Step:
        """To the route's end, or to the first step where `until` holds. It may still be moving."""
        try:
            return await self._follow(route, until)
        finally:
            self._body.air_ahead_ticks, self._body.way_ahead = None, ()

    async def _follow(self, route: list[Step], until: Callable[[], bool]) -> Step:
        for number in range(1, len(route)):
            start, step, ahead = route[number - 1], route[number], route[number + 1 : number + 3]
            if await self._body.safe_point():
                raise Diverted
            if not self._is_possible(start, step):
                raise Setback(step.cell, "the way changed")
            self._body.way_ahead = route[number:]
            await self._mind_the_air(route, number)
            await self._make_way(start, step)
            await self._move(start, step, ahead)
            await self._doors.shut_behind(step, ahead)
            await self._clear_litter(route[number:])
            if until():
                return step
        return route[-1]

    async def _mind_the_air(self, route: list[Step], number: int) -> None:
        """Fill its lungs before a dive, and say how soon the dive will end in air."""
        body, terrain = self._body, self._body.terrain
        body.air_ahead_ticks = None
        if not breath.is_submerged(terrain, route[number]):
            return
        if not breath.is_submerged(terrain, route[number - 1]):
            body.rest()
            await body.clock.until(lambda: body.mirror.air_ticks >= FULL_AIR_TICKS, BREATHING_TICKS)
        if not all(breath.is_submerged(terrain, step) for step in route[number:]):
            body.air_ahead_ticks = breath.dive_ticks(terrain, route[number + 1 :])

    async def _clear_litter(self, rest: list[Step]) -> None:
        """Take away its scaffolding near builds, where it is in reach and of no more use.

        A pillar that it could not get down without stays, until it goes down through it.
        """
        body = self._body
        litter = body.permissions.litter
        ways_down = {(x, z) for x, y, z in litter if y < rest[0].height - moves.SAFE_DROP}
        for cell in sorted(litter, key=lambda cell: -cell[1]):
            needed = cell[::2] in ways_down or any(shifted(s.cell, dy=-1) == cell for s in rest)
            own = body.permissions.is_own(cell, body.terrain.get(cell))
            if own and not needed and hands.aim(body, cell):
                await stand(body, rest[0])
                await hands.dig(body, cell)

    async def _make_way(self, start: Step, step: Step) -> None:
        if await self._doors.open_between(start, step):
            raise Diverted
        for _ in range(MAX_DIGS_PER_STEP):  # gravel may slide in
            if not (in_the_way := footing.obstacles_between(self._body.terrain, start, step)):
                break
            await self._dig(start, step, in_the_way[0])
        if step.kind == moves.BRIDGE:
            await self._bridge(start, step)
        elif step.kind == moves.PILLAR:
            await self._pillar(start)
        elif step.kind == moves.LEAP:
            await self._leap(start, step)

    async def _dig(self, start: Step, step: Step, cell: Cell) -> None:
        body, terrain = self._body, self._body.terrain
        if body.permissions.is_anothers_make(cell):
            raise Setback(step.cell, "the way was shut")
        await stand(body, start)
        floor = shifted(step.cell, dy=-1)
        had_floor = footing.has(terrain, floor, cells.FLOOR)
        try:
            await hands.dig(body, cell)
        except WouldUndermine:
            raise Setback(step.cell, "a player could fall if I dug on") from None
        await let_settle(body, cell)
        lost_floor = had_floor and not footing.has(terrain, floor, cells.FLOOR)
        if lost_floor and is_over_a_drop(terrain, floor):  # another dug it meanwhile
            raise Setback(step.cell, "the way changed")

    async def _take_scaffold(self, start: Step) -> str:
        item = self._scaffold()
        if item is None:
            raise Setback(start.cell, "ran out of blocks")
        await stand(self._body, start)
        await slots.hold(self._body, item)
        return item

    async def _bridge(self, start: Step, step: Step) -> None:
        gap = shifted(step.cell, dy=-1)
        item = await self._take_scaffold(start)
        if gap[1] < start.cell[1]:  # a stepping stone in water is in plain sight
            await self._lean_out(start, gap)
        await self._put_up(gap, item)

    async def _put_up(self, cell: Cell, item: str) -> None:
        body = self._body
        try:
            await hands.place(body, cell, item)
        except Failure as failure:
            if failure.code != "refused":
                raise
            bodies = (entity for entity in body.mirror.entities.values() if entity.alive)
            spaces = (list(cells_touched(other.position, *other.size)) for other in bodies)
            occupied = [part for space in spaces if cell in space for part in space]
            raise NotPlaced(cell, occupied) from None
        body.permissions.note_scaffold(cell)

    async def _lean_out(self, start: Step, gap: Cell) -> None:
        """Until the side of the block underfoot shows."""
        body = self._body
        x, z = (start.cell[i] + 0.5 + (gap[i] - start.cell[i]) * OVER_THE_EDGE for i in (0, 2))
        brink = x, start.height, z
        await lean_out(body, brink, lambda: hands.support_for(body.terrain, body.eye, gap))

    async def _pillar(self, start: Step) -> None:
        body = self._body
        item = await self._take_scaffold(start)
        body.look(body.gaze.yaw, 90.0)
        body.press(Keys(jump=True))
        clear = await body.clock.until(lambda: body.position[1] >= start.cell[1] + 1, GRACE_TICKS)
        body.rest()
        if not clear:
            raise Setback(start.cell, "could not jump")
        await self._put_up(start.cell, item)

    async def _leap(self, start: Step, step: Step) -> None:
        """Run up from the middle of the cell, and jump from its very edge."""
        body, (x, _, z) = self._body, floor_of(step.cell)
        await stand(body, start)
        length = math.dist(start.cell, step.cell)
        body.look_at((x, body.eye[1], z))
        for _ in range(GRACE_TICKS):
            if not body.motion.on_ground:
                return
            at_edge = length - gap_to(body, (x, 0, z)) > TAKE_OFF
            body.press(Keys(forward=True, sprint=length > 2, jump=at_edge))
            await body.clock.sleep()

    async def _move(self, start: Step, step: Step, ahead: list[Step]) -> None:
        body = self._body
        point = footing.aim_point(body.terrain, step)
        onward = bool(ahead) and self._runs_on(start, step, ahead[0])
        sprint = (
            onward and abs(step.height - start.height) + abs(ahead[0].height - step.height) < 0.5
        )
        for _ in range(GRACE_TICKS + min(math.ceil(step.ticks), 2 * GRACE_TICKS)):
            if self._has_reached(start, step, point, ONWARD_RADIUS if onward else TURNING_RADIUS):
                return
            self._heed_corrections(step)
            fallen = body.position[1] < min(start.height, step.height) - 1.5 and body.supported
            astray = gap_to(body, point) > ASTRAY_BLOCKS + math.dist(start.cell, step.cell)
            if astray or (fallen and not body.motion.in_water):
                raise Setback(step.cell, "was thrown off the path")
            steer(
                body,
                point,
                onward=onward,
                sprint=sprint or (step.kind == moves.LEAP and not body.motion.on_ground),
            )
            if (body.in_liquid and await body.safe_point()) or self._is_alarmed():
                raise Diverted
            await body.clock.sleep()
        raise Setback(step.cell, "got stuck")

    def _is_alarmed(self) -> bool:
        return self._body.motion.on_ground and self._alarm()

    def _heed_corrections(self, step: Step) -> None:
        """One is a hiccup. Several at much the same place mean that the server disagrees."""
        if self._body.mirror.teleports != self._teleports:
            self._teleports = self._body.mirror.teleports
            near = (cell for cell in self._corrected if math.dist(cell, step.cell) < ASTRAY_BLOCKS)
            self._corrected = [*near, step.cell]
            if len(self._corrected) >= CORRECTIONS_TO_HEED:
                self._corrected = []
                raise PushedBack(step.cell)

    def _runs_on(self, start: Step, step: Step, following: Step) -> bool:
        """Whether the next move bends so little, and is so plain, that there is no need to slow."""
        (x0, _, z0), (x1, _, z1), (x2, _, z2) = start.cell, step.cell, following.cell
        straight = (x1 - x0, z1 - z0) == (x2 - x1, z2 - z1)
        gentle = (x1 - x0) * (x2 - x1) + (z1 - z0) * (z2 - z1) > 0
        level = start.cell[1] == step.cell[1] == following.cell[1]
        return (
            step.kind == following.kind == moves.WALK
            and (straight or (gentle and level))
            and step.height > start.height - moves.STEP_HEIGHT
            and following.ticks < 2 * moves.SWIM_TICKS
            and not footing.walls_of(self._body.terrain, step.cell)
            and (straight or not footing.is_by_a_hazard(self._body.terrain, step.cell))
        )

    def _has_reached(self, start: Step, step: Step, point: Vec, radius: float) -> bool:
        body = self._body
        if gap_to(body, point) > radius:
            return False
        above = body.position[1] - step.height
        if footing.holds_up(body.terrain, step.cell):
            if step.height < start.height and not body.motion.in_water:
                return -0.5 <= above < 0.2  # any higher, its head might meet a ceiling
            sinking = step.kind == moves.VERTICAL and step.height < start.height
            return -0.15 <= above < (0.6 if sinking else 1.1)
        return body.motion.on_ground and -0.15 <= above <= 0.55
