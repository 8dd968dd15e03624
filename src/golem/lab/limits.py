"""What one run may use up."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from golem.ability.predicates import Period
from golem.core.clock import TICKS_PER_MINUTE
from golem.core.errors import BadInput
from golem.core.validation import Checked

MAX_TICKS = 100 * 60 * TICKS_PER_MINUTE
DEFAULT_DECISIONS = 10_000
"""A model's mind stops sooner, at `model.max_decisions`."""


def _within_limits(ticks: int) -> int:
    if not 0 < ticks <= MAX_TICKS:
        raise BadInput("A time limit lies between 1t and 100h.")
    return ticks


def _without_dollar_sign(value: object) -> object:
    return value.strip().removeprefix("$") if isinstance(value, str) else value


TimeLimit = Annotated[Period, AfterValidator(_within_limits)]


class Limits(Checked):
    """None leaves it to the task, or to the settings."""

    time: TimeLimit | None = None
    decisions: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """For each agent."""
    usd: Annotated[float, Field(ge=0), BeforeValidator(_without_dollar_sign)] | None = None
    """For all agents together."""

    def over(self, under: "Limits") -> "Limits":
        """The others, changed by those of these that are set."""
        return under.model_copy(update=self.model_dump(exclude_none=True))
