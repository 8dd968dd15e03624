"""What a parsed `execute` says."""

from dataclasses import dataclass

from golem.game.geometry import Box, Vec
from golem.protocol.commands.model import Command, Position, Selector


@dataclass(frozen=True)
class IsBlock:
    position: Position
    states: frozenset[int]


@dataclass(frozen=True)
class AreAlike:
    """The box from `first` to `second`, and the one whose lowest corner is `other`."""

    first: Position
    second: Position
    other: Position
    ignores_air: bool = False


@dataclass(frozen=True)
class Exists:
    targets: Selector


@dataclass(frozen=True)
class HasItems:
    """`items` None: any item."""

    holders: Selector
    slots: str
    items: frozenset[str] | None


@dataclass(frozen=True)
class StoresItems:
    """`items` None: any item."""

    position: Position
    items: frozenset[str] | None


@dataclass(frozen=True)
class IsLoaded:
    position: Position


Test = IsBlock | AreAlike | Exists | HasItems | StoresItems | IsLoaded


@dataclass(frozen=True)
class Check:
    test: Test
    wanted: bool = True


@dataclass(frozen=True)
class Over:
    """Moves the origin to the top of its column."""

    heightmap: str


Step = Check | Over | Position


@dataclass(frozen=True)
class Execute(Command):
    """Without a command to run, the last step is a check, and its verdict is the answer."""

    steps: tuple[Step, ...]
    then: Command | None = None

    def origin_from(self, origin: Vec) -> Vec:
        """Where `then` runs, as far as that can be told without the terrain."""
        for step in self.steps:
            if isinstance(step, Position):
                origin = step.point(origin)
        return origin

    def box(self, origin: Vec) -> Box | None:
        return self.then.box(self.origin_from(origin)) if self.then else None
