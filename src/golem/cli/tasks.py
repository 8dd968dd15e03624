"""`golem tasks`."""

import json as jsonlib
import shutil
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from golem.cli import common

MIN_GOAL_COLUMNS = 30


def tasks(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[NAME]...", help="Tasks, files or folders.  [default: suite]"),
    ] = None,
    json: common.Json = False,
    config: common.Config = None,
) -> None:
    """List the tasks that ship with Golem, which `golem eval` takes by name."""
    from golem.lab.experiment import is_experiment
    from golem.lab.suite import SUITE
    from golem.lab.task import task_files

    common.load_plugins(config)
    rows = [_row(file) for file in task_files(paths or [Path(SUITE)]) if not is_experiment(file)]
    if json:
        print(jsonlib.dumps(rows, indent=2))
        return
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        minutes, seconds = divmod(round(row["time_limit_seconds"]), 60)
        start = f"{row['name']:{width}}  {minutes:3}:{seconds:02}  "
        columns = max(shutil.get_terminal_size().columns - len(start), MIN_GOAL_COLUMNS)
        goal = f"\n{' ' * len(start)}".join(textwrap.wrap(row["goal"], columns))
        print(common.printable(start + goal))


def _row(file: Path) -> dict[str, Any]:
    from golem.core.clock import TICKS_PER_SECOND
    from golem.lab.suite import purpose_of
    from golem.lab.task import load_task

    task = load_task(file)
    goals = [task.goal, *(f"{agent.name}: {agent.goal}" for agent in task.agents if agent.goal)]
    return {
        "name": task.name,
        "goal": " ".join(filter(None, goals)),
        "about": purpose_of(file),
        "time_limit_seconds": (task.limits.time or task.time_limit) / TICKS_PER_SECOND,
        "terrain": task.world.terrain,
        "toolset": task.toolset,
        "agents": len(task.agents) or 1,
        "has_plan": bool(task.plan) or any(agent.plan for agent in task.agents),
        "path": str(file),
    }
