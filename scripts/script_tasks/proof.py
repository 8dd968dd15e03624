"""What proves a script. Scenes are written heading east, on flat ground walked on at y=64."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from golem.game.geometry import Cell
from scripts.pitfalls.scene import Table, block

EAST = {"direction": "east"}
PLAYER, FRIEND = "Ada", "Bo"
Events = Mapping[int, Sequence[str]]


@dataclass(frozen=True)
class Proof:
    """`events` maps a tick to commands. `returns` is the value that its outcome shows."""

    script: str
    setup: Sequence[str]
    success: Sequence[Table]
    args: Table = field(default_factory=dict)
    returns: str = ""
    fail: Sequence[Table] = ()
    events: Events = field(default_factory=dict)
    seconds: int = 60
    delay: int = 0
    """Seconds for an effect of the set-up to take hold, before the script is run."""
    is_rough: bool = False
    """With monsters or hunger, and no reflex to do the script's work. It may be hurt."""
    friend: Table | None = None
    """Another player: what an entry of `[[agents]]` holds."""


def stored(position: Cell, item: str, count: int) -> Table:
    return {"type": "stored", "position": position, "item": item, "count": count}


def said(words: str) -> Table:
    return {"type": "said", "includes": words}


def blocks(name: str, *cells: Cell, **state: Any) -> list[Table]:
    return [block(cell, name, **state) for cell in cells]


def put(name: str, *cells: Cell) -> list[str]:
    return [f"setblock {x} {y} {z} {name}" for x, y, z in cells]


def chest(cell: Cell, **contents: int) -> str:
    slots = enumerate(contents.items())
    items = ",".join(f"{{Slot:{slot}b,id:{item},count:{count}}}" for slot, (item, count) in slots)
    return put(f"chest{{Items:[{items}]}}", cell)[0]


def monster(kind: str, x: int, z: int, data: str = "") -> str:
    return f"summon {kind} {x} 64 {z} {{PersistenceRequired:1b,IsBaby:0b{data and ','}{data}}}"


SIGNAL = (0, 60, 0)
SIGNALLED = block(SIGNAL, "gold_block")


def signal(condition: str, first: int = 40, last: int = 840, every: int = 100) -> Events:
    """For what no predicate sees, such as mobs: sets a buried block on the ticks when it holds."""
    command = "execute {} run setblock {} {} {} gold_block".format(condition, *SIGNAL)
    return {tick: [command] for tick in range(first, last + 1, every)}
