"""What a character keeps from one day to the next, in files that a person can edit."""

from golem.mind.memory.memory import Memory

__all__ = ["Memory"]
