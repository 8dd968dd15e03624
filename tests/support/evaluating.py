"""`golem eval` in the test's own process or in another, on tasks that take no time."""

import json
import os
import subprocess
import sys
import time

from typer.testing import CliRunner

from golem.cli.app import app
from golem.core.errors import GolemError

PATIENCE_SECONDS = 240
ERRAND = """\
goal = "Say hello."
time_limit = "20s"
success = [{ type = "said", includes = "hello" }]
plan = [{ tool = "send_chat", args = { message = "hello" } }]

[world]
terrain = "flat"
"""
STROLL = """\
goal = "Wait."
time_limit = "2m"
success = [{ type = "elapsed", at_least = "90s" }]

[world]
terrain = "flat"
"""
"""Long enough for a test to kill the process that plays it."""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def evaluate(*arguments):
    """The result lines, and what went to stderr."""
    ran = CliRunner().invoke(app, ["eval", "--json", *map(str, arguments)])
    if isinstance(ran.exception, GolemError) or ran.exit_code not in (0, 1):
        raise ran.exception
    lines = [json.loads(line) for line in ran.stdout.splitlines()]
    assert ran.exit_code == any(line.get("status") == "error" for line in lines), ran.exception
    return lines, ran.stderr


def start_eval(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "golem", "eval", "--json", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process):
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    assert (process.returncode, "Traceback" in err) == (0, False), err
    return [json.loads(line) for line in out.splitlines()]


def until(look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def column(lines, name):
    return [line[name] for line in lines]


def logs_in(folder):
    return sorted(os.fspath(path) for path in folder.rglob("*.jsonl"))
