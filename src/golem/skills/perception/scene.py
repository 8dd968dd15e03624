"""What a character is aware of at one moment. Every list has what matters most first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from golem.game.geometry import Cell


@dataclass(frozen=True)
class Sighting:
    """A block or creature, or the nearest of `count` that are alike."""

    kind: str
    position: Cell
    distance: int
    direction: str
    count: int = 1
    name: str | None = None
    """A player's, or what a name tag says. Someone else wrote it."""
    note: str | None = None
    """A player's rank, or what a mob is doing."""


@dataclass(frozen=True)
class Absentee:
    """A player who is online, but not near."""

    name: str
    rank: str


@dataclass(frozen=True)
class Belonging:
    item: str
    count: int = 1
    uses_left: int | None = None
    """None unless it shows wear."""
    nearly_broken: bool = False


@dataclass(frozen=True)
class Prospect:
    """What lies in one direction: "rises", "falls", "water" and so on, and by how many blocks."""

    direction: str
    feature: str
    blocks: int = 0


@dataclass(frozen=True)
class Sky:
    day: int
    phase: str
    weather: str
    next_change: str
    """Either "dark" or "dawn"."""
    seconds_to_change: int | None
    """None where time stands still."""


@dataclass(frozen=True)
class Place:
    position: Cell
    facing: str
    setting: str
    """Such as "in the open", "indoors" or "under water"."""
    depth: int
    """Blocks below the surface, if underground."""
    light: int
    ground: str
    biome: str
    dimension: str


@dataclass(frozen=True)
class Condition:
    health: int
    food: int
    air_seconds: int | None
    """None with full lungs."""
    states: tuple[str, ...]
    """Such as "on fire"."""


@dataclass(frozen=True)
class Scene:
    place: Place
    condition: Condition
    sky: Sky | None
    """None in a dimension without days."""
    sight: str
    radius: int
    difficulty: str
    held: Belonging | None
    free_slots: int
    effects: tuple[str, ...]
    worn: tuple[Belonging, ...]
    """Armour, and what is in the off hand."""
    land: tuple[Prospect, ...]
    hazards: tuple[Sighting, ...]
    hostiles: tuple[Sighting, ...]
    lurking: tuple[Sighting, ...]
    """Hostile mobs with a wall between."""
    players: tuple[Sighting, ...]
    elsewhere: tuple[Absentee, ...]
    animals: tuple[Sighting, ...]
    drops: tuple[Sighting, ...]
    resources: tuple[Sighting, ...]
    stations: tuple[Sighting, ...]
    carried: tuple[Belonging, ...]
    untold: Mapping[str, int] = field(default_factory=dict)
    """For each list that was cut short, how many are left out."""
