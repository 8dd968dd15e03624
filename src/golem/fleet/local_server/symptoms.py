"""Why a server ended, read from its output. Its exit status is 0 after most failures."""

import re
from collections import deque
from pathlib import Path

from golem.fleet.local_server.keeper import KILLED

SHOWN_LINES = 4
KILLED_BY_THE_SYSTEM = 137

_CAUSES = {
    "FAILED TO BIND TO PORT|port is already allocated|[Pp]orts are not available": (
        "Its port is taken. Stop what uses it, or choose another with --port."
    ),
    "Could not reserve enough space|insufficient memory for the Java|Invalid maximum heap": (
        "This machine has too little memory for it. "
        "Close other programs, or lower local_server.memory_mb."
    ),
    "OutOfMemoryError": "It ran out of memory. Raise local_server.memory_mb.",
    "UnsupportedClassVersionError": "Its Java is too old. Use a newer Java or docker_image.",
    r"session\.lock": "Another server or the game has this world open. Close that first.",
    "No space left on device": "The disk is full. Make room.",
    "container name .* is already in use": (
        "An earlier container still runs this world. Find it with docker ps, and stop it."
    ),
}
_CRASH = re.compile("Encountered an unexpected exception|Considering it to be crashed")
_REPORT = re.compile("crash report has been saved to: (.+)")
_ROUTINE = re.compile(r"\[[^\]]*\] \[[^\]]*INFO\]: ")


class Symptoms:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: deque[str] = deque(maxlen=SHOWN_LINES)
        self._cause: str | None = None
        self._report: str | None = None
        self._crashed = False

    def note(self, line: str) -> None:
        self._last.append(line[:200])
        if _ROUTINE.match(line):  # chat is among these, and may say anything
            return
        causes = (cause for signs, cause in _CAUSES.items() if re.search(signs, line))
        self._cause = self._cause or next(causes, None)
        if report := _REPORT.search(line):
            self._report = report[1]
        self._crashed = self._crashed or bool(report or _CRASH.search(line))

    def trouble(self, status: int, has_started: bool) -> str | None:
        """None if it ended as it should."""
        if status == KILLED:
            return (
                "The server did not stop in time and was killed, so the last minutes of play may "
                "be lost. If it needs longer to save, raise local_server.stop_seconds."
            )
        if has_started and not status and not self._crashed:
            return None
        what = "The server crashed." if has_started else "The server could not start."
        if self._cause:
            return f"{what} {self._cause}"
        if status == KILLED_BY_THE_SYSTEM:
            return (
                f"{what} It was killed, most likely for lack of memory. "
                "Close other programs, or lower local_server.memory_mb."
            )
        words = "".join(f"  {line}\n" for line in self._last)
        record = self._folder / (self._report or "logs/latest.log")
        return f"{what} It ended with status {status}, saying:\n{words}See {record}."
