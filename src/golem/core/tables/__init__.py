"""The tables of the settings, one to a module."""
