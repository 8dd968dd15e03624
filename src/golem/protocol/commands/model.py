"""What a parsed command says."""

from dataclasses import dataclass, field

from golem.game.geometry import Box, Cell, Vec, box_between, cell_of
from golem.game.stack import Stack
from golem.game.trades import Listing

ENDLESS = -1
"""The length of an effect that never ends."""


@dataclass(frozen=True)
class Position:
    """Coordinates. One written with a tilde counts from the origin: a console's is the spawn."""

    values: Vec = (0.0, 0.0, 0.0)
    relative: tuple[bool, bool, bool] = (True, True, True)

    def point(self, origin: Vec) -> Vec:
        x, y, z = (self.values[axis] + origin[axis] * self.relative[axis] for axis in range(3))
        return x, y, z

    def cell(self, origin: Vec) -> Cell:
        return cell_of(self.point(origin))


@dataclass(frozen=True)
class Condition:
    """One `type=`, `name=` or `tag=` of a selector."""

    key: str
    value: str
    negated: bool = False


@dataclass(frozen=True)
class Selector:
    """Which entities are meant. `base` is "a", "e", "n", "p", "r", "s", or "name" for a player."""

    text: str
    base: str
    conditions: tuple[Condition, ...] = ()
    centre: Position = field(default_factory=Position)
    distance: tuple[float, float] = (0.0, float("inf"))
    sort: str = "arbitrary"
    limit: int | None = None
    extent: Vec | None = None
    """`dx`, `dy` and `dz`: a box from the centre, which the entity's own must touch."""

    @property
    def players_only(self) -> bool:
        return self.base not in ("e", "n") or Condition("type", "player") in self.conditions


@dataclass(frozen=True)
class BlockSpec:
    """`stated` are the properties that were written out; `contents` are a container's, by slot."""

    state: int
    stated: tuple[tuple[str, str], ...] = ()
    contents: tuple[tuple[int, Stack], ...] | None = None


@dataclass(frozen=True)
class VillagerData:
    profession: str = "none"
    level: int = 1
    experience: int = 0
    offers: tuple[tuple[Listing, int], ...] | None = None
    """Each with its uses. None: drawn for the profession and level."""


@dataclass(frozen=True)
class EntityData:
    """The parts of an entity's NBT that Golem understands."""

    stack: Stack | None = None
    pickup_delay: int = 0
    health: float | None = None
    name: str | None = None
    tags: tuple[str, ...] = ()
    velocity: Vec = (0.0, 0.0, 0.0)
    rotation: tuple[float, float] = (0.0, 0.0)
    floats: bool = False
    invulnerable: bool = False
    no_ai: bool = False
    persistent: bool = False
    baby: bool = False
    age_ticks: int = 0
    sheared: bool = False
    colour: str = "white"
    weapon: str | None = None
    saddled: bool = False
    villager: VillagerData = VillagerData()


class Command:
    def box(self, origin: Vec) -> Box | None:
        """The cells that must be loaded for the command to work, if any."""
        return None


@dataclass(frozen=True)
class Fill(Command):
    """`only` holds the states that may be replaced; None allows all."""

    first: Position
    second: Position
    block: BlockSpec
    mode: str = "replace"
    only: frozenset[int] | None = None

    def box(self, origin: Vec) -> Box:
        return box_between(self.first.cell(origin), self.second.cell(origin))


@dataclass(frozen=True)
class SetBlock(Command):
    position: Position
    block: BlockSpec
    mode: str = "replace"

    def box(self, origin: Vec) -> Box:
        return self.position.cell(origin), self.position.cell(origin)


@dataclass(frozen=True)
class Summon(Command):
    kind: str
    position: Position
    data: EntityData

    def box(self, origin: Vec) -> Box:
        return self.position.cell(origin), self.position.cell(origin)


@dataclass(frozen=True)
class Give(Command):
    targets: Selector
    stack: Stack


@dataclass(frozen=True)
class Clear(Command):
    """`items` None: any item. `limit` None: all of them; 0: only count them."""

    targets: Selector
    items: frozenset[str] | None = None
    limit: int | None = None


@dataclass(frozen=True)
class Teleport(Command):
    targets: Selector
    destination: Position | Selector
    rotation: tuple[float, float] | None = None
    facing: Position | Selector | None = None
    facing_eyes: bool = False


@dataclass(frozen=True)
class Kill(Command):
    targets: Selector


@dataclass(frozen=True)
class Damage(Command):
    target: Selector
    amount: float
    cause: str = "generic"
    attacker: Selector | None = None


@dataclass(frozen=True)
class GiveEffect(Command):
    """`level` counts from 1."""

    targets: Selector
    effect: str
    ticks: int
    level: int = 1


@dataclass(frozen=True)
class ClearEffect(Command):
    targets: Selector
    effect: str | None = None


@dataclass(frozen=True)
class SetTime(Command):
    ticks: int
    relative: bool = False


@dataclass(frozen=True)
class QueryTime(Command):
    query: str


@dataclass(frozen=True)
class SetWeather(Command):
    weather: str
    ticks: int | None = None


@dataclass(frozen=True)
class GameRule(Command):
    """`rule` is the current name, however it was written. Without a `value` it is a query."""

    rule: str
    value: int | None = None


@dataclass(frozen=True)
class Difficulty(Command):
    difficulty: str | None = None


@dataclass(frozen=True)
class Say(Command):
    message: str


@dataclass(frozen=True)
class ForceLoad(Command):
    """`action` is "add", "remove" or "query". Without `corners` it is about every forced chunk."""

    action: str
    corners: tuple[Position, Position] | None = None


@dataclass(frozen=True)
class SpawnPoint(Command):
    targets: Selector
    position: Position
    rotation: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True)
class Kick(Command):
    targets: Selector
    reason: str


@dataclass(frozen=True)
class GameMode(Command):
    """The embedded world knows survival alone."""

    targets: Selector


@dataclass(frozen=True)
class ListPlayers(Command):
    pass


@dataclass(frozen=True)
class GetData(Command):
    target: Selector
    path: str | None = None


@dataclass(frozen=True)
class AddObjective(Command):
    name: str
    criterion: str


@dataclass(frozen=True)
class RemoveObjective(Command):
    name: str


@dataclass(frozen=True)
class ListObjectives(Command):
    pass


@dataclass(frozen=True)
class GetScore(Command):
    player: str
    objective: str
