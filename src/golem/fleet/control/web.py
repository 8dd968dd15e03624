"""The web server and its guard. Importing this takes a second: only `serving` does, on a thread."""

import asyncio
import contextlib
import hmac
import logging
import re
import socket
from collections.abc import Iterator, Mapping

import anyio
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from golem.fleet.control.access import API_ROOT, HOST
from golem.fleet.control.feed import Feed
from golem.fleet.control.routes import Routes
from golem.fleet.control.steerable import Steerable

LOOPBACK_HOST = re.compile(rf"({re.escape(HOST)}|localhost)(:\d{{1,5}})?", re.IGNORECASE)
FAREWELL_SECONDS = 0.5


class WebServer(uvicorn.Server):
    """A guest on the game's loop: it prints nothing, and leaves the signals alone."""

    def __init__(self, characters: Mapping[str, Steerable], feed: Feed, token: str) -> None:
        logger = logging.getLogger("uvicorn")
        logger.handlers, logger.propagate = [logging.NullHandler()], False
        self._routes = Routes(characters, feed)
        app = FastAPI(openapi_url=None, redirect_slashes=False)
        app.include_router(self._routes.router(), prefix=API_ROOT)
        app.add_exception_handler(HTTPException, _explain)
        app.add_exception_handler(Exception, _explain)
        config = uvicorn.Config(
            _guarded(app, token),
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
        anyio.run(anyio.sleep, 0)  # else the first stream imports anyio's backend, in mid-tick
        super().__init__(config)
        self.servers = []

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def serve_until_cancelled(self, listener: socket.socket) -> None:
        """Uvicorn's own shutdown sleeps, during which a virtual clock would race on."""
        try:
            await self.serve([listener])
        finally:
            for server in self.servers:
                server.close()
            for call in self._routes.calls:
                call.cancel()
            if requests := self.server_state.tasks:
                await asyncio.wait(requests, timeout=FAREWELL_SECONDS)
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            for request in requests:
                request.cancel()
            await asyncio.gather(*requests, return_exceptions=True)


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    """Stands before the whole app, so that no route can be added without it."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        await (_refusal(Headers(scope=scope), token) or app)(scope, receive, send)

    return guard


def _refusal(headers: Headers, token: str) -> JSONResponse | None:
    # A web page can point a name of its own at loopback.
    if not LOOPBACK_HOST.fullmatch(headers.get("host", "")):
        return _error(403, f"The Host header is not this machine's. Use {HOST} or localhost.")
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
        return _error(
            401,
            "The token is missing or wrong. Send 'Authorization: Bearer TOKEN', with the token "
            "from this process's file in the data folder's control/.",
            {"WWW-Authenticate": "Bearer"},
        )
    return None


async def _explain(request: Request, error: Exception) -> JSONResponse:
    if not isinstance(error, HTTPException):
        return _error(500, f"Golem failed at this request: {error!r}")
    message = {
        "Not Found": f"There is no such route. Start from {API_ROOT}/characters.",
        "Method Not Allowed": f"This route does not take {request.method}.",
    }.get(error.detail, error.detail)
    return _error(error.status_code, message, error.headers)


def _error(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)
