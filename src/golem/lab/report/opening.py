"""What a log's first event says of the terms that its run had."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from golem.core.events import RunStarted
from golem.lab.report.record import Record
from golem.lab.report.wording import shortened

MAX_TASK_CHARACTERS = 200
VERSION_CHARACTERS = 8
TOLD_BY_THE_EVENT = ("sight", "faults")
"""Settings of which the event itself has the value that was in force."""


def record_of(log: Path, task: str, start: RunStarted) -> Record:
    recipe = start.recipe or {}
    settings = {
        name: value
        for name, value in _flat(recipe.get("settings", {}))
        if name.partition(".")[0] not in TOLD_BY_THE_EVENT
    }
    # A Windows path may have either kind of slash.
    save = PureWindowsPath(start.paths["save"]).name if "save" in start.paths else None
    return Record(
        log,
        shortened(task, MAX_TASK_CHARACTERS),
        None if start.world.startswith("server") else start.seed,
        start.mind,
        conditions=dict(_flat(start.conditions)),
        circumstances=settings
        | dict(_flat({"world": start.world, "save": save, "sight": start.sight})),
        hardships=dict(_flat({**start.faults, "limits": recipe.get("limits")})),
        task_version=_version_of(recipe["task"]) if "task" in recipe else "",
    )


def _flat(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Dotted names, with values as a label spells them."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, bool):
        yield name, "on" if value else "off"
    elif value is not None:
        yield name, value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _version_of(task: object) -> str:
    text = json.dumps(task, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:VERSION_CHARACTERS]
