"""The workers of a dask.distributed cluster, which share no disk and no keys with this machine."""

import contextlib
import functools
import io
import logging
import pickle
import pkgutil
import queue
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import SecretStr

from golem.core.errors import BadInput, GolemError, quoted
from golem.core.version import __version__
from golem.fleet.warm_up import warm_up
from golem.lab.run import Run
from golem.lab.sweeps import outpost
from golem.lab.sweeps.attempt import play
from golem.lab.sweeps.ceiling import is_paid
from golem.lab.sweeps.grid import check_minds, save_hash
from golem.lab.sweeps.processes import Reply
from golem.lab.sweeps.record import Record
from golem.lab.sweeps.workers import POLL_SECONDS, raise_fault, recall_from_this_machine, unpack

CONNECT_LIMIT_SECONDS = 10
ANSWER_LIMIT_SECONDS = 60
NO_WORKERS_LIMIT_SECONDS = 30
RESTART_SECONDS = 20
"""A worker that comes back within this has the log that tells what its run had spent."""
CHECK_LIMIT_SECONDS = 600
"""A worker's first run compiles, and other people's tasks may be ahead of ours."""
_ADDRESS = re.compile(r"((tcp|tls)://)?(\[[0-9a-fA-F:]+\]|[\w.-]+):(?P<port>[0-9]{1,5})")

T = TypeVar("T")


class _Sent(NamedTuple):
    worker: str
    future: Any
    is_paid: bool


class Cluster:
    """Each run is pinned to a worker, so that dask never repeats one on its own account."""

    is_remote = True

    def __init__(self, address: str, most_at_once: int | None = None) -> None:
        self._address, self._most_at_once = address, most_at_once
        self._client = _connect(address)
        self._threads: dict[str, int] = {}
        self._playing: dict[Path, _Sent] = {}
        self._missing: dict[Path, float] = {}
        """Attempts whose worker died, and until when their logs are looked for."""
        self._over: queue.SimpleQueue[Path] = queue.SimpleQueue()
        self._last_staffed = time.monotonic()
        self._is_silent = False

    @property
    def slots(self) -> int:
        threads = sum(self._threads.values())
        return min(threads, self._most_at_once or threads)

    def check(self, runs: Sequence[Run]) -> None:
        """Raises unless every worker has this Golem, the save, and what these minds need."""
        while not self._threads:
            self.wait()
        save = runs[0].save
        job = _without_secrets(functools.partial(_check, runs, save_hash(save) if save else None))
        names = {worker: Record.new_attempt() for worker in self._threads}
        futures = {worker: self._submit(job, name, worker) for worker, name in names.items()}
        deadline = time.monotonic() + CHECK_LIMIT_SECONDS
        while late := [w for w, f in futures.items() if w in self._threads and not f.done()]:
            if time.monotonic() > deadline:
                raise GolemError(f"The worker {late[0]} takes no work. See whether it is busy.")
            self.wait()
        for worker, future in futures.items():
            if worker in self._threads and (answer := self._answer(future, worker)):
                self._everywhere(outpost.forget, names[worker], workers=[worker])
                raise_fault(answer[0], f"On the worker {worker}: ")

    def start(self, run: Run, folder: Path) -> None:
        busy = Counter(sent.worker for sent in self._playing.values())
        worker = max(self._threads, key=lambda name: self._threads[name] - busy[name])
        future = self._submit(_without_secrets(functools.partial(play, run)), folder.name, worker)
        self._playing[folder] = _Sent(worker, future, is_paid(run))
        future.add_done_callback(lambda _: self._over.put(folder))

    def wait(self) -> Path | None:
        folder = None
        with contextlib.suppress(queue.Empty):
            folder = self._over.get(timeout=POLL_SECONDS)
        self._count_workers()
        if folder not in self._playing:
            gone = (one for one, at in self._playing.items() if at.worker not in self._threads)
            folder = next(gone, None)
        if folder is not None:
            self._fetch(folder, self._playing.pop(folder))
            if folder.is_dir():
                return folder
        return self._found_or_given_up()

    def recall(self, folder: Path) -> None:
        for files in self._everywhere(outpost.recall, folder.name).values():
            if files is not None:
                unpack(files, folder)
                self._everywhere(outpost.forget, folder.name)
                return
        recall_from_this_machine(folder)

    def close(self) -> None:
        for folder in self._playing:
            self.recall(folder)
        self._playing.clear()
        self._everywhere(outpost.rest)
        self._is_silent = True
        with contextlib.suppress(Exception):
            self._client.close(timeout=CONNECT_LIMIT_SECONDS)

    def _fetch(self, folder: Path, sent: _Sent) -> None:
        answer = sent.worker in self._threads and self._answer(sent.future, sent.worker)
        sent.future.release()
        reply, files = answer or (Reply(), None)
        if files is None:
            self._missing[folder] = time.monotonic() + (RESTART_SECONDS if sent.is_paid else 0)
        else:
            unpack(files, folder)
            self._everywhere(outpost.forget, folder.name, workers=[sent.worker])
        raise_fault(reply, f"On the worker {sent.worker}: ")

    def _found_or_given_up(self) -> Path | None:
        for folder, deadline in self._missing.items():
            self.recall(folder)
            if folder.is_dir() or time.monotonic() > deadline:
                del self._missing[folder]
                return folder
        return None

    def _submit(self, job: bytes, attempt: str, worker: str) -> Any:
        key = f"golem-{attempt}"
        return self._ask(self._client.submit, outpost.work, job, attempt, key=key, workers=[worker])

    def _answer(self, future: Any, worker: str) -> Any:
        """None if it was lost with its worker."""
        from distributed import KilledWorker

        if future.status == "error":
            error = self._ask(future.exception)
            if not isinstance(error, KilledWorker):
                raise GolemError(
                    f"The worker {worker} could not take a run: {quoted(repr(error))}. "
                    f"Install Golem {__version__} for the scheduler and for every worker."
                )
        with contextlib.suppress(Exception):
            return future.result(ANSWER_LIMIT_SECONDS) if future.status == "finished" else None
        return None

    def _count_workers(self) -> None:
        threads: dict[str, int] = self._ask(self._client.nthreads)
        if new := [worker for worker in threads if worker not in self._threads]:
            # This needs nothing of Golem's on the worker, so that any version can answer.
            versions = self._everywhere(
                pkgutil.resolve_name, "golem:__version__", workers=new, on_error="return"
            )
            for worker in new:
                if not _has_our_version(worker, versions.get(worker)):
                    del threads[worker]
        self._threads = threads
        if threads:
            self._last_staffed = time.monotonic()
        elif time.monotonic() - self._last_staffed > NO_WORKERS_LIMIT_SECONDS:
            raise GolemError(
                f"The cluster at {self._address} has had no worker for {NO_WORKERS_LIMIT_SECONDS} "
                f"seconds. Start one with `dask worker {self._address}`, and run this again."
            )

    def _everywhere(self, function: Any, *arguments: str, **options: Any) -> dict[str, Any]:
        """The answers of those workers that give one."""
        with contextlib.suppress(GolemError):
            options = {"on_error": "ignore", **options}
            return dict(self._ask(self._client.run, function, *arguments, **options))
        return {}

    def _ask(self, call: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Some of dask's calls would wait for ever on a scheduler that has gone silent."""
        answer: Future[T] = Future()

        def ask() -> None:
            try:
                answer.set_result(call(*arguments, **options))
            except Exception as error:
                answer.set_exception(error)

        if not self._is_silent:
            threading.Thread(target=ask, daemon=True).start()
            with contextlib.suppress(Exception):
                return answer.result(ANSWER_LIMIT_SECONDS)
            self._is_silent = not answer.done() or self._client.status != "running"
        raise GolemError(
            f"The dask scheduler at {self._address} no longer answers. "
            "When it is back, the same command goes on from here."
        )


def _connect(address: str) -> Any:
    if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) < 2**16:
        raise BadInput(
            f"--cluster: {quoted(address)} is not a scheduler's address. "
            "Give the one that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
        )
    try:
        import distributed
    except ImportError:
        raise BadInput(
            '--cluster needs dask. In Golem\'s clone, run `pip install ".[cluster]"`.'
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it raises that too
    try:
        client: Any = distributed.Client
        return client(address, timeout=CONNECT_LIMIT_SECONDS, set_as_default=False)
    except Exception as error:  # what answers there may be anything
        raise GolemError(
            f"Cannot reach a dask scheduler at {address}: {quoted(str(error))}. "
            "Check the address, and that `dask scheduler` runs there."
        ) from None


def _has_our_version(worker: str, version: object) -> bool:
    """False for a worker that gave no answer."""
    if isinstance(version, str | ImportError | AttributeError) and version != __version__:
        has = f"Golem {version}" if isinstance(version, str) else "no Golem"
        raise GolemError(
            f"The worker {worker} has {has}, and this is Golem {__version__}. "
            'Run `pip install ".[cluster]"` there in a clone of the same version, and restart it.'
        )
    return version == __version__


def _check(runs: Sequence[Run], terrain: str | None, *_: object) -> None:
    """Runs on a worker's machine."""
    if (save := runs[0].save) and not (save.is_dir() and save_hash(save) == terrain):
        fault = "differs from the one here" if save.is_dir() else "is missing"
        raise BadInput(f"The save {save} {fault}. Copy it to that path on every worker.")
    check_minds(runs)
    warm_up()


class _Discreet(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        return (SecretStr, ("",)) if isinstance(value, SecretStr) else NotImplemented


def _without_secrets(job: object) -> bytes:
    """Providers' keys are in no run to begin with, but the settings may hold a token."""
    data = io.BytesIO()
    _Discreet(data).dump(job)
    return data.getvalue()
