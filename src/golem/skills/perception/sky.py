"""The time of day, and how long until that changes things."""

import math

from golem.body.mirror import Mirror
from golem.core.clock import TICKS_PER_SECOND
from golem.game.daylight import NOON, TICKS_PER_DAY, is_daylight
from golem.skills.perception.scene import Sky

DARK_TICK = next(tick for tick in range(2 * NOON, TICKS_PER_DAY) if not is_daylight(tick, "clear"))
DAWN_TICK = TICKS_PER_DAY + 2 * NOON - DARK_TICK + 1
"""The sun's course is the same before noon as after."""
_PHASES = (
    (NOON - 1_000, "morning"),
    (NOON + 1_000, "midday"),
    (DARK_TICK - 1_200, "afternoon"),
    (DARK_TICK, "dusk"),
    (DAWN_TICK, "night"),
    (TICKS_PER_DAY, "dawn"),
)
"""Each with the tick on which it ends."""


def phase_at(day_time: int) -> str:
    return next(phase for end, phase in _PHASES if day_time % TICKS_PER_DAY < end)


def sky_of(mirror: Mirror) -> Sky | None:
    if mirror.spawned.dimension != "overworld":
        return None
    day, tick = divmod(mirror.day_time, TICKS_PER_DAY)
    phase = phase_at(tick)
    change, change_tick = ("dawn", DAWN_TICK) if phase == "night" else ("dark", DARK_TICK)
    seconds = math.ceil((change_tick - tick) % TICKS_PER_DAY / TICKS_PER_SECOND)
    return Sky(day + 1, phase, mirror.weather, change, seconds if mirror.time_passes else None)
