"""The `[acp]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked

Model = Annotated[str, Field(min_length=1, max_length=220)] | None
Seconds = Annotated[float, Field(ge=0.05, le=86_400)]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", max_length=200)]


class AcpSettings(Checked):
    model: Model = None
    """The model for routine turns, as the agent names it. Unset: the agent's own choice."""
    planner: Model = None
    """The model for turns that begin with an owner's request, a death or a new goal."""
    compact_tokens: Annotated[int, Field(ge=1000, le=10_000_000)] = 100_000
    """When the agent's context has grown past this, it is compacted."""
    turn_calls: Annotated[int, Field(ge=1, le=10_000)] = 40
    """A turn is cut after this many tool calls, so that its cost is counted."""
    allow_shell: bool = False
    """Whether the agent may run commands. They can do all that you can, so trust every player."""
    allow_network: bool = False
    """Whether the agent may fetch pages and search the web."""
    variables: Annotated[list[Variable], Field(max_length=100)] = Field(
        default=[], examples=[["ANTHROPIC_API_KEY"]]
    )
    """The names of more environment variables that the agent is given."""
    resume: bool = True
    """Whether the conversation goes on after Golem or the agent has started again."""
    start_seconds: Seconds = 120
    """How long the agent may take to start and to open its session."""
    silence_seconds: Seconds = 300
    """An agent that sends nothing for this long in a turn is started again."""
    interrupt_seconds: Seconds = 10
    """How long an owner's words wait for a tool result to carry them, before the turn is cut."""
    cancel_seconds: Seconds = 5
    """An agent that takes longer than this to end a cancelled turn is ended itself."""
