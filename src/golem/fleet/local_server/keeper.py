"""A process between Golem and the server, which stops the server when its own input closes.

Minecraft's server plays on when its console is gone. The system closes the pipe from Golem
however Golem ends, so even a killed Golem leaves a saved world and no server behind.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from typing import IO

KILLED = 124
"""The exit status after a server that would not stop."""
CANNOT_RUN = 126
KILL_LIMIT_SECONDS = 30
POLL_SECONDS = 0.05


def keep(command: list[str], kill_command: list[str], stop_seconds: float) -> int:
    is_over, writing = threading.Event(), threading.Lock()
    signal.signal(signal.SIGTERM, lambda *_: is_over.set())
    try:
        server = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
    except OSError as error:
        print(f"Cannot run {command[0]}: {error.strerror}", flush=True)
        return CANNOT_RUN
    assert server.stdin is not None
    console: IO[bytes] = server.stdin

    def type_in(line: bytes) -> None:
        with writing, contextlib.suppress(OSError):
            console.write(line)

    def relay() -> None:
        for line in sys.stdin.buffer:
            type_in(line)
        is_over.set()

    threading.Thread(target=relay, daemon=True).start()
    while server.poll() is None and not is_over.wait(POLL_SECONDS):
        pass
    # In a thread, because a server that hangs may have let the pipe fill.
    threading.Thread(target=type_in, args=(b"stop\n",), daemon=True).start()
    try:
        status = server.wait(stop_seconds)
    except subprocess.TimeoutExpired:
        _kill(server, kill_command)
        return KILLED
    return status if status >= 0 else 128 - status  # a signal, as shells and Docker report it


def _kill(server: subprocess.Popen[bytes], kill_command: list[str]) -> None:
    if kill_command:
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            subprocess.run(kill_command, capture_output=True, timeout=KILL_LIMIT_SECONDS)
    server.kill()
    server.wait()


if __name__ == "__main__":
    os._exit(keep(*json.loads(sys.argv[1])))  # an orderly exit would wait for the relay's read
