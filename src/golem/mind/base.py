"""What every mind is."""

from typing import Protocol, runtime_checkable

from golem.mind.life import Life
from golem.tools.toolbox import Toolbox


class Mind(Protocol):
    async def play(self, tools: Toolbox) -> None:
        """Pursue `tools.actor.goal`, and return when it has ended or nothing is left to do."""


@runtime_checkable
class Resident(Protocol):
    """A mind that can live among players."""

    async def live(self, life: Life) -> None:
        """Answer the inbox and pursue goal after goal, until cancelled."""


@runtime_checkable
class Closable(Protocol):
    """A resident that keeps something running through a pause, such as a process."""

    async def close(self) -> None:
        """Called once its last `live` has ended."""
