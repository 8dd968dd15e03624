"""Each character's token for MCP over HTTP. It lasts from run to run, and opens nothing else."""

import secrets
from pathlib import Path
from typing import Annotated

import msgspec

from golem.core.errors import GolemError
from golem.core.files import write_whole
from golem.core.players import player_name

MCP_ROOT = "/mcp/"
TOKEN_FORMAT = 1
TOKEN_BYTES = 32
MAX_FILE_BYTES = 4096


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class _Kept(_Versioned, frozen=True):
    token: Annotated[str, msgspec.Meta(pattern=r"^[!-~]{16,256}\Z")]


def kept_token(data_dir: Path, name: str) -> str | None:
    path = _file_of(data_dir, name)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES)
        if msgspec.json.decode(data, type=_Versioned).format > TOKEN_FORMAT:
            raise GolemError(f"{path} was written by a newer Golem. Upgrade to read it.")
        return msgspec.json.decode(data, type=_Kept).token
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GolemError(f"Cannot read {path}: {error.strerror}. Run this as its owner.") from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise GolemError(f"{path} is damaged. Delete it to get a new token.") from None


def issue_token(data_dir: Path, name: str) -> str:
    """The one that is kept, or else a new one."""
    if (token := kept_token(data_dir, name)) is None:
        token = secrets.token_urlsafe(TOKEN_BYTES)
        data = msgspec.json.encode(_Kept(TOKEN_FORMAT, token)) + b"\n"
        write_whole(_file_of(data_dir, name), data, private=True)
    return token


def _file_of(data_dir: Path, name: str) -> Path:
    """Not in the character's folder, which people copy and share."""
    return data_dir / "mcp" / f"{player_name(name).lower()}.json"
