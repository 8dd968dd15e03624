"""Keeps the embedded world from one run to the next. `world.saves` reads Minecraft's own saves."""

from golem.world.keeping.kept import KeptWorld, kept_world, natural_world

__all__ = ["KeptWorld", "kept_world", "natural_world"]
