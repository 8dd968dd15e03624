"""SRV records, by which a bare domain leads to a server's host and port. Node asks the DNS."""

import asyncio
import contextlib
import re
from pathlib import Path

import msgspec

from golem.body.ping import DEFAULT_PORT
from golem.protocol.child import Child

SCRIPT = Path(__file__).parent / "sidecar" / "js" / "srv.js"
LOOKUP_LIMIT_SECONDS = 15
NAME_SERVERS: tuple[str, ...] = ()
"""None stands for the system's."""

_DOMAIN = re.compile(r"(?:[\w-]+\.)+(?!(?:local|localhost)\.?$)[^\W\d][\w-]*\.?", re.IGNORECASE)


class _Service(msgspec.Struct):
    name: str
    port: int
    priority: int
    weight: int


async def service_of(host: str, port: int) -> tuple[str, int] | None:
    """As in the game, a record counts only where no other port was given."""
    if port != DEFAULT_PORT or not _DOMAIN.fullmatch(host):
        return None
    answers: asyncio.Queue[list[_Service]] = asyncio.Queue()
    async with Child.start(
        "DNS look-up", SCRIPT, receives=list[_Service], on_frame=answers.put_nowait
    ) as child:
        child.send({"name": f"_minecraft._tcp.{host}", "servers": NAME_SERVERS})
        with contextlib.suppress(TimeoutError):
            services = await child.wait_for(answers.get(), LOOKUP_LIMIT_SECONDS)
            for best in sorted(services, key=lambda service: (service.priority, -service.weight)):
                if best.name and best.port:
                    return best.name, best.port
    return None
