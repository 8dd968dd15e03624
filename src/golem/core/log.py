"""The append-only record of a run, as JSON Lines."""

import hashlib
import re
import secrets
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

import msgspec

from golem.core.clock import Clock
from golem.core.errors import BadInput, GolemError
from golem.core.events import LOG_FORMAT, Event, RunStarted
from golem.core.secrets import known_secrets

HIDDEN = b"[hidden]"
_EVENTS: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)

Recorder = Callable[[Event], None]
"""Writes one character's events."""


class Entry(msgspec.Struct, frozen=True):
    """One line. `time` is Unix time, for people; nothing in a run depends on it."""

    tick: int
    time: float
    character: str | None
    event: Event


class EventLog:
    """Each line reaches the file whole as it happens, so the log survives any ending."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self.path = path
        self._clock = clock
        self._readers: list[Callable[[Entry], None]] = []
        self._secrets = known_secrets()
        self._hash = hashlib.sha256()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            raise self._unwritable(error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def digest(self) -> str:
        """A hash of the events so far, less wall times and paths."""
        return self._hash.hexdigest()[:32]

    def subscribe(self, reader: Callable[[Entry], None]) -> None:
        self._readers.append(reader)

    def recorder(self, character: str) -> Recorder:
        return lambda event: self.write(event, character)

    def write(self, event: Event, character: str | None = None) -> None:
        event = self._without_secrets(event)
        entry = Entry(self._clock.tick, round(time.time(), 3), character, event)
        try:
            self._file.write(msgspec.json.encode(entry) + b"\n")
        except OSError as error:
            raise self._unwritable(error) from error
        if isinstance(event, RunStarted):
            event = msgspec.structs.replace(event, paths={})
        self._hash.update(msgspec.json.encode((entry.tick, character, event), order="sorted"))
        for reader in self._readers:
            reader(entry)

    def _without_secrets(self, event: Event) -> Event:
        """A player may paste a key into chat, and a server or a model may echo one."""
        if not self._secrets:
            return event
        text = clean = msgspec.json.encode(event)
        for secret in self._secrets:
            clean = clean.replace(msgspec.json.encode(secret)[1:-1], HIDDEN)
        return event if clean == text else _EVENTS.decode(clean)

    def _unwritable(self, error: OSError) -> GolemError:
        return GolemError(
            f"Cannot write the log {self.path}: {error.strerror}. "
            "Make room, or choose another folder with --data-dir."
        )


def read_log(path: Path) -> Iterator[Entry]:
    """A last line that a crash cut short is left out."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):
                return
            try:
                entry = msgspec.json.decode(line, type=Entry)
            except msgspec.MsgspecError as error:
                raise BadInput(f"{path}:{number}: not a line of a Golem log ({error}).") from error
            if isinstance(entry.event, RunStarted) and entry.event.format > LOG_FORMAT:
                raise BadInput(f"{path} was written by a newer Golem. Upgrade to read it.")
            yield entry


def new_log_path(data_dir: Path, label: str) -> Path:
    """A name that sorts by time and that no other run has."""
    words = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")[:80]
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{words}-{secrets.token_hex(3)}.jsonl"
    return data_dir / "runs" / name
