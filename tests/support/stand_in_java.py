"""Stands in for `java` and `docker`. STAND_IN says how the server behaves."""

import json
import os
import sys
import time
from pathlib import Path

program, arguments = Path(sys.argv[0]), sys.argv[1:]
manner = os.environ.get("STAND_IN", "")


def log(text, level="INFO"):
    print(f"[12:00:00] [Server thread/{level}]: {text}", flush=True)


def serve():
    Path("pid").write_text(str(os.getpid()))
    if manner.startswith("fail:"):
        log(manner.removeprefix("fail:"), "WARN")
        return
    Path("world").mkdir(exist_ok=True)
    if manner != "slow":
        log('Done (0.1s)! For help, type "help"')
    if manner == "crash":
        log("Encountered an unexpected exception", "ERROR")
        log("This crash report has been saved to: crash-reports/crash-1.txt", "ERROR")
        return
    if manner == "brief":
        log("<Alex> OutOfMemoryError, crash report has been saved to: nowhere")
        return
    for line in sys.stdin:
        if line == "stop\n" and manner != "hang":
            Path("world/saved").touch()
            return
        log(f"Heard {line.strip()}")
    time.sleep(60)  # the real one plays on without a console


with (program.parent / "calls").open("a") as calls:
    print(json.dumps([program.name, *arguments]), file=calls)
if arguments == ["-version"]:
    print(f'openjdk version "{(program.parent / "version").read_text()}"', file=sys.stderr)
elif arguments == ["info"] and manner == "no engine":
    sys.exit("Cannot connect to the Docker daemon. Is the docker daemon running?")
elif arguments[0] == "image":
    sys.exit("No such image")
elif "-jar" in arguments:
    serve()
