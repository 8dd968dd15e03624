"""What it takes to go on with an agent's conversation after a restart."""

from pathlib import Path
from typing import Annotated, Self

import msgspec

from golem.core.errors import BadInput
from golem.core.files import write_whole

BOOKMARK_FILE = "acp.json"
BOOKMARK_FORMAT = 1
MAX_FILE_BYTES = 2**16


class _Versioned(msgspec.Struct):
    format: int = BOOKMARK_FORMAT


class Bookmark(_Versioned):
    mind: str = ""
    session: str | None = None
    usd: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    """What the session has cost by the agent's count, all of it charged."""
    model: str | None = None
    """The agent's own choice, before Golem switched."""
    swayed: bool = False
    """The conversation holds a stranger's words, and no owner's since."""

    @classmethod
    def read(cls, path: Path | None, mind: str) -> Self:
        """A file that is damaged, or another agent's, only means a new conversation."""
        if path is None:
            return cls(mind=mind)
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES)
            if msgspec.json.decode(data, type=_Versioned).format > BOOKMARK_FORMAT:
                raise BadInput(f"{path} was written by a newer Golem. Upgrade, or delete it.")
            found = msgspec.json.decode(data, type=cls)
        except (OSError, msgspec.MsgspecError, UnicodeError, RecursionError):
            return cls(mind=mind)
        return found if found.mind == mind else cls(mind=mind)

    def write(self, path: Path | None) -> None:
        if path:
            write_whole(path, msgspec.json.encode(self) + b"\n")
