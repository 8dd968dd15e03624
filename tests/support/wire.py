"""The Node processes that wire tests share. Each costs seconds to start, and more for a version."""

import asyncio
import contextlib
import os

from golem.body.sidecar import Sidecar
from golem.core.clock import Clock, wall_pace
from golem.fleet.venues import Venue
from golem.protocol.versions import NEWEST, OLDEST, WIRE_VERSIONS
from golem.world.gateway import Gateway
from golem.world.generation import FlatTerrain
from golem.world.world import World
from tests.support.puppet import Driver, Puppets
from tests.support.remote_clients import RemoteClients
from tests.support.served_world import ServedWorld

OFTEN_SERVED = ("1.21.4", "1.21.5")
PLAYED_VERSIONS = (
    tuple(WIRE_VERSIONS.values()) if os.environ.get("GOLEM_TEST_ALL_VERSIONS") else (OLDEST, NEWEST)
)
FARMER = (
    '{NoAI:1b,VillagerData:{profession:"farmer"},'
    'Offers:{Recipes:[{buy:{id:"wheat",count:20},sell:{id:"emerald",count:1},maxUses:16}]}}'
)


class Wire:
    """Starts each process when it is first needed, and leaves it to `exits` to end."""

    def __init__(self, exits):
        self._exits = exits
        self._started = {}
        self._idle_gateways = {}

    async def clients(self):
        return await self._once(RemoteClients.start)

    async def sidecar(self):
        return await self._once(Sidecar.start)

    async def puppets(self):
        return await self._once(Puppets.start, await self.sidecar())

    @contextlib.asynccontextmanager
    async def serve(self, version, *, speed=1, **options):
        """A new flat world. Only raw clients can keep up with a higher `speed`."""
        world = flat_world(**options)
        async with contextlib.AsyncExitStack() as exits:
            gateway, clients = await asyncio.gather(
                exits.enter_async_context(self._gateway(world, version)), self.clients()
            )
            pace = wall_pace(speed)
            async with ServedWorld.start(world, gateway, Clock(pace), clients, version) as served:
                yield served

    @contextlib.asynccontextmanager
    async def join(self, version, **options):
        """Ada, through the sidecar, in a new flat world that ticks in step with her."""
        world, sidecar = flat_world(**options), await self.sidecar()
        async with (
            self._gateway(world, version) as gateway,
            ServedWorld.start(world, gateway, Clock(sidecar.next_tick), None, version) as served,
        ):
            link = await sidecar.connect("127.0.0.1", gateway.port, "Ada")
            with contextlib.closing(link):
                yield served, Driver(link, served.clock.sleep)

    @contextlib.asynccontextmanager
    async def venue(self, version):
        """A new flat world for characters to join through the sidecar. Its clock runs already."""
        world, sidecar = World(FlatTerrain(), seed=1, view_distance=3), await self.sidecar()
        async with (
            self._gateway(world, version) as gateway,
            ServedWorld.start(world, gateway, Clock(sidecar.next_tick), None, version) as served,
        ):

            def join(name, connection=None):
                return sidecar.connect("127.0.0.1", gateway.port, name)

            yield served, Venue("wire", served.clock, join)

    async def _once(self, start, *args):
        if start not in self._started:
            self._started[start] = await self._exits.enter_async_context(start(*args))
        return self._started[start]

    @contextlib.asynccontextmanager
    async def _gateway(self, world, version):
        if version not in (*OFTEN_SERVED, *PLAYED_VERSIONS):
            async with Gateway.start(world, version=version) as gateway:
                yield gateway
            return
        gateway = self._idle_gateways.pop(version, None) or await self._exits.enter_async_context(
            Gateway.start(world, version=version)
        )
        gateway.world = world
        yield gateway
        self._idle_gateways[version] = gateway  # unless its test failed, and may have harmed it


def flat_world(**options):
    return World(FlatTerrain(), seed=1, view_distance=2, **options)
