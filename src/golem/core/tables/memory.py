"""The `[memory]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class MemorySettings(Checked):
    waking_tokens: Annotated[int, Field(ge=100, le=20_000)] = 1200
    """The most that a character reads of its memory on waking."""
    recall_results: Annotated[int, Field(ge=1, le=30)] = 8
    """How many memories `recall` returns."""
    journal_entries: Annotated[int, Field(ge=10, le=1000)] = 300
    """The most entries in one day's journal. The oldest routine ones give way."""
    notice_radius: Annotated[int, Field(ge=0, le=64)] = 32
    """How far around, in blocks, ores and structures are noted down. 0 notes none."""
    save_seconds: Annotated[float, Field(ge=0.1, le=600)] = 5
    """The real time over which changes are gathered before they are written."""
