"""Shem: a small language in which every call blocks until the world confirms it."""
