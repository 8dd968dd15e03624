"""An agent's connection, and what the server has told it that RCON cannot tell."""

import math
from collections import deque
from dataclasses import dataclass, field

from golem.body.kicks import explained
from golem.body.mirror import Mirror
from golem.core.events import HandedOver
from golem.game.geometry import EYE_HEIGHT
from golem.protocol import inputs, updates
from golem.protocol.link import Link

MAX_LINES_KEPT = 1000
THROWN_FROM_HEIGHT = EYE_HEIGHT - 0.3
THROWN_WITHIN_BLOCKS = 0.6


@dataclass
class Tosses:
    """An item that appears at an agent's chin is taken to be its throw."""

    givers: dict[int, str] = field(default_factory=dict)
    handovers: list[tuple[str, HandedOver]] = field(default_factory=list)


class Visitor:
    """A link with a mirror of its own. The body gets it once the reset and the set-up are over."""

    def __init__(self, name: str, link: Link, tosses: Tosses) -> None:
        self.name, self.link, self.view = name, link, Mirror("exposed")
        self.said: deque[str] = deque(maxlen=MAX_LINES_KEPT)
        """What it sent, once the server has passed it on."""
        self.kick_reason: str | None = None
        self._tosses = tosses
        self._sent: deque[str] = deque(maxlen=MAX_LINES_KEPT)
        self._items: dict[int, str] = {}
        self._held_back: list[updates.Update] = []

    @property
    def player_name(self) -> str:
        """With an account, that account's."""
        return self.view.players.get(self.view.spawned.uuid, self.name)

    def send(self, message: inputs.Input) -> None:
        if isinstance(message, inputs.Chat):
            self._sent.append(message.message)
        elif isinstance(message, inputs.CloseWindow):  # which no server answers
            self.view.inventory.window = self.view.inventory.cursor = None
        self.link.send(message)

    def receive(self) -> list[updates.Update]:
        received, self._held_back = self._held_back + self._take(), []
        return received

    def close(self) -> None:
        self.link.close()

    def catch_up(self) -> None:
        """Call on every tick until the body has it. The body is not to hear of the reset."""
        self._held_back += [update for update in self._take() if not _tells_of_death(update)]
        if ending := self.view.disconnected:
            raise explained(f"{self.name} was put out in the set-up", self.name, ending.reason)

    def _take(self) -> list[updates.Update]:
        received = self.link.receive()
        for update in received:
            self._note(update)
            self._follow_items(update)
            self.view.apply(update)
        return received

    def _note(self, update: updates.Update) -> None:
        if isinstance(update, updates.Disconnected) and update.kicked:
            self.kick_reason = update.reason
        elif isinstance(update, updates.ChatHeard) and update.sender in (None, self.player_name):
            for line in [line for line in self._sent if update.text.endswith(line)]:
                self._sent.remove(line)
                self.said.append(line)

    def _follow_items(self, update: updates.Update) -> None:
        view, givers = self.view, self._tosses.givers
        match update:
            case updates.EntityAppeared(entity, "item", _, position) if not view.dead:
                x, y, z = view.moved.position
                if math.dist(position, (x, y + THROWN_FROM_HEIGHT, z)) <= THROWN_WITHIN_BLOCKS:
                    givers.setdefault(entity, self.name)
            case updates.EntityStackChanged(entity, stack):
                self._items[entity] = stack.item
            case updates.ItemCollected(entity, taker, count) if taker == view.spawned.entity:
                if givers.get(entity, self.name) != self.name and entity in self._items:
                    handover = HandedOver(self.name, self._items[entity], count)
                    self._tosses.handovers.append((givers[entity], handover))
            case updates.EntityGone(entity):
                self._items.pop(entity, None)


def _tells_of_death(update: updates.Update) -> bool:
    if isinstance(update, updates.VitalsChanged):
        return update.health <= 0
    return isinstance(update, updates.Died | updates.EntityHurt | updates.ChatHeard)
