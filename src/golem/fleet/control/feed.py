"""The newest entries of the log, numbered, for clients that follow it."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from itertools import islice
from typing import NamedTuple

import msgspec

from golem.core.log import Entry

MAX_ENTRIES = 4096
MAX_BYTES = 8 * 2**20
MAX_ENTRIES_PER_WRITE = 256
KEEP_ALIVE_SECONDS = 15


class Item(NamedTuple):
    character: str | None
    kind: str
    frame: bytes


class Feed:
    """Followers read one backlog at their own pace, so a slow one holds nothing up."""

    def __init__(self) -> None:
        self.sequence = 0
        """The number of the newest entry. The first is 1."""
        self._items: deque[Item] = deque()
        self._bytes = 0
        self._news = asyncio.Event()
        self._closed = False

    def add(self, entry: Entry) -> None:
        if self._closed:
            return
        self.sequence += 1
        frame = b"id: %d\ndata: %s\n\n" % (self.sequence, msgspec.json.encode(entry))
        self._items.append(Item(entry.character, type(entry.event).__name__, frame))
        self._bytes += len(frame)
        while len(self._items) > MAX_ENTRIES or self._bytes > MAX_BYTES:
            self._bytes -= len(self._items.popleft().frame)
        self._news.set()

    def close(self) -> None:
        """Followers get what is left, and then their streams end."""
        self._closed = True
        self._news.set()

    async def follow(self, after: int, wanted: Callable[[Item], bool]) -> AsyncIterator[bytes]:
        """Server-sent events for the entries whose number is above `after`."""
        loop = asyncio.get_running_loop()
        due = loop.time() + KEEP_ALIVE_SECONDS
        while after < self.sequence or not self._closed:
            if after == self.sequence:
                self._news.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout_at(due):
                        await self._news.wait()
            after, frames = self._frames(after, wanted)
            if frames or loop.time() >= due:
                yield frames or b": keep-alive\n\n"
                due = loop.time() + KEEP_ALIVE_SECONDS

    def _frames(self, after: int, wanted: Callable[[Item], bool]) -> tuple[int, bytes]:
        """The next batch, and the number of its last entry."""
        dropped = self.sequence - len(self._items)
        if after < dropped:
            return dropped, b'event: gap\ndata: {"missed":%d}\n\n' % (dropped - after)
        start = after - dropped
        items = list(islice(self._items, start, start + MAX_ENTRIES_PER_WRITE))
        return after + len(items), b"".join(item.frame for item in items if wanted(item))
