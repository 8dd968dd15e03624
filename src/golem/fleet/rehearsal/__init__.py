"""Rehearsal: a call is tried in a private world that holds only what the character knows."""

from golem.fleet.rehearsal.rehearser import Imagination

__all__ = ["Imagination"]
