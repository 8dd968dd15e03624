"""Listening in on a link: what the server shows, and which blocks the character touches."""

from collections import deque
from typing import TypeVar

from golem.game.geometry import Cell, beside
from golem.game.terrain import Terrain
from golem.protocol import inputs, updates
from golem.protocol.link import Link

MAX_HEARD = 20_000
MAX_TOUCHED = 4096

Heard = TypeVar("Heard")
_BULK = (updates.ColumnLoaded, updates.EntityMoved, updates.Moved)


class Tap:
    def __init__(self, link: Link) -> None:
        self.terrain = Terrain()
        self.touched: dict[Cell, int] = {}
        """The states as they were before the character first dug or clicked there."""
        self.deaths = 0
        self._link = link
        self._heard: deque[updates.Update] = deque(maxlen=MAX_HEARD)

    def send(self, message: inputs.Input) -> None:
        match message:
            case inputs.Dig("start", cell):
                self._touch(cell)
            case inputs.UseOnBlock(cell, face):
                self._touch(cell)
                self._touch(beside(cell, face))
        self._link.send(message)

    def receive(self) -> list[updates.Update]:
        arrived = self._link.receive()
        self._heard += (update for update in arrived if not isinstance(update, _BULK))
        self.deaths += any(isinstance(update, updates.Died) for update in arrived)
        return arrived

    def close(self) -> None:
        self._link.close()

    def forget(self) -> None:
        self._heard.clear()

    def heard(self, kind: type[Heard]) -> list[Heard]:
        """Since it last forgot."""
        return [update for update in self._heard if isinstance(update, kind)]

    def _touch(self, cell: Cell) -> None:
        if len(self.touched) < MAX_TOUCHED:
            self.touched.setdefault(cell, self.terrain.get(cell))
