"""The `[budget]` table of the settings."""

from golem.core.validation import Checked


class BudgetSettings(Checked):
    pass
