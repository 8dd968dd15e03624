"""The `[screenshot]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked


class ScreenshotSettings(Checked):
    width: Annotated[int, Field(ge=64, le=1920)] = 960
    """In pixels."""
    height: Annotated[int, Field(ge=64, le=1440)] = 720
    """In pixels."""
    field_of_view: Annotated[int, Field(ge=30, le=110)] = 70
    """Degrees from the top of the picture to the bottom, as in the game's options."""
    distance: Annotated[int, Field(ge=16, le=192)] = 112
    """How many blocks away the fog hides everything. Further takes longer to draw."""
