"""The `[acp]` table of the settings."""

from golem.core.validation import Checked


class AcpSettings(Checked):
    pass
