"""The test's side of the fake coding agent."""

import json
import shlex
import sys
from pathlib import Path

PROGRAM = Path(__file__).with_name("fake_agent.py")


def call(tool, **arguments):
    return ["call", tool, arguments]


class FakeAgent:
    """Each turn is a list of steps: the name of a method of the agent, and its arguments."""

    def __init__(self, folder, *turns, **manner):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "plan.json").write_text(json.dumps({"turns": turns, **manner}))
        self._seen = folder / "seen.jsonl"
        self._seen.write_text("")
        self.spec = f"acp:{shlex.join([sys.executable, '-S', str(PROGRAM), str(folder)])}"

    def seen(self, kind):
        lines = self._seen.read_text().split("\n")[:-1]
        return [value for found, value in map(json.loads, lines) if found == kind]

    @property
    def prompts(self):
        return [params["prompt"][0]["text"] for params in self.seen("session/prompt")]

    @property
    def pids(self):
        return [start["pid"] for start in self.seen("started")]
