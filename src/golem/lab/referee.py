"""Runs a task's commands and judges its predicates, on the server's own state."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from golem.ability.predicates import BlockAt, Changed, Predicate
from golem.core import events
from golem.core.log import Entry
from golem.core.outcome import Outcome
from golem.game.geometry import Cell, Vec, floor_of
from golem.game.terrain import States, Terrain
from golem.game.traits import BLOCK_ID, EMPTY, TRAITS
from golem.lab.task import BOT, Task
from golem.protocol.commands import parse_command
from golem.world.commands import CommandFailed, NothingChanged
from golem.world.player import Player
from golem.world.world import World

KINDS: States = np.where(TRAITS & EMPTY, 0, BLOCK_ID).astype(np.uint16)
"""Cave air is air."""


class Referee:
    """It is the `Facts` that predicates are judged on. They count from the end of the set-up."""

    def __init__(self, task: Task, world: World, name: str, scripts: Path) -> None:
        self.record: Callable[[events.Event], None] = lambda _: None
        self.last_outcome: Outcome | None = None
        self._task, self._world, self._name, self._scripts = task, world, name, scripts
        self._is_set_up = False
        self._started: int | None = None
        self._due = sorted(task.world.events, key=lambda happening: happening.at)
        self._deaths, self._damage = 0, 0.0
        self._before: dict[tuple[Cell, Cell], States] = {}
        self._verdicts: dict[tuple[Cell, Cell], tuple[int, bool]] = {}

    def before_tick(self) -> None:
        if not self._is_set_up and self._name in self._world.players:
            self._set_up()
        while self._started is not None and self._due and self._due[0].at <= self.elapsed_ticks:
            self._run(self._due.pop(0).run)

    def read(self, entry: Entry) -> None:
        if isinstance(entry.event, events.ToolFinished):
            self.last_outcome = entry.event.outcome

    def start(self) -> None:
        """The task's time runs from here: the character has joined and can see."""
        self._started = self._world.age

    def unmet(self) -> list[Predicate]:
        return [predicate for predicate in self._task.success if not predicate.holds(self)]

    def verdict(self) -> events.RunEnded | None:
        for failure in self._task.fail:
            if failure.holds(self):
                return events.RunEnded("failed", f"Ruled out by the task: {failure}.")
        for predicate in self._task.success:
            if not predicate.holds(self):
                break
        else:
            return events.RunEnded("success", "Every condition holds.")
        if self.kicked:
            return events.RunEnded("failed", f"Kicked: {self._player.kick_reason}")
        if self.elapsed_ticks >= self._task.time_limit:
            missing = "; ".join(map(str, self.unmet()[:5]))
            return events.RunEnded("timeout", f"Time ran out without {missing}.")
        return None

    def _set_up(self) -> None:
        self._is_set_up = True
        self._run(self._task.world.setup)
        self._deaths, self._damage = self._player.deaths, self._player.damage_taken
        for predicate in (*self._task.success, *self._task.fail):
            if isinstance(predicate, BlockAt):
                self._world.load_box(predicate.position, predicate.position)
            elif isinstance(predicate, Changed):
                self._world.load_box(*predicate.box)
                self._before[predicate.box] = self._kinds(*predicate.box)

    def _run(self, commands: Iterable[str]) -> None:
        for command in (text.replace(BOT, self._name) for text in commands):
            try:
                if box := parse_command(command).box(floor_of(self._world.spawn)):
                    self._world.load_box(*box)
                self.record(events.CommandRan(command, self._world.run_command(command)))
            except CommandFailed as failure:
                failed = not isinstance(failure, NothingChanged)
                self.record(events.CommandRan(command, str(failure), failed))

    def _kinds(self, low: Cell, high: Cell) -> States:
        return KINDS[self.terrain.patch(low, high).states]

    @property
    def _player(self) -> Player:
        return self._world.players[self._name]

    @property
    def terrain(self) -> Terrain:
        return self._world.terrain

    @property
    def position(self) -> Vec:
        return self._player.position

    @property
    def elapsed_ticks(self) -> int:
        return 0 if self._started is None else self._world.age - self._started

    @property
    def said(self) -> Iterable[str]:
        return self._player.said

    @property
    def deaths(self) -> int:
        return self._player.deaths - self._deaths if self._is_set_up else 0

    @property
    def died(self) -> bool:
        return self.deaths > 0

    @property
    def hurt(self) -> bool:
        return self._player.damage_taken > self._damage

    @property
    def kicked(self) -> bool:
        return self._player.kick_reason is not None

    def count(self, item: str) -> int:
        return self._player.count(item)

    def changed(self, low: Cell, high: Cell) -> bool:
        revision, box = self._world.terrain.revision, (low, high)
        if self._verdicts.get(box, (None,))[0] != revision:
            self._verdicts[box] = revision, not np.array_equal(self._kinds(*box), self._before[box])
        return self._verdicts[box][1]

    def has_script(self, name: str) -> bool:
        return (self._scripts / f"{name}.shem").is_file()
