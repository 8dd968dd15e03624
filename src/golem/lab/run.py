"""One run: one task, one mind, one seed."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from golem.ability.goal import Goal
from golem.core import events
from golem.core.clock import TICKS_PER_SECOND
from golem.core.errors import BadInput, GolemError
from golem.core.faults import Faults
from golem.core.log import EventLog, new_log_path
from golem.core.settings import Settings
from golem.fleet.character import Character
from golem.fleet.minds import build_mind
from golem.fleet.venues import Venue, embedded
from golem.lab.conditions import Conditions
from golem.lab.limits import Limits
from golem.lab.referee import Referee
from golem.lab.result import Result
from golem.lab.task import Task
from golem.mind.base import Mind
from golem.tools.toolbox import Toolbox
from golem.world.generation import FlatTerrain, NaturalTerrain, VoidTerrain
from golem.world.saves import SaveTerrain
from golem.world.source import TerrainSource
from golem.world.world import World

WIND_DOWN_TICKS = 15 * TICKS_PER_SECOND
"""After success, the call under way may finish, so that it has an outcome. It is not scored."""


@dataclass(frozen=True)
class Run:
    task: Task
    mind: str = "instinct"
    seed: int = 1
    save: Path | None = None
    wire_version: str | None = None
    settings: Settings = field(default_factory=Settings)
    conditions: Conditions = field(default_factory=Conditions)
    limits: Limits = field(default_factory=Limits)
    allowance_usd: float | None = None
    """Its share of a sweep's ceiling. A run that this cuts short is an `error`, not a failure."""

    @property
    def faults(self) -> Faults:
        return self.settings.faults.over(self.task.world.faults)

    @property
    def spawning(self) -> bool:
        world = self.task.world
        natural = self.save is not None or world.terrain == "natural"
        return natural if world.spawning is None else world.spawning

    def terrain(self) -> TerrainSource:
        if self.save:
            return SaveTerrain(self.save, self.seed)
        if self.task.world.terrain == "natural":
            return NaturalTerrain(self.seed)
        return FlatTerrain() if self.task.world.terrain == "flat" else VoidTerrain()


async def carry_out(run: Run, on_tick: Callable[[], None] | None = None) -> Result:
    """Bad input raises. Any other trouble is the result's status, `error`."""
    started, settings = time.monotonic(), run.settings
    mind = build_mind(run.mind, settings, run.task.plan)
    world = World(
        run.terrain(),
        seed=run.seed,
        difficulty=run.task.world.difficulty,
        spawning=run.spawning,
        view_distance=settings.view_distance,
        spawn_protection=settings.spawn_protection,
        faults=run.faults,
    )
    path = new_log_path(settings.data_dir, f"{run.task.name}-{run.mind}-{run.seed}")
    referee = Referee(run.task, world, settings.name, scripts=path.with_suffix("") / "shem")
    result = Result(run.task.name, run.seed, run.mind)
    try:
        async with embedded(
            world, wire_version=run.wire_version, before_tick=referee.before_tick
        ) as venue:
            if on_tick:
                venue.clock.on_tick(on_tick)
            with EventLog(path, venue.clock) as log:
                await _Attempt(run, venue, referee, log, result).record(mind)
    except BadInput:
        raise
    except GolemError as error:
        result.status, result.reason = "error", str(error)
    result.wall_seconds = round(time.monotonic() - started, 2)
    return result


@dataclass
class _Attempt:
    run: Run
    venue: Venue
    referee: Referee
    log: EventLog
    result: Result

    async def record(self, mind: Mind) -> None:
        run, log, result = self.run, self.log, self.result
        self.referee.record = log.write
        log.subscribe(result.read)
        log.subscribe(self.referee.read)
        paths = {"save": str(run.save)} if run.save else {}
        log.write(
            events.RunStarted(
                self.venue.name,
                run.seed,
                run.mind,
                run.settings.sight,
                run.task.name,
                paths,
                run.faults.active(),
            )
        )
        ending = events.RunEnded("error", "Interrupted.")
        try:
            ending = await self.venue.clock.drive(self._play(mind))
        except Exception as error:
            ending = events.RunEnded("error", str(error))
            raise
        finally:
            log.write(ending)
            result.digest, result.log = log.digest, str(log.path)

    async def _play(self, mind: Mind) -> events.RunEnded:
        task, settings, clock = self.run.task, self.run.settings, self.venue.clock
        character = await Character.join(settings.name, self.venue, self.log, settings)
        actor = character.actor
        goal = Goal(task.goal, self.referee.unmet, fixed=True)
        if not task.reflexes:
            actor.reflexes = actor.reflexes.all_off()
        tools = Toolbox(actor, task.toolset, goal_ticks=task.time_limit + TICKS_PER_SECOND)
        actor.take_on(goal)
        self.referee.start()
        thinking = asyncio.create_task(mind.play(tools))
        try:
            while not (ending := self._ending(goal, character, thinking)):
                await clock.sleep()
            self.result.game_seconds = self.referee.elapsed_ticks / TICKS_PER_SECOND
            self.result.deaths = self.referee.deaths
            tools.close()
            if ending.status == "success":
                await clock.until(lambda: not tools.busy, WIND_DOWN_TICKS)
            return ending
        finally:
            thinking.cancel()
            await asyncio.gather(thinking, tools.arbiter.dismiss(), return_exceptions=True)

    def _ending(
        self, goal: Goal, character: Character, thinking: asyncio.Task[None]
    ) -> events.RunEnded | None:
        if verdict := self.referee.verdict():
            return verdict
        if thinking.done():
            thinking.result()
        character.stay_connected()
        if goal.ended == "gave_up":
            return events.RunEnded("failed", "The mind gave up.")
        if goal.ended == "finished":  # so it held at that moment, between two of our looks
            return events.RunEnded("success", "Every condition holds.")
        return None
