"""Stand-ins for characters, behind a real control API on a free port of loopback."""

import asyncio
import contextlib
from dataclasses import dataclass

from golem.core.clock import Clock
from golem.core.events import Said
from golem.core.log import EventLog, new_log_path
from golem.core.outcome import Outcome
from golem.core.settings import Settings
from golem.fleet.control.serving import serve
from golem.fleet.control.steerable import Status


class Parrot:
    """Answers an owner's words at once, and repeats what follows "say", a line for each "|"."""

    def __init__(self, name, log):
        self.name, self.told, self.record = name, [], log.recorder(name)
        self.working = None

    def status(self):
        return Status(self.name, "parrot", "playing", None, None, (1, 2, 3), "overworld", 20, 9, {})

    def tell(self, text):
        self.told.append(text)
        word, _, rest = text.partition(" ")
        if word == "met" and self.working:
            self.working.cancel()
        if word == "say":
            for number, line in enumerate(rest.split("|")):
                asyncio.get_running_loop().call_later(number / 50, self.record, Said(line))
        return f"Did {text}." if word in ("met", "pause", "resume", "goal") else None

    async def call(self, tool, arguments):
        if tool == "crash":
            raise RuntimeError("a bug")
        if tool == "wait":
            self.working = asyncio.current_task()
            await asyncio.Event().wait()
        return Outcome("done", None, f"{tool} {arguments}")


@dataclass
class Run:
    parrots: dict[str, Parrot]
    log: EventLog
    clock: Clock
    announced: list[str]


@contextlib.asynccontextmanager
async def steered(data_dir, *names, **control):
    settings, clock = Settings(data_dir=data_dir, control={"port": 0, **control}), Clock()
    with EventLog(new_log_path(data_dir, "steered"), clock) as log:
        run = Run({name: Parrot(name, log) for name in names}, log, clock, [])
        async with serve(run.parrots, log, settings, run.announced.append):
            yield run


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
