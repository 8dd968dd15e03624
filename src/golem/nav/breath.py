"""The air that a route takes."""

import itertools
from collections.abc import Iterable

from golem.body.body import Body
from golem.game.air import FULL_AIR_TICKS
from golem.game.geometry import shifted
from golem.game.physics import eyes_in_water
from golem.game.terrain import Terrain
from golem.nav import cells, footing
from golem.nav.astar import SUBMERGED_FACTOR
from golem.nav.search import Step

SPARE_AIR_TICKS = 120
LEAST_SPARE_AIR_TICKS = 40
"""Enough only on a dive that is known to end in air."""


def is_submerged(terrain: Terrain, step: Step) -> bool:
    return footing.has(terrain, shifted(step.cell, dy=1), cells.WET)


def dive_ticks(terrain: Terrain, steps: Iterable[Step]) -> float:
    """The time that these steps take, as far as the first with the head out of water."""
    dive = itertools.takewhile(lambda step: is_submerged(terrain, step), steps)
    return sum(step.ticks for step in dive) / SUBMERGED_FACTOR


def air_to_plan_with(body: Body) -> int:
    """With its head out of water, it can fill its lungs before it dives."""
    air_ticks = body.mirror.air_ticks
    under = air_ticks < FULL_AIR_TICKS and eyes_in_water(body.terrain, body.eye)
    return air_ticks if under else FULL_AIR_TICKS
