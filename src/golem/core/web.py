"""Serving HTTP on loopback, beside a game. Slow to import: keep it off the start-up path."""

import asyncio
import contextlib
import hmac
import logging
import re
import socket
from collections.abc import Iterator, Mapping

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp

LOOPBACK = "127.0.0.1"
LOOPBACK_HOST = re.compile(rf"({re.escape(LOOPBACK)}|localhost)(:\d{{1,5}})?", re.IGNORECASE)
FAREWELL_SECONDS = 0.5


class GuestServer(uvicorn.Server):
    """A guest on the game's loop: it prints nothing, and leaves the signals alone."""

    def __init__(self, app: ASGIApp) -> None:
        logger = logging.getLogger("uvicorn")
        logger.handlers, logger.propagate = [logging.NullHandler()], False
        config = uvicorn.Config(
            app,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            workers=1,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )
        config.load()
        super().__init__(config)
        self.servers = []

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def wind_up(self) -> None:
        """End the work that open requests wait for."""

    async def serve_until_cancelled(self, listener: socket.socket) -> None:
        """Uvicorn's own shutdown sleeps, during which a virtual clock would race on."""
        try:
            await self.serve([listener])
        finally:
            for server in self.servers:
                server.close()
            await self.wind_up()
            if requests := self.server_state.tasks:
                await asyncio.wait(requests, timeout=FAREWELL_SECONDS)
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            for request in requests:
                request.cancel()
            await asyncio.gather(*requests, return_exceptions=True)


def refusal(headers: Headers, token: str | None, whence: str) -> JSONResponse | None:
    """None if the request may pass. `whence` ends the words "with the token"."""
    # A web page can point a name of its own at loopback.
    if not LOOPBACK_HOST.fullmatch(headers.get("host", "")):
        return error(403, f"The Host header is not this machine's. Use {LOOPBACK} or localhost.")
    origin = headers.get("origin")
    if origin is not None and not LOOPBACK_HOST.fullmatch(re.sub(r"^https?://", "", origin)):
        return error(403, "The Origin header is not this machine's. Other sites may not call here.")
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if token and scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), token.encode()):
        return None
    return error(
        401,
        "The token is missing or wrong. Send 'Authorization: Bearer TOKEN', "
        f"with the token {whence}.",
        {"WWW-Authenticate": "Bearer"},
    )


def error(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)
