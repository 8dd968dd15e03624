"""Places where work and a reflex keep undoing each other."""

import itertools
import math
from collections import deque

from golem.core.clock import TICKS_PER_MINUTE, Clock
from golem.game.geometry import Cell, shifted

INTERRUPTIONS_TO_GIVE_UP = 3
SAME_PLACE_BLOCKS = 3
COUNTING_TICKS = TICKS_PER_MINUTE
SHUNNING_TICKS = 3 * TICKS_PER_MINUTE
MAX_REMEMBERED = 32
BERTH = tuple(itertools.product((-1, 0, 1), repeat=3))


class Stalemates:
    """They outlast a journey, since the way to the next target often leads through them too."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._interruptions: deque[tuple[int, Cell]] = deque(maxlen=MAX_REMEMBERED)
        self._places: deque[tuple[int, Cell]] = deque(maxlen=MAX_REMEMBERED)

    def note_headway(self) -> None:
        self._interruptions.clear()

    def note_interruption(self, place: Cell) -> None:
        now = self._clock.tick
        self._interruptions.append((now, place))
        repeats = sum(
            now - tick <= COUNTING_TICKS and math.dist(place, other) <= SAME_PLACE_BLOCKS
            for tick, other in self._interruptions
        )
        if repeats >= INTERRUPTIONS_TO_GIVE_UP:
            self._places.append((now, place))

    def interruptions_since(self, start_tick: int) -> list[Cell]:
        """Where they were, as far back as the last headway."""
        return [place for tick, place in self._interruptions if tick > start_tick]

    def places(self) -> list[Cell]:
        while self._places and self._clock.tick - self._places[0][0] > SHUNNING_TICKS:
            self._places.popleft()
        return [place for _, place in self._places]

    def near(self, cell: Cell, radius: float) -> Cell | None:
        return next((place for place in self.places() if math.dist(place, cell) <= radius), None)

    def shunned(self, feet: Cell) -> list[Cell]:
        """The cells that no path should enter. One who stands amid them has to get out."""
        own = feet, shifted(feet, dy=1)
        cells = (
            shifted(place, *offset)
            for place in self.places()
            if math.dist(place, feet) > 1 or place[::2] != feet[::2]
            for offset in BERTH
        )
        return [cell for cell in cells if cell not in own]
