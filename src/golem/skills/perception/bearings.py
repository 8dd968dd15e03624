"""Where something lies, as seen from the body."""

import math

from golem.body.body import Body
from golem.game.geometry import Cell, angles_toward, floor_of
from golem.skills.perception.scene import Sighting

POINTS = ("S", "SW", "W", "NW", "N", "NE", "E", "SE")
"""In order of yaw."""
ANOTHER_LEVEL_BLOCKS = 5


def compass(yaw: float) -> str:
    return POINTS[math.floor(yaw / 45 + 0.5) % len(POINTS)]


def direction_to(body: Body, cell: Cell) -> str:
    """Such as "NE", "NE below" or "above"."""
    x, y, z = body.feet
    rise = cell[1] - y
    level = "above" if rise > 0 else "below"
    if (cell[0], cell[2]) == (x, z):
        return level if rise else "here"
    point = compass(angles_toward(floor_of(body.feet), floor_of(cell))[0])
    return f"{point} {level}" if abs(rise) >= ANOTHER_LEVEL_BLOCKS else point


def sighting(body: Body, kind: str, cell: Cell, note: str | None = None) -> Sighting:
    return Sighting(kind, cell, round(body.distance_to(cell)), direction_to(body, cell), note=note)


def block_sighting(body: Body, cell: Cell, note: str | None = None) -> Sighting:
    return sighting(body, body.block_at(cell).name, cell, note)
