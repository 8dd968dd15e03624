"""The `[chat]` table of the settings."""

from typing import Annotated, Literal

from pydantic import Field

from golem.core.validation import Checked

ETIQUETTE = (
    "Keep chat to a sentence or two, in the player's language. Answer when you are spoken to, "
    "and stay out of other people's talk. Ask before you use what belongs to a player."
)


class ChatSettings(Checked):
    policy: Literal["all", "addressed", "trusted"] = "all"
    """Which strangers' lines it hears: all, those addressed to it, or none ("trusted")."""
    muted: bool = False
    """Whether its words go only to the log and `golem talk`, and never into the game."""
    etiquette: Annotated[str, Field(max_length=2000)] = ETIQUETTE
    """The manners that a model is told to keep."""
    seconds_per_line: Annotated[float, Field(ge=1.05, le=60)] = 1.05
    """The pace of its chat. Servers kick for more than a line a second."""
    exchange_lines: Annotated[int, Field(ge=1, le=1000)] = 12
    """The most lines that it hears from one player, owners aside, in `exchange_seconds`."""
    exchange_seconds: Annotated[float, Field(ge=1, le=3600)] = 120
    """The span that `exchange_lines` counts over."""
    stranger_lines_per_hour: Annotated[int, Field(ge=0, le=10_000)] = 60
    """Of all strangers together, so that they cannot use up its budget."""
