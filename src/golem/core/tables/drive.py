"""The `[drive]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class DriveSettings(Checked):
    heartbeat_seconds: Annotated[float, Field(ge=1, le=3600)] = 45
    """How long a character with a goal waits before it thinks again."""
