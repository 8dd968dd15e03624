"""What abilities need of a character's memory."""

from typing import Protocol


class Recollection(Protocol):
    def set_plans(self, plans: list[str]) -> None:
        """Replace the list of what it means to do after the present goal."""
