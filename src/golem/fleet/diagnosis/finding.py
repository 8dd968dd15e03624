"""The result of one check."""

from typing import Literal

import msgspec


class Finding(msgspec.Struct, frozen=True):
    check: str
    status: Literal["ok", "warning", "failed"]
    message: str
    """Unless all is well: the cause, then the cure."""
