"""The server over standard input and output."""

import asyncio
import threading
from typing import IO

import anyio
from mcp.server.stdio import stdio_server

from golem.tools.mcp.playable import Playable
from golem.tools.mcp.server import mcp_server

WAKE_SECONDS = 0.5


def serve_stdio(character: Playable, wire: IO[str]) -> None:
    """Returns when the input ends or the output breaks. Ctrl-C gets through at once."""

    async def serve() -> None:
        server = mcp_server(character)
        try:
            async with stdio_server(stdout=anyio.wrap_file(wire)) as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        except* BrokenPipeError:
            pass

    # On a thread, because nothing can cancel the library's wait for the next line.
    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="mcp", daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(WAKE_SECONDS)  # Windows delivers no Ctrl-C to an endless wait
