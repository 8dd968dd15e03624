"""The `[perception]` table of the settings."""

from typing import Annotated, Literal

from pydantic import Field

from golem.core.validation import Checked

Verbosity = Literal["terse", "standard", "verbose"]


class PerceptionSettings(Checked):
    style: Literal["prose", "structured"] = "prose"
    """How the surroundings are told: in sentences, or as JSON."""
    verbosity: Verbosity = "standard"
    """How much of them is told: at most about 100, 290 or 900 tokens."""
    radius: Annotated[int, Field(ge=4, le=64)] = 24
    """How far around it looks, in blocks."""
