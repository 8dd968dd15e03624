"""Worlds opened to LAN, which the game announces every 1.5 seconds. Golem only listens."""

import asyncio
import contextlib
import ipaddress
import os
import re
import socket
from collections.abc import Callable
from dataclasses import dataclass

from golem.body.ping import parse_address
from golem.core.errors import BadInput, GolemError, quoted
from golem.core.players import PLAYER_NAME

ANNOUNCED_AT = "224.0.2.60:4445"
ADDRESS_VARIABLE = "GOLEM_LAN_ADDRESS"
ROUND_SECONDS = 1.8
"""Every open world is announced within this time."""
MAX_ROUNDS = 2  # a datagram may be lost
MAX_WORLDS = 32
MAX_DATAGRAM_BYTES = 1024

_ANNOUNCEMENT = re.compile(r"\[MOTD\](.*?)\[/MOTD\]\[AD\](?:[0-9.]{7,15}:)?([0-9]{1,5})\[/AD\]")


@dataclass(frozen=True)
class LanWorld:
    """The game's `title` for one is "PLAYER - WORLD"."""

    title: str
    ip: str
    port: int
    is_local: bool

    @property
    def host_player(self) -> str | None:
        """Anyone on the network can announce any name, so only this computer is believed."""
        return opener_of(self.title) if self.is_local else None


def opener_of(title: str) -> str | None:
    player, dash, _ = title.partition(" - ")
    return player if dash and PLAYER_NAME.fullmatch(player) else None


def plain_title(text: str) -> str:
    """Without colour codes, or anything that a terminal would obey."""
    return " ".join("".join(c for c in re.sub("§.?", "", text) if c.isprintable()).split())


def is_this_computer(ip: str) -> bool:
    """A socket can be bound to no other computer's address."""
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    with contextlib.suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.bind((ip, 0))
        return True
    return False


def read_announcement(datagram: bytes, sender_ip: str) -> LanWorld | None:
    """As in the game, the world is where the datagram came from, whatever address it names."""
    match = _ANNOUNCEMENT.match(datagram[:MAX_DATAGRAM_BYTES].decode(errors="replace"))
    if not match or not 0 < int(match[2]) < 2**16:
        return None
    return LanWorld(plain_title(match[1]), sender_ip, int(match[2]), is_this_computer(sender_ip))


async def listen(
    wanted: Callable[[LanWorld], bool],
    is_the_one: Callable[[LanWorld], bool] = lambda _: False,
) -> list[LanWorld]:
    """All that is heard in a round, or in two if none is wanted. The one ends it at once."""
    transport, ear = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: _Ear(is_the_one), sock=_open_socket()
    )
    with contextlib.closing(transport):
        for _ in range(MAX_ROUNDS):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(ear.found.wait(), ROUND_SECONDS)
            if ear.found.is_set() or any(map(wanted, ear.worlds.values())):
                break
    return sorted(ear.worlds.values(), key=lambda world: (world.title, world.port))


class _Ear(asyncio.DatagramProtocol):
    def __init__(self, is_the_one: Callable[[LanWorld], bool]) -> None:
        self.worlds: dict[tuple[str, int], LanWorld] = {}
        self.found = asyncio.Event()
        self._is_the_one = is_the_one

    def datagram_received(self, data: bytes, addr: tuple[str, int]) -> None:
        if not (world := read_announcement(data, addr[0])):
            return
        key = world.title, world.port  # a computer with two networks is heard twice
        is_the_one = not self.found.is_set() and self._is_the_one(world)
        if is_the_one or (world.is_local if key in self.worlds else len(self.worlds) < MAX_WORLDS):
            self.worlds[key] = world
        if is_the_one:
            self.found.set()


def _listening_address() -> tuple[ipaddress.IPv4Address, int]:
    text = os.environ.get(ADDRESS_VARIABLE) or ANNOUNCED_AT
    try:
        host, port = parse_address(text)
        return ipaddress.IPv4Address(host), port
    except ValueError:
        raise BadInput(
            f"{ADDRESS_VARIABLE} is {quoted(text)}. Give an IPv4 address such as {ANNOUNCED_AT}."
        ) from None


def _open_socket() -> socket.socket:
    group, port = _listening_address()
    ear = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        # The game listens at the same port while its server list is open.
        ear.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if hasattr(socket, "SO_REUSEPORT"):
            ear.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        if group.is_multicast:
            ear.bind(("", port))  # Windows cannot bind a group's address
            any_interface = bytes(4)
            membership = group.packed + any_interface
            ear.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        else:
            ear.bind((str(group), port))
    except OSError as error:
        ear.close()
        raise GolemError(
            f"Could not listen for LAN worlds at UDP port {port}: {error.strerror}. "
            "Give the port that the game showed in its chat: --server localhost:PORT."
        ) from error
    return ear
