"""Rehearsal: a call is tried in a private world that holds only what the character knows."""

from golem.fleet.rehearsal.rehearser import Imagination, expect_rehearsals

__all__ = ["Imagination", "expect_rehearsals"]
