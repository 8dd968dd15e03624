"""What an experiment lays down for a mind, beyond its goal and its tools."""

from dataclasses import dataclass
from typing import Literal

from golem.mind.budget import Budget

Remembering = Literal["none", "plan", "full"]


@dataclass(frozen=True)
class Terms:
    remembering: Remembering = "full"
    facts: tuple[str, ...] = ()
    """Sentences for a model's rules, such as who else is there and how it is scored."""
    budget: Budget | None = None
    """Shared by a run's agents. None: the mind makes its own from the settings."""
