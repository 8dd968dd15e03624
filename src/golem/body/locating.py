"""From what a person gives as the server, to one that answers."""

import contextlib
from dataclasses import replace

from golem.body import lan
from golem.body.lan import LanWorld
from golem.body.ping import NobodyListens, format_address, parse_address, ping
from golem.body.ping import Server as Server
from golem.body.srv import service_of
from golem.core.errors import BadInput, GolemError, quoted
from golem.protocol.versions import PROTOCOL_OF

MAX_WORLDS_SHOWN = 8
_HOW_TO_OPEN = "In the game, press Esc and choose Open to LAN."


async def locate(address: str, version: str | None = None) -> Server:
    """`address` is HOST, HOST:PORT, "lan" or "lan:NAME". `version` is as for `ping`."""
    keyword, _, name = address.strip().partition(":")
    if keyword.lower() == "lan":
        world = await _choose(name.strip())
        server = await _enter(world, version, f"Found the LAN world {_described(world)}.")
    else:
        server = await _at_address(address, version)
    if version and PROTOCOL_OF.get(version) != PROTOCOL_OF[server.version]:
        notice = (
            f"connection.version is {quoted(version)}, but the server speaks {server.version}. "
            f"Golem speaks {server.version} too."
        )
        server = replace(server, notices=(*server.notices, notice))
    return server


async def locate_again(address: str, before: Server) -> Server:
    """The same world, at whatever port and version it has now. Never another one."""
    if not before.lan_title:
        host, port = await _look_up(address)
        return await ping(host, port, before.version)

    def is_same(world: LanWorld) -> bool:
        at_home = world.is_local == lan.is_this_computer(before.ip)
        return world.title == before.lan_title and at_home

    with contextlib.suppress(GolemError):
        server = await ping(before.host, before.port, before.version)
        if lan.plain_title(server.title) == lan.plain_title(before.title):
            return replace(server, lan_title=before.lan_title)
    for world in filter(is_same, await lan.listen(is_same, is_same)):
        return await _enter(world, before.version)
    raise GolemError(f"The LAN world {quoted(before.lan_title)} is not open. {_HOW_TO_OPEN}")


async def _look_up(address: str) -> tuple[str, int]:
    host, port = parse_address(address)
    return await service_of(host, port) or (host, port)


async def _at_address(address: str, version: str | None) -> Server:
    host, port = await _look_up(address)
    try:
        server = await ping(host, port, version)
    except NobodyListens as refusal:
        if not lan.is_this_computer(refusal.ip):
            raise
        world = await _moved_world(refusal)
        notice = (
            f"Nothing listens at {format_address(host, port)}, but this computer has the LAN "
            f"world {_described(world)}. Its port changes each time: --server lan always finds it."
        )
        return await _enter(world, version, notice)
    return await _recognised(server)


async def _moved_world(refusal: NobodyListens) -> LanWorld:
    try:
        worlds = await lan.listen(lambda world: world.is_local)
    except GolemError:
        raise refusal from None
    local = [world for world in worlds if world.is_local]
    if len(local) == 1:
        return local[0]
    if worlds:
        raise GolemError(f"{refusal} {_choices(worlds)}")
    raise GolemError(f"{refusal} No LAN world is announced now. {_HOW_TO_OPEN}")


async def _recognised(server: Server) -> Server:
    """A LAN world that was named by its port: its announcement tells who opened it."""

    def is_it(world: LanWorld) -> bool:
        return world.is_local and world.port == server.port

    if lan.opener_of(server.title) and lan.is_this_computer(server.ip):
        with contextlib.suppress(GolemError):
            for world in filter(is_it, await lan.listen(lambda _: True, is_it)):
                return replace(server, lan_title=world.title, host_player=world.host_player)
    return server


async def _choose(name: str) -> LanWorld:
    wanted = name.casefold()

    def has_it(world: LanWorld) -> bool:
        return wanted in world.title.casefold() or wanted == str(world.port)

    def is_called_so(world: LanWorld) -> bool:
        return wanted in (world.title.casefold(), *world.title.casefold().split(" - ", 1))

    worlds = await lan.listen(has_it)
    if not worlds:
        raise GolemError(
            f"No LAN world is announced. {_HOW_TO_OPEN} If it is open, a firewall, a VPN or a "
            "container hides it: give --server HOST:PORT, with the port from the game's chat."
        )
    fitting = list(filter(is_called_so, worlds)) or list(filter(has_it, worlds))
    if len(fitting) == 1:
        return fitting[0]
    trouble = "Several LAN worlds are open" if fitting else f"No LAN world is called {quoted(name)}"
    raise BadInput(f"{trouble}. {_choices(fitting or worlds)}")


async def _enter(world: LanWorld, version: str | None, *notices: str) -> Server:
    server = await ping(world.ip, world.port, version)
    return replace(server, lan_title=world.title, host_player=world.host_player, notices=notices)


def _described(world: LanWorld) -> str:
    return f"{quoted(world.title)} at {format_address(world.ip, world.port)}"


def _choices(worlds: list[LanWorld]) -> str:
    listing = ", ".join(map(_described, worlds[:MAX_WORLDS_SHOWN]))
    return f"Choose with --server lan:NAME, giving a part of its name, from: {listing}."
