"""The `[perception]` table of the settings."""

from typing import Annotated, Literal

from pydantic import Field

from golem.core.validation import Checked


class PerceptionSettings(Checked):
    style: Literal["prose", "structured"] = "prose"
    """How the surroundings are told."""
    verbosity: Literal["terse", "standard", "verbose"] = "standard"
    """How much of them is told."""
    radius: Annotated[int, Field(ge=4, le=64)] = 24
    """How far around, in blocks."""
