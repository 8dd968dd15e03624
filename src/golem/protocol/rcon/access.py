"""Where `golem world` leaves its RCON port and password, for its owner's other commands."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from golem.core.errors import GolemError
from golem.core.files import write_whole

ACCESS_FORMAT = 1
MAX_FILE_BYTES = 4096


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class Access(_Versioned, frozen=True):
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)]
    password: str | None
    """None if it came from the settings."""

    def __repr__(self) -> str:
        return f"Access(port={self.port})"


def access_file(data_dir: Path, game_port: int) -> Path:
    return data_dir / "rcon" / f"{game_port}.json"


@contextlib.contextmanager
def published(path: Path, port: int, password: str | None) -> Iterator[None]:
    write_whole(path, msgspec.json.encode(Access(ACCESS_FORMAT, port, password)), private=True)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()


def read_access(path: Path) -> Access | None:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES)
        if msgspec.json.decode(data, type=_Versioned).format > ACCESS_FORMAT:
            raise GolemError(f"{path} belongs to a newer Golem. Upgrade to use its world.")
        return msgspec.json.decode(data, type=Access)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GolemError(f"Cannot read {path}: {error.strerror}. Run this as its owner.") from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise GolemError(f"{path} is damaged. Start `golem world` again.") from None
