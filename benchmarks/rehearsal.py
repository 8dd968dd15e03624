"""How well and how fast rehearsals predict.

    python -m benchmarks.rehearsal speed [--wire]
    python -m benchmarks.rehearsal accuracy [TASK...]

`accuracy` plays tasks over the wire, in real time. It rehearses each script of a task's plan just
before it runs it, and compares the outcome and the change of inventory.
"""

import argparse
import asyncio
import contextlib
import itertools
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from golem.core.clock import TICKS_PER_SECOND
from golem.core.log import EventLog
from golem.core.outcome import Failure
from golem.fleet.character import Character
from golem.fleet.rehearsal import expect_rehearsals
from golem.fleet.warm_up import warm_up
from golem.lab.embedded import EmbeddedArena
from golem.lab.run import Run
from golem.lab.task import Task, load_task, task_files
from golem.mind.memory import Memory
from golem.mind.scripted import Call
from golem.protocol.versions import NEWEST
from golem.tools.rehearsing import forecast_of
from golem.tools.toolbox import Toolbox
from golem.world.world import World

SCRIPT_TASKS = Path(__file__).parent.parent / "tasks" / "scripts"
SETTLING_TICKS = TICKS_PER_SECOND
THINKING_TICKS = 5 * TICKS_PER_SECOND
A_MINUTE = 'timeout 60s { obtain("stone_pickaxe"); while (true) { mine_all("stone", 8) } } else {}'


@contextlib.asynccontextmanager
async def _playing(run: Run) -> AsyncIterator[tuple[Toolbox, EmbeddedArena]]:
    """The task's scene with its clock running, and no referee to end a script early."""
    [part] = run.cast
    world = World(
        run.terrain(),
        seed=run.seed,
        difficulty=run.task.world.difficulty,
        spawning=run.spawning,
        view_distance=run.settings.view_distance,
    )
    async with EmbeddedArena(world, run.names, run.setup, ()).opened(run.wire_version) as arena:
        clock = arena.venue.clock
        ticking = asyncio.create_task(clock.run())
        with tempfile.TemporaryDirectory() as folder, EventLog(Path(folder, "log"), clock) as log:
            actor = (await Character.join(part.name, arena.venue, log, part.settings)).actor
            Memory.transient(part.name).attach(actor, "benchmark")
            tools = Toolbox(actor, part.toolset)
            await clock.sleep(SETTLING_TICKS)
            try:
                yield tools, arena
            finally:
                await tools.arbiter.dismiss()
                ticking.cancel()


async def _speed(wire: bool, early: bool) -> None:
    never, land = {"type": "inventory", "item": "bedrock"}, {"difficulty": "normal"}
    task = Task.model_validate({"name": "speed", "goal": "-", "success": never, "world": land})
    async with _playing(Run(task, "instinct", wire_version=NEWEST if wire else None)) as (tools, _):
        clock, ticked = tools.actor.body.clock, list[float]()
        if early:
            expect_rehearsals(clock)
        await clock.sleep(THINKING_TICKS)
        clock.on_tick(lambda: ticked.append(time.perf_counter()))
        for turn in ("first", "second", "third"):
            await clock.sleep()
            began, ticked[:] = time.perf_counter(), ticked[-1:]
            forecast = await forecast_of(tools.desk, A_MINUTE)
            took = time.perf_counter() - began
            await clock.sleep()
            gap = max(later - sooner for sooner, later in itertools.pairwise(ticked))
            print(
                f"{turn}: {forecast.ticks / TICKS_PER_SECOND:.0f} s of play in {took:.2f} s"
                + f", longest live tick {gap * 1000:.0f} ms" * wire
            )


async def _compare(tools: Toolbox, arena: EmbeddedArena, call: Call) -> tuple[bool, str]:
    body, arguments = tools.actor.body, {k: v for k, v in call.args.items() if k != "background"}
    try:
        forecast = await forecast_of(tools.desk, **arguments)
    except Failure as failure:
        return False, f"no rehearsal: {failure}"
    player, began = arena.player(body.name), body.clock.tick
    before = Counter(player.carried)
    outcome = await tools.call(call.tool, arguments)
    items = Counter(player.carried)
    items.subtract(before)
    foreseen = forecast.outcome.status, forecast.outcome.code, forecast.items
    real = outcome.status, outcome.code, {item: n for item, n in sorted(items.items()) if n}
    seconds = (ticks / TICKS_PER_SECOND for ticks in (forecast.ticks, body.clock.tick - began))
    times = "{:.0f} s foreseen, {:.0f} s real".format(*seconds)
    miss = f", but {real}. Caveats: {' '.join(forecast.caveats) or 'none.'}"
    return foreseen == real, f"{times}: {foreseen}" + miss * (foreseen != real)


async def _accuracy_of(path: Path, wire: bool) -> bool:
    task, verdicts = load_task(path), []
    run = Run(task, "scripted", wire_version=NEWEST if wire else None)
    async with _playing(run) as (tools, arena):
        for call in task.plan:
            if call.tool in ("shem_run", "shem_eval"):
                verdicts.append(await _compare(tools, arena, call))
            elif call.tool != "finish":
                await tools.call(call.tool, call.args)
    is_right = all(right for right, _ in verdicts)
    details = "; ".join(words for _, words in verdicts)
    print(f"{'right' if is_right else 'WRONG'} {task.name}: {details}", flush=True)
    return is_right


def _is_comparable(path: Path) -> bool:
    """What a task's timed commands or other agents will do, no character can know."""
    task = load_task(path)
    has_script = any(call.tool in ("shem_run", "shem_eval") for call in task.plan)
    return has_script and not task.world.events and not task.agents


async def _accuracy(paths: Sequence[Path], wire: bool, jobs: int) -> None:
    if not wire or jobs == 1:
        verdicts = [await _accuracy_of(path, wire) for path in paths]
    else:
        turns = asyncio.Semaphore(jobs)

        async def in_turn(path: Path) -> bool:
            async with turns:
                command = "-m", "benchmarks.rehearsal", "accuracy", "--jobs=1", str(path)
                child = await asyncio.create_subprocess_exec(sys.executable, *command)
                return await child.wait() == 0

        verdicts = await asyncio.gather(*map(in_turn, paths))
    if len(paths) > 1:
        print(f"{sum(verdicts)} of {len(verdicts)} predicted exactly.")
    sys.exit(not all(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    speed, accuracy = modes.add_parser("speed"), modes.add_parser("accuracy")
    speed.add_argument("--wire", action="store_true")
    speed.add_argument("--cold", action="store_true", help="Start no worker beforehand.")
    accuracy.add_argument("tasks", nargs="*", type=Path, default=[SCRIPT_TASKS])
    accuracy.add_argument("--jobs", type=int, default=4)
    accuracy.add_argument("--in-process", action="store_true", help="At full speed, with no wire.")
    options = parser.parse_args()
    warm_up()
    if options.mode == "speed":
        asyncio.run(_speed(options.wire, not options.cold))
    else:
        paths = list(filter(_is_comparable, task_files(options.tasks)))
        asyncio.run(_accuracy(paths, not options.in_process, options.jobs))


if __name__ == "__main__":
    main()
