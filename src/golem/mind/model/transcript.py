"""Each prompt is logged as its difference from the one before, and can be rebuilt from that."""

from collections.abc import Iterable, Iterator

from golem.core.events import Event, ModelAsked, Role
from golem.core.prompt import Message, Prompt

CONVERSING: tuple[Role, ...] = ("player", "planner")
"""They share one conversation. Each prompt of another role stands alone."""


def difference(model: str, role: Role, previous: Prompt | None, prompt: Prompt) -> ModelAsked:
    if previous is None:
        return ModelAsked(model, prompt.preamble, 0, prompt.messages, role)
    kept = len(previous.messages)
    while _last(previous.messages, kept) != prompt.messages[:kept]:
        kept -= 1
    preamble = None if prompt.preamble == previous.preamble else prompt.preamble
    return ModelAsked(model, preamble, kept, prompt.messages[kept:], role)


def prompts_in(events: Iterable[Event]) -> Iterator[Prompt]:
    """The whole prompts in one character's events."""
    preamble = None
    messages: tuple[Message, ...] = ()
    for event in events:
        if not isinstance(event, ModelAsked):
            continue
        if event.role not in CONVERSING and event.preamble:
            yield Prompt(event.preamble, event.messages)
        elif preamble := event.preamble or preamble:
            messages = _last(messages, event.kept) + event.messages
            yield Prompt(preamble, messages)


def _last(messages: tuple[Message, ...], count: int) -> tuple[Message, ...]:
    return messages[len(messages) - count :]
