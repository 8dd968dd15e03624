"""The client: one command at a time, each with its whole reply."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator
from typing import Self

from golem.core.errors import BadInput, GolemError, quoted
from golem.protocol.rcon import packets
from golem.protocol.rcon.packets import MAX_REQUEST_BYTES, PIECE_CHARACTERS, Packet

TIMEOUT_SECONDS = 30.0
MAX_PACKET_BYTES = 1 << 20
MAX_REPLY_BYTES = 16 << 20
MAX_REQUEST_ID = 2**31 - 1

_COLOUR = re.compile(r"§[0-9a-fk-orx]|\x1b\[[0-9;]*m", re.IGNORECASE)
_WHICH_PORT = "Its port is rcon.port in server.properties, not the one that players join."


class RconError(GolemError):
    """No answer came. The command may or may not have run."""


class WrongPassword(RconError):
    pass


class Rcon:
    """Use it in `async with`. Tasks may share it, and are served in the order that they ask.

    While it `reconnects`, a command that finds the connection gone logs in again first.
    No command is ever sent twice.
    """

    def __init__(
        self, host: str, port: int, password: str, *, timeout_seconds: float = TIMEOUT_SECONDS
    ) -> None:
        self.address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self.reconnects = True
        self._host, self._port, self._timeout_seconds = host, port, timeout_seconds
        self._password = _body(password, "The RCON password")
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._turn = asyncio.Lock()
        self._request = 0
        self._is_mid_reply = False

    async def __aenter__(self) -> Self:
        async with self._exchange("the login"):
            await self._log_in()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        self._streams = None

    async def run(self, command: str) -> str:
        """The reply, without colour codes. RCON does not say whether the command succeeded."""
        body = _body(command, f"The command {quoted(command)}")
        async with self._exchange(quoted(command)):
            if self._is_mid_reply:  # the last caller gave up, and its reply may still come
                await self._log_in()
            elif not self._streams or self._streams[0].at_eof() or self._streams[1].is_closing():
                if not self.reconnects:
                    raise ConnectionResetError
                await self._log_in()
            self._is_mid_reply = True
            reply = await self._reply_to(self._send(packets.COMMAND, body))
            self._is_mid_reply = False
        return _COLOUR.sub("", reply.decode(errors="replace")).rstrip("\r\n")

    @contextlib.asynccontextmanager
    async def _exchange(self, what: str) -> AsyncIterator[None]:
        async with self._turn, contextlib.AsyncExitStack() as on_failure:
            on_failure.callback(self.close)
            try:
                async with asyncio.timeout(self._timeout_seconds):
                    yield
            except TimeoutError:
                raise RconError(
                    f"RCON at {self.address} did not answer {what} within "
                    f"{self._timeout_seconds:g} s. See whether the server is stuck or walled off."
                ) from None
            except (OSError, EOFError):
                raise RconError(
                    f"The RCON connection to {self.address} was lost at {what}. "
                    f"See whether the server still runs. {_WHICH_PORT}"
                ) from None
            on_failure.pop_all()

    async def _log_in(self) -> None:
        self.close()
        try:
            self._streams = await asyncio.open_connection(self._host, self._port)
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            raise RconError(
                f"Cannot reach RCON at {self.address}: "
                f"{os.strerror(number) if number > 0 else error}. "
                f"The server needs enable-rcon=true and a password. {_WHICH_PORT}"
            ) from None
        request = self._send(packets.LOGIN, self._password)
        answer = await self._receive(request)
        if answer.type != packets.LOGIN_ANSWER:  # some proxies send an empty reply first
            await self._receive(request)
        self._is_mid_reply = False

    async def _reply_to(self, request: int) -> bytes:
        """After a full piece, the answer to a request of no known type marks the end.

        Sent any sooner, that request could share a read with the command.
        """
        reply = bytearray((await self._receive(request)).body)
        if len(reply) >= PIECE_CHARACTERS:
            mark = self._send(packets.REPLY, b"")
            while (piece := await self._receive(request, mark)).request != mark:
                reply += piece.body
                if len(reply) > MAX_REPLY_BYTES:
                    raise RconError(
                        f"RCON at {self.address} replied with over {MAX_REPLY_BYTES >> 20} MiB. "
                        "Ask for less."
                    )
        return bytes(reply)

    def _send(self, kind: int, body: bytes) -> int:
        assert self._streams
        self._request = self._request % MAX_REQUEST_ID + 1
        self._streams[1].write(Packet(self._request, kind, body).encode())
        return self._request

    async def _receive(self, *requests: int) -> Packet:
        assert self._streams
        reader = self._streams[0]
        [length] = packets.LENGTH.unpack(await reader.readexactly(packets.LENGTH.size))
        if packets.EMPTY_LENGTH <= length <= MAX_PACKET_BYTES:
            packet = packets.decode(await reader.readexactly(length))
            if packet.request == packets.REFUSED:
                raise WrongPassword(
                    f"RCON at {self.address} refused the password. Set GOLEM_RCON_PASSWORD "
                    "to rcon.password from the server's server.properties."
                )
            if packet.request in requests:
                return packet
        raise RconError(f"What answers at {self.address} does not speak RCON. {_WHICH_PORT}")


def _body(text: str, what: str) -> bytes:
    body = text.encode(errors="replace")
    if len(body) > MAX_REQUEST_BYTES:
        raise BadInput(
            f"{what} has {len(body):,} bytes, and RCON takes {MAX_REQUEST_BYTES:,}. Shorten it."
        )
    if b"\0" in body:
        raise BadInput(f"{what} holds a NUL character, where a server would cut it. Remove that.")
    return body
