"""One character on flat ground, whose tools a test calls one by one."""

from golem.ability.actor import Actor
from golem.body.body import Body
from golem.core.clock import Clock
from golem.game.blocks import block_of
from golem.tools.toolbox import Toolbox
from golem.world.generation import FlatTerrain, VoidTerrain
from golem.world.world import World

SIDE_VIEW = {
    "#": "bedrock",
    "s": "stone",
    "~": "water",
    "L": "lava",
    "_": "oak_slab",
    "f": "oak_fence",
    "H": "ladder[facing=west]",
}


class Stage:
    def __init__(
        self,
        *setup,
        terrain=None,
        sight="exposed",
        goal_ticks=12_000,
        protected=(),
        pace=None,
        **rules,
    ):
        self.world = World(terrain or FlatTerrain(), seed=1, **{"view_distance": 4, **rules})
        self.clock = Clock(pace)
        self.clock.on_tick(self.world.tick)
        self.events = []
        self.body = Body(
            "Bot", self.world.join("Bot"), self.clock, self.events.append, sight, protected
        )
        self.player = self.world.players["Bot"]
        self.tools = Toolbox(Actor(self.body), goal_ticks=goal_ticks)
        self.run(*setup)

    def run(self, *commands):
        for command in commands:
            self.world.run_command(command)

    def at_tick(self, tick, *commands):
        self.clock.on_tick(lambda: self.clock.tick == tick and self.run(*commands))

    async def call(self, tool, **arguments):
        if not self.clock.tick:
            await self.clock.drive(self.body.arrive())
        return await self.clock.drive(self.tools.call(tool, arguments))

    async def do(self, tool, **arguments):
        outcome = await self.call(tool, **arguments)
        assert outcome.status == "done", outcome
        return outcome

    def block(self, *cell):
        return block_of(self.world.terrain.get(cell)).name

    def count(self, item):
        return self.player.count(item)


def side_view(*rows, give=()):
    """A course one block wide that floats in the void, and its goal G. A wrong step is a fall."""
    commands, marks = [f"give Bot {item}" for item in give], {}
    for depth, row in enumerate(rows):
        for x, mark in enumerate(row):
            y = 64 + len(rows) - depth
            marks[mark] = [x, y, 0]
            if mark in SIDE_VIEW:
                command = f"setblock {x} {y} 0 {SIDE_VIEW[mark]}"
                commands.insert(len(commands) if mark in "H~L" else 0, command)
            if mark in "~L":
                commands[:0] = [f"setblock {x} {y} {z} barrier" for z in (-1, 1)]
    start = " ".join(map(str, marks["S"]))
    return Stage(*commands, f"tp Bot {start}", terrain=VoidTerrain()), marks["G"]


def tree(x, z, wood="oak", height=5):
    top = 63 + height
    return (
        f"fill {x - 2} {top - 1} {z - 2} {x + 2} {top + 1} {z + 2} {wood}_leaves[distance=1]",
        f"fill {x} 64 {z} {x} {top} {z} {wood}_log",
    )
