"""What passes between Golem and a model, in no provider's form."""

from typing import Any, Literal

import msgspec


class Call(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    tool: str
    arguments: str
    """JSON, if the model wrote it well."""
    details: dict[str, Any] | None = None
    """What the provider attached and wants back, such as a signature."""


class Reasoning(msgspec.Struct, frozen=True, omit_defaults=True):
    """A model's thinking. Providers want it back unchanged with the calls that it led to."""

    text: str
    id: str | None = None
    signature: str | None = None


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """Adjacent messages of the user are sent as one, with a blank line between them."""

    role: Literal["user", "assistant", "tool"]
    text: str
    calls: tuple[Call, ...] = ()
    reasoning: tuple[Reasoning, ...] = ()
    call_id: str = ""
    """The call that a tool's message answers."""
    pictures: tuple[bytes, ...] = ()
    """PNG files, with a message of the user."""


class Tool(msgspec.Struct, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class Preamble(msgspec.Struct, frozen=True, omit_defaults=True):
    """The part of a prompt that stays the same from turn to turn."""

    system: str
    max_tokens: int
    tools: tuple[Tool, ...] = ()
    schema: dict[str, Any] | None = None
    """The JSON Schema that the answer is held to."""


class Prompt(msgspec.Struct, frozen=True):
    preamble: Preamble
    messages: tuple[Message, ...]
