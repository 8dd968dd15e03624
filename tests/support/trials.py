"""Short runs on flat ground, from a task's table."""

from pathlib import Path

from golem.core.log import read_log
from golem.core.settings import Settings
from golem.lab.conditions import Conditions
from golem.lab.limits import Limits
from golem.lab.run import Run
from golem.lab.task import Task

NEVER = {"type": "inventory", "item": "elytra"}


def has(item, count=1, **more):
    return {"type": "inventory", "item": item, "count": count, **more}


def step(tool, **args):
    return {"tool": tool, "args": args}


def given(item, to, at):
    """An event that hands a player an item."""
    return {"at": at, "run": [f"give {to} {item}"]}


def trial(
    folder, table, mind="scripted", *, conditions=(), limits=(), settings=(), world=(), **more
):
    basics = {"name": "t", "goal": "g", "time_limit": "5s"}
    task = Task.model_validate({**basics, **table, "world": {"terrain": "flat", **dict(world)}})
    return Run(
        task,
        mind,
        settings=Settings(data_dir=folder, **dict(settings)),
        conditions=Conditions(**dict(conditions)),
        limits=Limits(**dict(limits)),
        **more,
    )


def logged(result, kind):
    """Each such event, after the name of its character."""
    entries = read_log(Path(result.log))
    return [(entry.character, entry.event) for entry in entries if isinstance(entry.event, kind)]
