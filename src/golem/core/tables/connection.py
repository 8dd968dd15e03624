"""The `[connection]` table of the settings."""

from typing import Literal

from golem.core.validation import Checked


class ConnectionSettings(Checked):
    auth: Literal["offline", "microsoft"] = "offline"
    """How a character logs in."""
