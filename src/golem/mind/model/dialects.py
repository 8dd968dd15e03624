"""The two ways to offer tools to a model: as the provider's tools, or as a form to fill in."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from golem.ability.registry import Ability
from golem.core.prompt import Call, Message, Preamble, Reasoning, Tool
from golem.mind.model.history import History, estimate_tokens
from golem.mind.model.repair import Intent
from golem.mind.model.schema import Schema

FORM = '{"thought": "one short sentence", "call": {"tool": "NAME", "arguments": {...}}}'
NOTHING_SAID = "(nothing)"  # providers refuse an empty message
CALL_ID = re.compile(r"[\w.:-]{1,200}", re.ASCII)


@dataclass(frozen=True)
class Reply:
    """An answer, after repair."""

    text: str
    intents: Sequence[Intent]
    reasoning: tuple[Reasoning, ...]
    cut_off: bool


class Dialect(Protocol):
    nudge: str
    """Shows the right form to a model that called nothing."""

    def preamble(self, rules: str, max_tokens: int, room_tokens: int) -> Preamble:
        """One that takes at most `room_tokens` of the context, if it can be made that short."""

    def messages(self, reply: Reply, results: Sequence[str]) -> list[Message]:
        """The reply as it should have been written, and the result of each of its calls."""


class Native:
    nudge = "You called no tool, so nothing happened. Answer with a tool call."

    def __init__(self, abilities: Sequence[Ability], history: History) -> None:
        self._history = history
        self._tools = tuple(Tool(a.name, a.description, a.parameters) for a in abilities)
        self._spare_ids = (f"call{number:05}" for number in itertools.count(1))

    def preamble(self, rules: str, max_tokens: int, room_tokens: int) -> Preamble:
        return Preamble(rules, max_tokens, self._tools)

    def messages(self, reply: Reply, results: Sequence[str]) -> list[Message]:
        if not reply.intents:
            return [Message("assistant", reply.text or NOTHING_SAID)]
        used = {call.id for message in self._history.messages for call in message.calls}
        calls = tuple(self._call(intent, used) for intent in reply.intents)
        pairs = zip(calls, results, strict=True)
        return [
            Message("assistant", reply.text, calls, reply.reasoning),
            *(Message("tool", result, call_id=call.id) for call, result in pairs),
        ]

    def _call(self, intent: Intent, used_ids: set[str]) -> Call:
        """Some servers give every call the same id, and a call written as text has none."""
        source = intent.source or Call("", "", "")
        call_id = source.id
        while call_id in used_ids or not CALL_ID.fullmatch(call_id):
            call_id = next(self._spare_ids)
        used_ids.add(call_id)
        arguments = json.dumps(intent.arguments or {}, ensure_ascii=False, separators=(",", ":"))
        return Call(call_id, intent.tool, arguments, source.details)


class Form:
    nudge = f"That was not a tool call, so nothing happened. Answer with JSON alone: {FORM}"

    def __init__(self, abilities: Sequence[Ability], schema: Schema | None) -> None:
        self._abilities = abilities
        self._schema = schema

    def preamble(self, rules: str, max_tokens: int, room_tokens: int) -> Preamble:
        rules = rules.replace("call no tool", "call wait")  # the form has no way to say nothing
        opening = f"{rules}\nAnswer with one JSON object: {FORM}\nThe tools:"
        listings = (
            [f"{a.usage}: {a.description}" for a in self._abilities],
            [f"{a.usage}: {a.description.partition('. ')[0]}" for a in self._abilities],
            [a.usage for a in self._abilities],
        )
        texts = ["\n".join([opening, *listing]) for listing in listings]
        system = next((text for text in texts if estimate_tokens(text) <= room_tokens), texts[-1])
        return Preamble(system, max_tokens, schema=self._schema)

    def messages(self, reply: Reply, results: Sequence[str]) -> list[Message]:
        calls = [{"tool": i.tool, "arguments": i.arguments or {}} for i in reply.intents]
        forms = [json.dumps({"thought": reply.text, "call": c}, ensure_ascii=False) for c in calls]
        pairs = zip(reply.intents, results, strict=True)
        return [
            Message("assistant", "\n".join(forms) or reply.text or NOTHING_SAID),
            *(Message("user", f"Result of {intent.tool}: {result}") for intent, result in pairs),
        ]
