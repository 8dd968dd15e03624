"""Logs written event by event, for the readers of logs."""

import itertools

import msgspec

from golem.core import events
from golem.core.log import Entry
from golem.core.outcome import Outcome

MODEL = "openai:big"
DONE = Outcome("done", None, "Done.")
FAILED = Outcome("failed", "unreachable", "No way there.")
NOT_YET = Outcome("unmet", "goal_unmet", "Not yet.")
START_TICK = 4


def at(seconds, *happenings, by="Clay"):
    return [Entry(START_TICK + round(seconds * 20), 0.0, by, event) for event in happenings]


def call(seconds, tool, outcome=DONE, by="Clay", **arguments):
    pair = events.ToolCalled(tool, arguments), events.ToolFinished(tool, outcome)
    return at(seconds, *pair, by=by)


class Logs:
    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count(1)
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, *middle, status="success", seconds=60, reason="", **start):
        usual = {"world": "embedded", "seed": 1, "mind": MODEL, "sight": "exposed", "task": "wood"}
        entries = [
            Entry(0, 0.0, None, events.RunStarted(**usual | start)),
            *at(0, events.GoalSet("Get wood.")),
            *itertools.chain(*middle),
            *at(seconds, events.RunEnded(status, reason), by=None),
        ]
        path = self.folder / f"{next(self._numbers):04}.jsonl"
        path.write_bytes(b"".join(msgspec.json.encode(entry) + b"\n" for entry in entries))
        return path

    def series(self, outcomes, seconds=60, **start):
        """A letter for each seed: success, failed, timeout, error, or a space for no run."""
        statuses = {"s": "success", "f": "failed", "t": "timeout", "e": "error"}
        for seed, letter in enumerate(outcomes, 1):
            if letter != " ":
                self.write(status=statuses[letter], seconds=seconds + seed, seed=seed, **start)
