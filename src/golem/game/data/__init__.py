"""The layout of `facts.json`, which `scripts.game_facts` writes and the registries read."""

from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from golem.game.geometry import Bounds

FACTS_FILE = Path(__file__).with_name("facts.json")

Station = Literal["furnace", "blast_furnace", "smoker", "campfire"]


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """One line of the file."""


class BlockRecord(Record, frozen=True):
    """A per-state field holds one number where every state agrees."""

    name: str
    hardness: float
    resistance: float
    default_state: int
    properties: dict[str, tuple[str, ...]] = {}
    item: str | None = None
    tool: str | None = None
    harvest_tools: tuple[str, ...] = ()
    see_through: bool = False
    shape: int | list[int] = 1
    light_emitted: int | list[int] = 0
    light_filtered: int | list[int] = 15


class Food(Record, frozen=True):
    points: int
    saturation: float


class Tool(Record, frozen=True):
    """`speed` multiplies digging speed on the blocks that this kind of tool is meant for."""

    kind: str
    material: str
    speed: float


class ItemRecord(Record, frozen=True):
    name: str
    stack_size: int = 64
    durability: int = 0
    block: str | None = None
    wall_block: str | None = None
    food: Food | None = None
    fuel_ticks: int = 0
    tool: Tool | None = None
    remainder: str | None = None


class EntityRecord(Record, frozen=True):
    name: str
    width: float
    height: float
    living: bool = False
    hostile: bool = False


class RecipeRecord(Record, frozen=True):
    """An ingredient is a `#tag`, or items with spaces between them. An empty one is a gap."""

    name: str
    result: str
    cells: tuple[str, ...]
    count: int = 1
    width: int = 0
    """0 for a shapeless recipe."""


class CookingRecord(Record, frozen=True):
    name: str
    result: str
    ingredient: str
    station: Station
    ticks: int


class Outcome(Record, frozen=True, array_like=True):
    item: str
    count: int
    chance: float


Roll = tuple[Outcome, ...]
"""At most one of these happens."""


class LootRule(Record, frozen=True):
    """Holds for one kind of tool or for any, and for some states or for all."""

    rolls: tuple[Roll, ...]
    tool: str | None = None
    states: tuple[int, ...] | None = None


class Facts(msgspec.Struct, frozen=True):
    """Registries are in the order of their network ids. A shape lists indices of `boxes`."""

    minecraft: str
    sources: dict[str, str]
    blocks: list[BlockRecord]
    block_tags: dict[str, tuple[str, ...]]
    boxes: list[Bounds]
    """From a block's lowest corner."""
    shapes: list[list[int]]
    items: list[ItemRecord]
    item_tags: dict[str, tuple[str, ...]]
    recipes: list[RecipeRecord]
    cookings: list[CookingRecord]
    loot: dict[str, list[LootRule]]
    """A block's first rule that holds decides. A block that is not listed drops its own item."""
    entities: list[EntityRecord]
    effects: tuple[str, ...]
    biomes: tuple[str, ...]


@cache
def facts() -> Facts:
    return msgspec.json.decode(FACTS_FILE.read_bytes(), type=Facts)
