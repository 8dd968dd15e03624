"""Perceive, think, act: the loop of a model's mind, and the limits that end it."""

import json

from golem.core.errors import BadInput
from golem.core.events import Thought, ToolCalled, ToolFinished
from golem.core.outcome import Outcome
from golem.core.tables.model import ModelSettings
from golem.mind.briefing import briefing
from golem.mind.model.client import Client, library_model, open_http
from golem.mind.model.conversation import Conversation
from golem.mind.model.dialects import Reply
from golem.mind.model.endpoint import Endpoint
from golem.mind.model.ollama import Capacity, ollama_capacity
from golem.mind.model.repair import Intent
from golem.mind.model.repetition import NOTICE_AT, REFUSE_AT, STOP_AT, Repetition
from golem.tools.toolbox import Toolbox

MAX_NUDGES = 3
MAX_THOUGHT_CHARACTERS = 2000


class ModelMind:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings) -> None:
        self._endpoint = endpoint
        self._settings = settings
        # Importing the provider's library during play would stall the game.
        library_model(endpoint, open_http(endpoint, settings))

    async def play(self, tools: Toolbox) -> None:
        body, endpoint, settings = tools.actor.body, self._endpoint, self._settings
        async with open_http(endpoint, settings) as http:
            capacity = Capacity()
            if endpoint.provider == "ollama":
                capacity = await body.clock.outside(ollama_capacity(endpoint, http))
            client = Client(endpoint, settings, http, body.record)
            conversation = Conversation(client, tools, settings, capacity)
            await _Pursuit(tools, conversation, settings.max_decisions).run()


class _Stopped(Exception):
    """A limit ends the pursuit. The message says which."""


class _Pursuit:
    """One model at work on one goal."""

    def __init__(self, tools: Toolbox, conversation: Conversation, max_decisions: int) -> None:
        self._tools = tools
        self._goal = tools.actor.goal
        self._record = tools.actor.body.record
        self._conversation = conversation
        self._max_decisions = max_decisions
        self._repetition = Repetition()
        self._decisions = 0
        self._valid_calls = 0
        self._invalid_answers = 0
        self._silences = 0

    async def run(self) -> None:
        try:
            note = ""
            while not self._has_ended():
                note = await self._turn(note)
        except _Stopped as limit:
            self._record(Thought(f"Stopping: {limit}"))
            if self._goal:
                self._goal.ended = "gave_up"

    def _has_ended(self) -> bool:
        return bool(self._goal and self._goal.ended)

    async def _turn(self, note: str) -> str:
        """Returns what the next briefing should be preceded by."""
        self._decide()
        text = f"{note}\n\n{briefing(self._tools.actor)}".strip()
        reply = await self._conversation.ask(text)
        if reply.text:
            self._record(Thought(reply.text[:MAX_THOUGHT_CHARACTERS]))
        results = []
        for number, intent in enumerate(reply.intents):
            if self._has_ended():
                return ""
            if number:
                self._decide()
            results.append(await self._act(intent))
        self._conversation.remember(text, reply, results)
        return self._review(reply)

    def _decide(self) -> None:
        if self._decisions >= self._max_decisions:
            raise _Stopped(f"all {self._max_decisions} decisions of model.max_decisions are used.")
        self._decisions += 1

    async def _act(self, intent: Intent) -> str:
        arguments = self._validated(intent)
        call = [intent.tool, intent.arguments if arguments is None else arguments]
        rounds = self._repetition.count(json.dumps(call, sort_keys=True, default=str))
        repeated = f"You have repeated yourself {rounds} times in a row."
        if rounds >= REFUSE_AT:
            message = f"{repeated} Do something else, or you will be stopped."
            outcome = self._refuse(intent, Outcome("failed", "refused", message))
        elif intent.arguments is None and intent.tool in self._tools.abilities:
            usage = self._tools.abilities[intent.tool].usage
            message = f"The arguments are not one whole JSON object. The form is {usage}."
            outcome = self._refuse(intent, Outcome("failed", "bad_arguments", message))
        else:
            outcome = await self._tools.call(intent.tool, intent.arguments or {})
        if rounds >= STOP_AT:
            raise _Stopped(f"the model kept repeating {intent.tool}, even after it was refused.")
        verdict = f"{outcome.status} ({outcome.code})" if outcome.code else outcome.status
        notice = f"\n{repeated}" if NOTICE_AT <= rounds < REFUSE_AT else ""
        return f"{verdict}: {outcome.message}{notice}"

    def _validated(self, intent: Intent) -> dict[str, object] | None:
        ability = self._tools.abilities.get(intent.tool)
        if ability is None or intent.arguments is None:
            return None
        try:
            return ability.validate(intent.arguments)
        except BadInput:
            return None

    def _refuse(self, intent: Intent, outcome: Outcome) -> Outcome:
        """A call that never reaches the toolbox is a decision all the same."""
        self._record(ToolCalled(intent.tool, intent.arguments or {}))
        self._record(ToolFinished(intent.tool, outcome))
        return outcome

    def _review(self, reply: Reply) -> str:
        """Deal with a model that is not calling tools, and return the nudge for it, if any."""
        valid = sum(self._validated(intent) is not None for intent in reply.intents)
        self._valid_calls += valid
        self._invalid_answers += not valid
        self._silences = 0 if reply.intents else self._silences + 1
        is_unable = self._invalid_answers > max(MAX_NUDGES, self._valid_calls)
        if is_unable and self._conversation.fall_back():
            self._silences = 0
            return ""
        if self._silences > MAX_NUDGES:
            cure = " Its answer was cut off: raise model.max_tokens." if reply.cut_off else ""
            raise _Stopped(f"the model called no tool in {self._silences} answers in a row.{cure}")
        notes = [] if reply.intents else [self._conversation.nudge]
        if reply.cut_off:
            notes.append("Your answer was cut off for its length.")
        return " ".join(notes)
