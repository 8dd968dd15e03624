"""The `[screenshot]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class ScreenshotSettings(Checked):
    width: Annotated[int, Field(ge=64, le=1920)] = 960
    """In pixels."""
    height: Annotated[int, Field(ge=64, le=1440)] = 720
    """In pixels."""
