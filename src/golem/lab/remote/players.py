"""What the server says of a player."""

import re
from collections.abc import Iterable, Mapping, Sequence

from golem.ability.predicates import Befell, Inventory, Near, Predicate, Sheltered
from golem.game.geometry import Vec
from golem.lab.remote.survey import batches
from golem.lab.remote.visitor import Visitor
from golem.protocol.commands.queries import DAMAGE_TAKEN
from golem.protocol.rcon import Console

DEATHS, DAMAGE = "golem.deaths", "golem.damage"
OBJECTIVES = {DEATHS: "deathCount", DAMAGE: DAMAGE_TAKEN}
POSITION = r".*entity data: \[([-\d.E]+)d, ([-\d.E]+)d, ([-\d.E]+)d\]"
"""Only short values are asked for, since a long one may be abbreviated."""

_RARE_SLOTS = ("armor.*", "weapon.offhand")


def position_in(answer: re.Match[str]) -> Vec:
    return float(answer[1]), float(answer[2]), float(answer[3])


class PolledPlayer:
    """It asks only what the predicates need. While the player is away, the last answers stand."""

    def __init__(self, console: Console, visitor: Visitor, watched: Sequence[Predicate]) -> None:
        self.position = visitor.view.moved.position
        self.carried: Mapping[str, int] = {}
        self.deaths = 0
        self.hurt = False
        self._console, self._visitor, self._name = console, visitor, visitor.player_name
        self._items = list(dict.fromkeys(p.item for p in watched if isinstance(p, Inventory)))
        self._is_placed = any(isinstance(p, Near | Sheltered) for p in watched)
        self._minds_harm = any(isinstance(p, Befell) and p.type == "hurt" for p in watched)

    @property
    def said(self) -> Iterable[str]:
        return self._visitor.said

    @property
    def kick_reason(self) -> str | None:
        return self._visitor.kick_reason

    async def look(self) -> None:
        if self._is_placed:
            command = f"data get entity {self._name} Pos"
            answer = await self._console.expect(command, f"{POSITION}|No entity was found")
            self.position = position_in(answer) if answer[1] else self.position
        await self._count_items()
        self.deaths = await self._score(DEATHS)
        if self._minds_harm and not self.hurt:
            self.hurt = bool(self.deaths or await self._score(DAMAGE))  # `kill` adds no damage

    async def _count_items(self) -> None:
        """`clear` could count too, but it fills the server's log and its operators' chat.

        Items that no predicate names serve the milestones, and are as the client was told.
        """
        counts = dict(self._visitor.view.inventory.counts())
        elsewhere = [
            f"unless {self._has(slots, item)}" for item in self._items for slots in _RARE_SLOTS
        ]
        answers = [await self._console.run(f"execute {' '.join(b)}") for b in batches(elsewhere)]
        is_plain = all(answer.startswith("Test passed") for answer in answers)
        for item in self._items:
            counts[item] = 0
            for slots in ("container.*", *(() if is_plain else _RARE_SLOTS)):
                if (count := await self._console.count(f"if {self._has(slots, item)}")) is None:
                    return
                counts[item] += count
        carried = {item: count for item, count in counts.items() if count}
        if carried != self.carried:
            self.carried = carried

    def _has(self, slots: str, item: str) -> str:
        return f"items entity {self._name} {slots} {item}"

    async def _score(self, objective: str) -> int:
        command = f"scoreboard players get {self._name} {objective}"
        return int((await self._console.expect(command, r"Can't get value|.* has (\d+) "))[1] or 0)
