"""What runs inside a dask worker. It hands jobs to processes, and their folders back.

An attempt's folder is in that machine's cache until the coordinator has a copy, so it can still be
collected after the death of either.
"""

import asyncio
import contextlib
import shutil
import time
from pathlib import Path

from golem.core.cache import cache_folder
from golem.lab.sweeps.processes import Pool, Reply, wait_until_left

UNCLAIMED_SECONDS = 30 * 24 * 3600

Files = dict[str, bytes]
"""By their path within the folder, with forward slashes."""

_pool = Pool()


def work(job: bytes, attempt: str) -> tuple[Reply, Files | None]:
    folder = _attempts() / attempt
    try:
        folder.mkdir(parents=True)
    except FileExistsError:  # dask repeats a task whose worker died, which would spend twice
        return Reply(), collect(attempt)
    except OSError as error:
        cure = "Set GOLEM_CACHE_DIR there to a folder that is writable."
        return Reply(f"Cannot write {folder}: {error.strerror}. {cure}"), {}
    return _pool.call(job, folder), collect(attempt)


def collect(attempt: str) -> Files | None:
    """None if it was not on this machine, or will not stop."""
    folder = _attempts() / attempt
    if not (folder.is_dir() and wait_until_left(folder)):
        return None
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


async def recall(attempt: str) -> Files | None:
    """A coroutine, so that it needs none of the worker's busy threads."""
    await asyncio.to_thread(_pool.stop, attempt)
    return await asyncio.to_thread(collect, attempt)


def forget(attempt: str) -> None:
    shutil.rmtree(_attempts() / attempt, ignore_errors=True)


async def rest() -> None:
    await asyncio.to_thread(_pool.dismiss_idle)
    for folder in _attempts().glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNCLAIMED_SECONDS:
                forget(folder.name)


def _attempts() -> Path:
    return cache_folder() / "attempts"
