"""The `[shem]` table of the settings."""

from golem.core.validation import Checked


class ShemSettings(Checked):
    pass
