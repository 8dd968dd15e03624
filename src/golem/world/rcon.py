"""Serves the world's console over RCON, with no more patience or help than vanilla has."""

import asyncio
import contextlib
import hmac
import os
from collections.abc import AsyncIterator

from golem.core.errors import BadInput, GolemError
from golem.protocol.commands.grammar import COMMAND_NAMES
from golem.protocol.commands.vocabulary import GAME_RULES, OLD_RULE_NAMES
from golem.protocol.rcon import packets
from golem.protocol.rcon.console import RULES_RENAMED_IN
from golem.protocol.rcon.packets import PIECE_CHARACTERS, Packet
from golem.protocol.versions import NEWEST, PROTOCOL_OF
from golem.world.commands import CommandFailed
from golem.world.world import World

HOST = "127.0.0.1"
MAX_CLIENTS = 64
LOGIN_SECONDS = 30


@contextlib.asynccontextmanager
async def serve_rcon(
    world: World, port: int, password: str, version: str = NEWEST
) -> AsyncIterator[int]:
    """Yields the port: 0 takes any free one. Commands run between two ticks."""
    service = _Service(world, password, version)
    try:
        server = await asyncio.start_server(service.attend, HOST, port)
    except OSError as error:
        raise GolemError(
            f"Cannot serve RCON on port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --rcon-port, or 0 for any free one."
        ) from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for writer in service.clients.values():
            writer.transport.abort()
        await asyncio.gather(*service.clients, return_exceptions=True)


class _Service:
    def __init__(self, world: World, password: str, version: str) -> None:
        self.clients: dict[asyncio.Task[None], asyncio.StreamWriter] = {}
        self._world, self._password = world, password.encode()
        is_renamed = PROTOCOL_OF[version] >= PROTOCOL_OF[RULES_RENAMED_IN]
        self._rules = GAME_RULES.keys() if is_renamed else OLD_RULE_NAMES.keys()

    async def attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        self.clients[task] = writer
        try:
            if len(self.clients) <= MAX_CLIENTS:
                with contextlib.suppress(OSError):
                    await self._converse(reader, writer)
        finally:
            del self.clients[task]
            writer.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        is_admitted = False
        while True:
            async with asyncio.timeout(None if is_admitted else LOGIN_SECONDS):
                request = _one_packet(await reader.read(packets.READ_BYTES))
            if request is None:
                return
            body = request.body.partition(b"\0")[0]
            if request.type == packets.LOGIN:
                is_admitted = bool(body) and hmac.compare_digest(body, self._password)
            if request.type not in (packets.LOGIN, packets.COMMAND):
                replies = _pieces(request, f"Unknown request {request.type % 2**32:x}")
            elif not is_admitted:
                replies = [Packet(packets.REFUSED, packets.LOGIN_ANSWER)]
            elif request.type == packets.LOGIN:
                replies = [Packet(request.request, packets.LOGIN_ANSWER)]
            else:
                replies = _pieces(request, self._answer(body.decode(errors="replace")))
            writer.writelines(reply.encode() for reply in replies)
            await writer.drain()

    def _answer(self, text: str) -> str:
        """Failure is told in words alone."""
        command = text.removeprefix("/")
        name, _, arguments = command.partition(" ")
        if name not in COMMAND_NAMES:
            return f"Unknown or incomplete command. See below for error{command}<--[HERE]"
        if name != "gamerule" or arguments.partition(" ")[0] in self._rules:
            try:
                return self._world.run_command(command)
            except CommandFailed as failure:
                return failure.reply
            except BadInput:
                pass
        return f"Incorrect argument for command{command}<--[HERE]"


def _one_packet(data: bytes) -> Packet | None:
    length = len(data) - packets.LENGTH.size
    if length < packets.EMPTY_LENGTH or packets.LENGTH.unpack_from(data)[0] != length:
        return None
    return packets.decode(data[packets.LENGTH.size :])


def _pieces(request: Packet, reply: str) -> list[Packet]:
    return [
        Packet(request.request, packets.REPLY, reply[at : at + PIECE_CHARACTERS].encode())
        for at in range(0, len(reply) or 1, PIECE_CHARACTERS)
    ]
