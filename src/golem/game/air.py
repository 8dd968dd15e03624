"""Breath under water."""

FULL_AIR_TICKS = 300
