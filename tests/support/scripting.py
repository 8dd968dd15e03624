"""A character among players, with a memory, that a test hands scripts to."""

from golem.core import events
from tests.support.company import Company


class Scripted(Company):
    def __init__(self, *setup, players=(), **options):
        super().__init__(*setup, players=players, **options)
        self.actor.mates = [self.body]

    async def call(self, tool, **arguments):
        if not self.clock.tick:
            await self.clock.drive(self.body.arrive())
            self.memory.attach(self.actor, "test")
        return await super().call(tool, **arguments)

    async def value(self, source):
        """What the script returns, as JSON."""
        runs = self.tools.desk.runner.runs
        number = max(runs, default=0) + 1
        await self.do("shem_eval", source=source)
        return runs[number].result.value

    async def idle(self, seconds):
        await self.clock.drive(self.clock.until(lambda: False, round(seconds * 20)))

    def soon(self, ticks, deed):
        """A command, or a function, that many ticks from now."""
        due = self.clock.tick + ticks
        act = deed if callable(deed) else lambda: self.run(deed)
        self.clock.on_tick(lambda: self.clock.tick == due and act())

    def fired(self, name):
        return [event for event in self.all(events.ReflexFired) if event.reflex == name]
