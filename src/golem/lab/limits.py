"""What one run may use up."""

from typing import Annotated

from pydantic import Field

from golem.ability.arguments import Duration
from golem.core.validation import Checked


class Limits(Checked):
    """None leaves it to the task, or to the settings."""

    time: Duration | None = None
    decisions: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """For each agent."""
    usd: Annotated[float, Field(ge=0)] | None = None
    """For all agents together."""
