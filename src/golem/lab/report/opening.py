"""What a log's first event says of the terms that its run had."""

import hashlib
import json
from pathlib import Path

from golem.core.events import RunStarted
from golem.lab.report.record import Record
from golem.lab.report.wording import shortened

MAX_TASK_CHARACTERS = 200
VERSION_CHARACTERS = 8


def record_of(log: Path, task: str, start: RunStarted) -> Record:
    recipe = start.recipe or {}
    circumstances = {"world": start.world, "sight": start.sight, **start.faults}
    return Record(
        log,
        shortened(task, MAX_TASK_CHARACTERS),
        start.seed,
        start.mind,
        conditions={name: _spelled(value) for name, value in start.conditions.items()},
        circumstances={name: _spelled(value) for name, value in circumstances.items()},
        task_version=_version_of(recipe["task"]) if "task" in recipe else "",
    )


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _version_of(value: object) -> str:
    text = json.dumps(value, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:VERSION_CHARACTERS]
