"""Makes Ctrl-C wait for a moment when the world is whole."""

import signal
import threading
from collections.abc import Callable
from types import FrameType


class Interrupts:
    """Holds back one KeyboardInterrupt. The next gets through, in case a tick hangs.

    asyncio turns a first Ctrl-C into a cancellation, which cuts no tick short, but only if it
    finds Python's own handler in place. So `watch` is called late, and wraps the handler it finds.
    """

    def __init__(self, is_delicate: Callable[[], bool]) -> None:
        self._is_delicate = is_delicate
        self._original = signal.getsignal(signal.SIGINT)
        self._wrapped: Callable[[int, FrameType | None], object] | None = None
        self._held = False

    def watch(self) -> None:
        if self._wrapped or threading.current_thread() is not threading.main_thread():
            return
        if callable(handler := signal.getsignal(signal.SIGINT)):
            self._wrapped = handler
            signal.signal(signal.SIGINT, self._handle)

    def deliver(self) -> None:
        if self._held:
            self._held = False
            raise KeyboardInterrupt

    def forget(self) -> None:
        """For when the program is stopping anyway."""
        self._held = False

    def close(self) -> None:
        if self._wrapped:
            signal.signal(signal.SIGINT, self._original)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            if self._wrapped:
                self._wrapped(number, frame)
        except KeyboardInterrupt:
            if self._held or not self._is_delicate():
                raise
            self._held = True
