"""Notes down ores and structures as they come into sight, and strikes out those that are gone.

It looks for one kind at a time, and only after the character has moved or the land has changed.
"""

import itertools
import math
from collections.abc import Callable, Iterator

from golem.body.body import Body
from golem.core.clock import TICKS_PER_SECOND
from golem.game.blocks import properties_of
from golem.game.geometry import Cell, cell_of, centre_of, shifted
from golem.game.traits import COLLIDES, has_trait
from golem.mind.memory.atlas import Atlas, distance
from golem.mind.memory.records import Sighting
from golem.mind.memory.shelf import Document
from golem.mind.memory.signs import SHELTER, SIGNS, VILLAGE, Sign

LOOK_EVERY_TICKS = 8
NEW_VIEW_BLOCKS = 12
SAME_VIEW_TICKS = 30 * TICKS_PER_SECOND
MAX_CELLS_PER_LOOK = 48
MAX_PER_KIND = 40
SHELTER_REACH = range(-2, 4)


class Survey:
    def __init__(self, body: Body, atlas: Atlas, radius: int, today: Callable[[], str]) -> None:
        self._body, self._atlas, self._radius, self._today = body, atlas, radius, today
        self._steps = self._rounds()

    def step(self) -> None:
        if self._radius and self._body.mirror.ready:
            next(self._steps)

    def note_shelter(self) -> None:
        feet = self._body.feet
        if self._has_own_walls(feet):
            self._replace(SHELTER, self._known(SHELTER, SHELTER.apart), [self._new(SHELTER, feet)])

    def _rounds(self) -> Iterator[None]:
        body = self._body
        while True:
            place, tick, view = body.position, body.clock.tick, self._view()
            for sign in SIGNS:
                yield
                self._look_for(sign)
            self._look_for_a_village()
            self._look_at_shelters()
            dimension = body.dimension
            while (
                math.dist(place, body.position) < NEW_VIEW_BLOCKS
                and dimension == body.dimension
                and (body.clock.tick < tick + SAME_VIEW_TICKS or view == self._view())
            ):
                yield

    def _view(self) -> tuple[int, ...]:
        mirror = self._body.mirror
        return mirror.block_changes, len(mirror.terrain.columns), len(mirror.entities)

    def _look_for(self, sign: Sign) -> None:
        body, radius = self._body, self._radius
        cells = body.find(sign.blocks, radius, MAX_CELLS_PER_LOOK, lambda c: self._fits(sign, c))
        if len(cells) == MAX_CELLS_PER_LOOK:
            radius = int(math.dist(body.eye, centre_of(cells[-1])))
        known = self._known(sign, self._radius + sign.apart)
        groups = _grouped(cells, [thing.position for thing in known], sign.apart)
        revised = [self._revised(sign, old, groups.get(old.position, []), radius) for old in known]
        fresh = [
            self._new(sign, first, len(group))
            for first, group in groups.items()
            if len(group) >= sign.least and all(old.position != first for old in known)
        ]
        self._replace(sign, known, [thing for thing in revised if thing] + fresh)

    def _fits(self, sign: Sign, cell: Cell) -> bool:
        if sign.is_ore:
            return True
        state = self._body.terrain.get(cell)
        if sign.kind == "bed" and properties_of(state).get("part") == "head":
            return False
        return self._body.permissions.is_own(cell, state) == sign.own

    def _revised(
        self, sign: Sign, old: Sighting, cells: list[Cell], radius: int
    ) -> Sighting | None:
        """`radius` is how far the look was complete."""
        body = self._body
        away = math.dist(body.eye, centre_of(old.position))
        stands = body.block_at(old.position) in sign.blocks and self._fits(sign, old.position)
        gone = not stands and away <= self._radius and body.terrain.is_loaded(old.position)
        if not cells:
            return None if gone else old
        count = len(cells) if away + sign.apart <= radius or gone else max(len(cells), old.count)
        if (count, self._today(), gone) == (old.count, old.date, False):
            return old
        return self._new(sign, cells[0] if gone else old.position, count)

    def _look_for_a_village(self) -> None:
        body = self._body
        cells = body.find(VILLAGE.blocks, self._radius) + [
            cell_of(entity.position)
            for entity in body.mirror.entities.values()
            if entity.kind == "villager" and math.dist(entity.position, body.eye) <= self._radius
        ]
        if len(cells) >= VILLAGE.least and not self._known(VILLAGE, self._radius + VILLAGE.apart):
            self._replace(VILLAGE, [], [self._new(VILLAGE, cells[0], len(cells))])

    def _look_at_shelters(self) -> None:
        known = self._known(SHELTER, self._radius)
        self._replace(SHELTER, known, [old for old in known if self._has_own_walls(old.position)])

    def _has_own_walls(self, feet: Cell) -> bool:
        """Any solid block will do where it placed one, since a cap of dirt turns to grass."""
        terrain, placed = (
            self._body.terrain,
            self._atlas.placed.read().get(self._body.dimension, {}),
        )
        cells = (shifted(feet, *step) for step in itertools.product(SHELTER_REACH, repeat=3))
        return any(cell in placed and has_trait(terrain.get(cell), COLLIDES) for cell in cells)

    def _known(self, sign: Sign, within: int) -> list[Sighting]:
        here, dimension = self._body.feet, self._body.dimension
        return [
            thing
            for thing in self._document(sign).read()
            if thing.kind == sign.kind
            and thing.own == sign.own
            and distance(thing, here, dimension) <= within
        ]

    def _new(self, sign: Sign, position: Cell, count: int = 1) -> Sighting:
        dimension, day = self._body.dimension, self._today()
        return Sighting(
            kind=sign.kind,
            count=count,
            own=sign.own,
            position=position,
            dimension=dimension,
            date=day,
        )

    def _replace(self, sign: Sign, old: list[Sighting], new: list[Sighting]) -> None:
        if list(map(id, old)) == list(map(id, new)):
            return
        new.sort(key=lambda thing: -self._body.distance_to(thing.position))  # the first give way
        places = {(thing.position, thing.dimension) for thing in (*old, *new)}

        def edit(things: list[Sighting]) -> None:
            same = [t for t in things if t.kind == sign.kind and t.own == sign.own]
            others = [t for t in things if t.kind != sign.kind or t.own != sign.own]
            kept = [t for t in same if (t.position, t.dimension) not in places]
            things[:] = others + (kept + new)[-MAX_PER_KIND:]

        self._document(sign).change(edit)

    def _document(self, sign: Sign) -> Document[list[Sighting]]:
        return self._atlas.ores if sign.is_ore else self._atlas.structures


def _grouped(cells: list[Cell], known: list[Cell], apart: int) -> dict[Cell, list[Cell]]:
    """Each cell joins the first position that is near enough, or else starts a group."""
    groups: dict[Cell, list[Cell]] = {position: [] for position in known}
    for cell in cells:
        for first, group in groups.items():
            if math.dist(first, cell) <= apart:
                group.append(cell)
                break
        else:
            groups[cell] = [cell]
    return groups
