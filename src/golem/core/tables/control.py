"""The `[control]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class ControlSettings(Checked):
    port: Annotated[int, Field(ge=0, le=65535)] = 8770
    """Of the control API, on loopback."""
