"""A character on a stage, with a memory in a folder and a calendar that a test turns."""

import contextlib
from datetime import datetime

from golem.ability.ranks import Roster
from golem.core import events
from golem.core.tables.memory import MemorySettings
from golem.mind.memory import Memory
from tests.support.stage import Stage

MONDAY, TUESDAY = datetime(2026, 3, 2, 18, 30), datetime(2026, 3, 3, 9, 5)
ROSTER = Roster(owners=["Alex"], trusted=["Sam"], ignored=["Troll"])
WORLD = "worlds/seed-1"


class Remembering(Stage):
    now = MONDAY

    def hear(self, sender, text):
        self.body.record(events.Heard(text, sender, f"uuid-of-{sender}"))

    async def recall(self, query):
        return (await self.call("recall", query=query)).message

    async def idle(self, ticks):
        await self.clock.drive(self.clock.sleep(ticks))

    @property
    def warnings(self):
        return [event.message for event in self.events if isinstance(event, events.Warned)]


@contextlib.asynccontextmanager
async def awake(folder, *setup, now=MONDAY, world="seed-1", sight="exposed", **settings):
    stage = Remembering(*setup, sight=sight)
    stage.now, stage.tools.actor.roster = now, ROSTER
    with Memory.open(folder, "Bot", MemorySettings(**settings), None, lambda: stage.now) as memory:
        await stage.clock.drive(stage.body.arrive())
        memory.attach(stage.tools.actor, world)
        stage.body.listeners.append(memory.read)
        stage.memory = memory
        yield stage


def everything_in(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_text(encoding="utf-8") for p in files}
