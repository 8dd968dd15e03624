"""The `[model]` table of the settings."""

from typing import Annotated, Literal

from pydantic import Field

from golem.core.validation import Checked

Spec = Annotated[str, Field(min_length=1, max_length=220)] | None


class ModelSettings(Checked):
    player: Spec = None
    """The model that plays, such as "anthropic:claude-sonnet-4-6". Another way to set `mind`."""
    writer: Spec = None
    """Sums up days and compacts the history. Unset: the player."""
    workhorse: Spec = None
    """The gatekeeper and the critic. Unset: the player."""
    deep: Spec = None
    """Answers `think_deeply`. Unset: the player."""
    planner: Spec = None
    """Takes the first decision after an owner's request, a death or a new goal."""
    max_decisions: Annotated[int, Field(ge=1, le=1_000_000)] = 200
    """Per goal. Every call counts, and so does an answer without one."""
    max_tokens: Annotated[int, Field(ge=16, le=128_000)] = 4096
    """Per answer, reasoning included."""
    history_turns: Annotated[int, Field(ge=1, le=1000)] = 24
    context_tokens: Annotated[int, Field(ge=512, le=10_000_000)] | None = None
    """The room for prompt and answer together. By default it is learned from the server."""
    tool_calls: Literal["auto", "native", "schema"] = "auto"
    timeout_seconds: Annotated[float, Field(gt=0, le=3600)] = 180
    retries: Annotated[int, Field(ge=0, le=20)] = 4
    backoff_seconds: Annotated[float, Field(ge=0, le=60)] = 1
    """The wait before the first retry. It doubles with each one."""
