"""Moving a cell at a time along a line of one's own choosing, with no search."""

from collections.abc import Iterator
from typing import Literal

from golem.ability.actor import Actor
from golem.body.body import Body
from golem.body.permissions import SCAFFOLDING
from golem.core.clock import TICKS_PER_SECOND
from golem.core.outcome import Failure, Unmet
from golem.game.geometry import PLAYER_HEIGHT, Cell, Face
from golem.game.items import ITEM_TAGS
from golem.game.terrain import Terrain
from golem.game.traits import HURTS, LAVA, REPLACEABLE, WATER, has_trait
from golem.nav import footing, moves
from golem.nav.destination import at
from golem.nav.follower import Diverted, Follower
from golem.nav.journey import travel
from golem.nav.search import Step
from golem.nav.setbacks import NotPlaced, Setback
from golem.nav.steering import stand

Direction = Literal["north", "south", "east", "west"]

LANDING_TICKS = 3 * TICKS_PER_SECOND
FLOORING = (*SCAFFOLDING, *ITEM_TAGS["planks"])


def face_of(direction: Direction) -> Face:
    return Face[direction.upper()]


async def firm_start(body: Body) -> Step:
    """Where it stands, once it does."""
    if not await body.clock.until(lambda: body.motion.on_ground, LANDING_TICKS):
        raise Unmet("blocked", "This takes firm ground underfoot. Go to some first.")
    return footing.starting_step(body.terrain, body.position)


def columns_between(start: Cell, end: Cell) -> Iterator[tuple[int, int]]:
    """The x and z along a straight line, less its start. Each shares a side with the last."""
    (x, _, z), across, down = start, abs(end[0] - start[0]), abs(end[2] - start[2])
    while (x, z) != (end[0], end[2]):
        if (2 * abs(x - start[0]) + 1) * down < (2 * abs(z - start[2]) + 1) * across:
            x += 1 if end[0] > x else -1
        else:
            z += 1 if end[2] > z else -1
        yield x, z


def is_free(terrain: Terrain, x: int, z: int, low: float, high: float) -> bool:
    """Whether feet at any height from `low` to `high` leave the body clear, dry and unhurt."""
    levels = range(int(low // 1), int((high + PLAYER_HEIGHT) // 1) + 1)
    return not footing.obstacles(terrain, x, z, low, high + PLAYER_HEIGHT) and not any(
        has_trait(terrain.get((x, y, z)), WATER | LAVA | HURTS) for y in levels
    )


def step_onto(terrain: Terrain, start: Step, x: int, z: int, drop: int) -> Step | None:
    """The dry footing in a neighbouring column that a stride, a jump or a drop leads to."""
    x0, y0, z0 = start.cell
    for y in (y0, y0 + 1, *range(y0 - 1, y0 - drop - 1, -1)):
        height = footing.standing_height(terrain, (x, y, z))
        if height is None or not -moves.SAFE_DROP <= height - start.height <= moves.JUMP_HEIGHT:
            continue
        top = max(height, start.height)
        if is_free(terrain, x, z, height, top) and not footing.obstacles(
            terrain, x0, z0, top, top + PLAYER_HEIGHT
        ):
            return Step((x, y, z), height)
    return None


def spare_flooring(actor: Actor) -> str | None:
    counts = actor.body.inventory.counts()
    return next((item for item in FLOORING if counts[item] > actor.keep.get(item, 0)), None)


async def walk(body: Body, route: list[Step], flooring: str | None = None) -> None:
    """Follow these steps, as long as the ground of each is still there, and come to rest."""
    rest = list(route)

    def note_step() -> bool:
        del rest[0]
        return False

    def is_possible(_: Step, step: Step) -> bool:
        x, _y, z = step.cell
        borne = footing.standing_height(body.terrain, step.cell) is not None
        return (borne or step.kind == moves.BRIDGE) and is_free(
            body.terrain, x, z, step.height, step.height
        )

    follower = Follower(body, is_possible, lambda: flooring)
    while len(rest) > 1:
        try:
            await follower.follow(list(rest), note_step)
        except Diverted:
            await travel(body, at(rest[0].cell))
        except NotPlaced as setback:
            raise Failure("refused", f"Stopped: {setback}.") from setback
        except Setback as setback:
            raise Failure("blocked", f"Stopped: {setback}.") from setback
    await stand(body, rest[0])


async def advance(body: Body, start: Step, x: int, z: int, flooring: str | None) -> Step:
    """Step into a neighbouring column without going down, laying a floor if there is none."""
    terrain, y = body.terrain, start.cell[1]
    floor = x, y - 1, z
    step = step_onto(terrain, start, x, z, drop=0)
    if step is None:
        if not is_free(terrain, x, z, y, y) or not has_trait(terrain.get(floor), REPLACEABLE):
            raise Failure("blocked", f"{what_bars(body, start, x, z)}.")
        if flooring is None:
            raise Unmet(
                "missing_item",
                f"There is {body.block_at(floor).name} instead of a floor at {list(floor)}, "
                "and no block is left to fill it with. Get dirt or cobblestone.",
            )
        step = Step((x, y, z), y, moves.BRIDGE)
    await walk(body, [start, step], flooring)
    if floor in body.permissions.litter:  # it was asked for, so it is not scaffolding
        body.permissions.litter.remove(floor)
    return step


def what_bars(body: Body, start: Step, x: int, z: int) -> str:
    """Why there is no step into a neighbouring column."""
    y = start.cell[1]
    below = ((x, y - depth, z) for depth in range(1, int(moves.SAFE_DROP) + 2))
    for cell in ((x, y + 1, z), (x, y, z), *below):
        state = body.terrain.get(cell)
        if has_trait(state, WATER | LAVA | HURTS) or footing.obstacles(
            body.terrain, x, z, cell[1], cell[1] + 1
        ):
            return f"There is {body.block_at(cell).name} in the way at {list(cell)}"
    return f"There is a drop at {[x, y, z]}"
