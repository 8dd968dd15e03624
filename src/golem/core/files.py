"""Keeping files whole, and keeping a folder to one process."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from golem.core.errors import GolemError


def character_folder(data_dir: Path, name: str) -> Path:
    """Servers take Clay and clay for one player, as some file systems would."""
    return data_dir / "characters" / name.lower()


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """A reader sees the old content or the new, even if the process dies meanwhile."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    mode = 0o600 if private else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> GolemError:
    return GolemError(
        f"Cannot write {path}: {error.strerror}. "
        "Make room, or choose another folder with --data-dir."
    )


@contextlib.contextmanager
def sole_use(folder: Path, if_taken: str) -> Iterator[None]:
    """The system frees the lock when its process ends, however it ends."""
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise GolemError(if_taken) from None
    except OSError as error:
        raise unwritable(folder, error) from error
    try:
        yield
    finally:
        lock.release()
