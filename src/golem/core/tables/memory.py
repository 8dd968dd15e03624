"""The `[memory]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class MemorySettings(Checked):
    waking_tokens: Annotated[int, Field(ge=100, le=20_000)] = 1200
    """The most that a character reads of its memory on waking."""
