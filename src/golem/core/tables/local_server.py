"""The `[local_server]` table of the settings."""

from golem.core.validation import Checked


class LocalServerSettings(Checked):
    pass
