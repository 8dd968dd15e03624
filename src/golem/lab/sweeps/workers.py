"""Where a sweep's runs are played: what the coordinator asks of workers, and this machine's."""

import functools
import pickle
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from golem.core.errors import BadInput, GolemError
from golem.core.files import write_whole
from golem.lab.run import Run
from golem.lab.sweeps import outpost
from golem.lab.sweeps.attempt import play
from golem.lab.sweeps.processes import Pool, Reply

POLL_SECONDS = 0.5


class Workers(Protocol):
    is_remote: bool

    @property
    def slots(self) -> int:
        """How many runs may be under way now."""

    def start(self, run: Run, folder: Path) -> None: ...

    def wait(self) -> Path | None:
        """The folder of an attempt that is over, with all that it left. None: ask again."""

    def recall(self, folder: Path) -> None:
        """Stops a remote attempt, of this process or an earlier one, and fetches what it left."""

    def close(self) -> None:
        """Stops every attempt."""


class Local:
    """With one slot the runs are played in this process, which saves starting another."""

    is_remote = False

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._pool, self._threads = Pool(), ThreadPoolExecutor(slots)
        self._playing: dict[Path, Run] = {}
        self._over: queue.SimpleQueue[tuple[Path, Reply]] = queue.SimpleQueue()

    def start(self, run: Run, folder: Path) -> None:
        self._playing[folder] = run
        if self.slots > 1:
            job = pickle.dumps(functools.partial(play, run))
            self._threads.submit(lambda: self._over.put((folder, self._pool.call(job, folder))))

    def wait(self) -> Path | None:
        if self.slots == 1:
            folder, run = self._playing.popitem()
            play(run, folder, threading.Event())
            return folder
        try:
            folder, reply = self._over.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return None
        del self._playing[folder]
        raise_fault(reply)
        return folder

    def recall(self, folder: Path) -> None:
        recall_from_this_machine(folder)

    def close(self) -> None:
        for folder in self._playing:
            self._pool.stop(folder.name)
        self._threads.shutdown()
        self._pool.dismiss_idle()


def raise_fault(reply: Reply, whose: str = "") -> None:
    if reply.fault is not None:
        raise (BadInput if reply.is_bad_input else GolemError)(whose + reply.fault)


def recall_from_this_machine(folder: Path) -> None:
    """A cluster's worker may have been on it."""
    if (files := outpost.collect(folder.name)) is not None:
        unpack(files, folder)
        outpost.forget(folder.name)


def unpack(files: outpost.Files, folder: Path) -> None:
    """The deepest first, so that a result is never there without its log."""
    for name in sorted(files, key=lambda name: -name.count("/")):
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            write_whole(folder / name, files[name])
    folder.mkdir(parents=True, exist_ok=True)
