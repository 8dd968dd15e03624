"""The `[chat]` table of the settings."""

from typing import Literal

from golem.core.validation import Checked


class ChatSettings(Checked):
    policy: Literal["all", "addressed", "trusted", "silent"] = "all"
    """Whose words reach the mind."""
