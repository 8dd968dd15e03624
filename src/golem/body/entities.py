"""The entities that a client has been shown."""

import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

from golem.game.entities import ENTITY_KINDS
from golem.game.geometry import Vec
from golem.game.stack import Stack
from golem.protocol import updates

STILL: Vec = (0.0, 0.0, 0.0)
THROW_TICKS = 30
USUAL_RANGE = 16
ROAMING_BLOCKS = 8
"""How far the character may go before the hostile mobs around it are listed afresh."""
STOPPED_AFTER_TICKS = 4
"""A server reports a moving mob every third tick."""


@dataclass(eq=False, slots=True)
class Entity:
    """`using_since` is the tick on which it last took up or put down an item, as a bow."""

    id: int
    kind: str
    position: Vec
    looks: updates.EntityLooksChanged
    appeared: int = 0
    name: str | None = None
    owner: int | None = None
    stack: Stack | None = None
    velocity: Vec = STILL
    yaw: float = 0.0
    moved: int = 0
    using_since: int = 0
    hurt: int = -1
    unwanted: bool = False
    """An item that the character threw away, or has already tried to fetch."""
    picked_up: Counter[str] = field(default_factory=Counter)
    trades: tuple[updates.Trade, ...] = ()
    """What a merchant offered when it was last asked."""

    @property
    def size(self) -> tuple[float, float]:
        """Width and height."""
        kind, scale = ENTITY_KINDS.get(self.kind), 0.5 if self.looks.baby else 1.0
        return (kind.width * scale, kind.height * scale) if kind else (0.6, 1.8)

    @property
    def alive(self) -> bool:
        kind = ENTITY_KINDS.get(self.kind)
        return kind is not None and kind.living and self.looks.health != 0

    def show(self, looks: updates.EntityLooksChanged, tick: int) -> None:
        if looks.using_item != self.looks.using_item:
            self.using_since = tick
        self.looks = looks
        if self.kind != "player":
            self.name = looks.name

    def position_at(self, tick: int, lead_ticks: float = 0) -> Vec:
        """Its last reported place, carried on at its last speed to now and then a lead further."""
        (x, y, z), (vx, _, vz), ticks = self.position, self.velocity, tick - self.moved
        if ticks > STOPPED_AFTER_TICKS:
            return x, y, z
        return x + vx * (ticks + lead_ticks), y, z + vz * (ticks + lead_ticks)

    def nearest_point(self, eye: Vec) -> Vec:
        """Of its box: reach is measured to there."""
        (x, y, z), (width, height) = self.position, self.size
        return (
            min(max(eye[0], x - width / 2), x + width / 2),
            min(max(eye[1], y), y + height),
            min(max(eye[2], z - width / 2), z + width / 2),
        )

    def gap_from(self, eye: Vec) -> float:
        return math.dist(eye, self.nearest_point(eye))


class Entities(dict[int, Entity]):
    """By id. The hostile ones are listed apart, because reflexes look at them all the time."""

    def __init__(self) -> None:
        super().__init__()
        self.hostile: dict[int, Entity] = {}
        self._throw: tuple[Vec, int] = STILL, -THROW_TICKS
        self._ranged: list[tuple[float, int, Entity]] = []
        self._ranged_for: tuple[Vec, int] | None = None
        self._centre = STILL
        self._around: dict[int, Entity] = {}
        """The hostile ones that may be in the usual range of any place near the centre."""

    def hostiles_within(self, radius: float, of: Vec, tick: int) -> list[tuple[float, int, Entity]]:
        """Distance, id and mob, nearest first. Several reflexes ask on one tick."""
        if self._ranged_for != (of, tick) or radius > USUAL_RANGE:
            mobs = (self.hostile if radius > USUAL_RANGE else self._around_place(of)).values()
            dist, most = math.dist, max(radius, USUAL_RANGE)
            near = [(d, mob.id, mob) for mob in mobs if (d := dist(of, mob.position)) <= most]
            self._ranged, self._ranged_for = sorted(near), (of, tick)
        return self._ranged[: bisect_right(self._ranged, (radius, math.inf))]

    def _around_place(self, place: Vec) -> dict[int, Entity]:
        if math.dist(place, self._centre) >= ROAMING_BLOCKS:
            self._centre = place
            for mob in self.hostile.values():
                self._sort_in(mob)
        return self._around

    def _sort_in(self, mob: Entity) -> None:
        if math.dist(mob.position, self._centre) <= USUAL_RANGE + ROAMING_BLOCKS:
            self._around[mob.id] = mob
        else:
            self._around.pop(mob.id, None)

    def expect_throw(self, eye: Vec, tick: int) -> None:
        self._throw = eye, tick

    def move(self, update: updates.EntityMoved, tick: int) -> None:
        if entity := self.get(update.entity):
            (x0, y0, z0), (x1, y1, z1) = entity.position, update.position
            ticks = tick - entity.moved or 1
            if ticks > STOPPED_AFTER_TICKS:  # min() would be a third of this hot function
                ticks = STOPPED_AFTER_TICKS
            entity.velocity = (x1 - x0) / ticks, (y1 - y0) / ticks, (z1 - z0) / ticks
            entity.position, entity.moved = update.position, tick
            entity.yaw = update.yaw
            if entity.id in self.hostile:
                self._sort_in(entity)

    def apply(self, update: updates.Update, tick: int) -> None:
        match update:
            case updates.EntityAppeared():
                self._add(update, tick)
            case updates.EntityStackChanged(number, stack) if number in self:
                self[number].stack = stack
            case updates.EntityLooksChanged(number) if number in self:
                self[number].show(update, tick)
            case updates.EntityHurt(number) if number in self:
                self[number].hurt = tick
            case updates.ItemCollected(number, taker, count) if number in self and taker in self:
                if taken := self[number].stack:
                    self[taker].picked_up[taken.item] += count
            case updates.EntityGone(number):
                self.pop(number, None)
                self.hostile.pop(number, None)
                self._around.pop(number, None)
            case updates.Spawned():
                self.clear()
                self.hostile.clear()
                self._around.clear()

    def _add(self, update: updates.EntityAppeared, tick: int) -> None:
        number, looks = update.entity, updates.EntityLooksChanged(update.entity)
        self[number] = Entity(
            number, update.kind, update.position, looks, tick, update.name, update.owner
        )
        self[number].yaw = update.yaw
        eye, thrown = self._throw
        self[number].unwanted = tick - thrown < THROW_TICKS and math.dist(eye, update.position) < 2
        if (kind := ENTITY_KINDS.get(update.kind)) and kind.hostile:
            self.hostile[number] = self[number]
            self._sort_in(self[number])
