"""The settings. Each comes from a flag, a variable, `.env`, a character's table or the file."""

from golem.core.settings.file import DEFAULT_FILE
from golem.core.settings.loading import load_settings
from golem.core.settings.schema import Difficulty, Region, Settings

__all__ = ["DEFAULT_FILE", "Difficulty", "Region", "Settings", "load_settings"]
