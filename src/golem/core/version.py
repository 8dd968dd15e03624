"""Here, so that the lower layers can name it."""

__version__ = "0.1.0"
