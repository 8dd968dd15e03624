"""Saying things in chat without being kicked for it."""

import textwrap
import unicodedata
from collections import deque
from collections.abc import Callable

from golem.core.clock import TICKS_PER_SECOND, Clock
from golem.core.events import Said, Whispered
from golem.core.log import Recorder
from golem.protocol.inputs import MAX_CHAT_CHARACTERS, Chat

TICKS_PER_LINE = TICKS_PER_SECOND + 1  # a server forgives one line a second
MAX_WAITING_LINES = 64
WHISPER_CHARACTERS = 40
"""What "msg" and a name may take of a line."""


def chat_lines(message: str, room: int = MAX_CHAT_CHARACTERS) -> list[str]:
    """Lines that every server takes as speech."""
    text = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in message)
    text = " ".join(text.replace("§", "").split())
    # Servers count UTF-16 units, two for each emoji.
    width = room // (2 if max(text, default="") > "\uffff" else 1)
    lines = (line.lstrip("/ ") for line in textwrap.wrap(text, width))
    return [line for line in lines if line]


class Speech:
    """The one queue for all that a character says. It needs no hands, so work goes on."""

    def __init__(
        self,
        clock: Clock,
        send: Callable[[Chat], None],
        record: Recorder,
        can_speak: Callable[[], bool],
    ) -> None:
        self.ticks_per_line = TICKS_PER_LINE
        self.muted = False
        """Its lines are only logged, where `golem talk` still finds them."""
        self.waiting: deque[Chat] = deque()
        self._clock, self._send, self._record, self._can_speak = clock, send, record, can_speak
        self._next_tick = 0
        clock.on_tick(self._tick)

    def say(self, message: str, to: str | None = None) -> bool:
        """Queue it, for all or for one player, and say whether there was room."""
        lines = chat_lines(message, MAX_CHAT_CHARACTERS - (WHISPER_CHARACTERS if to else 0))
        has_room = len(self.waiting) + len(lines) <= MAX_WAITING_LINES
        if has_room:
            self.waiting += (Chat(line, to) for line in lines)
            self._tick()
        return has_room

    def _tick(self) -> None:
        if self.waiting and self._clock.tick >= self._next_tick and self._can_speak():
            self._next_tick = self._clock.tick + self.ticks_per_line
            line = self.waiting.popleft()
            if not self.muted:
                self._send(line)
            self._record(Whispered(line.to, line.message) if line.to else Said(line.message))
