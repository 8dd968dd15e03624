"""Keeps up an exchange with one model, in a form and at a length that it can take."""

import dataclasses
from collections.abc import Sequence

from golem.core.errors import GolemError
from golem.core.prompt import Message, Preamble, Prompt
from golem.core.tables.model import ModelSettings
from golem.mind.model.client import Client
from golem.mind.model.dialects import Dialect, Form, Native, Reply, rules_for
from golem.mind.model.faults import NoSchema, NoTools, TooLong
from golem.mind.model.history import BYTES_PER_TOKEN, History, estimate_tokens
from golem.mind.model.ollama import Capacity
from golem.mind.model.repair import read_answer
from golem.mind.model.schema import decision_schema
from golem.mind.model.transcript import difference
from golem.tools.toolbox import Toolbox

ASSUMED_CONTEXT_TOKENS = 128_000
ANSWER_SHARE = 1 / 4
PREAMBLE_SHARE = 2 / 5
RESULTS_SHARE = 1 / 8
MAX_KEPT_CHARACTERS = 8000
MIN_RESULT_CHARACTERS = 200


class Conversation:
    def __init__(
        self, client: Client, tools: Toolbox, settings: ModelSettings, capacity: Capacity
    ) -> None:
        self._client = client
        self._body = tools.actor.body
        self._settings = settings
        self._abilities = list(tools.abilities.values())
        self._signatures = {a.name: list(a.parameters["properties"]) for a in self._abilities}
        self._rules = rules_for(self._body.name, has_goal=tools.actor.goal is not None)
        self._context_tokens = (
            settings.context_tokens or capacity.context_tokens or ASSUMED_CONTEXT_TOKENS
        )
        self._history = History(settings.history_turns)
        self._last_prompt: Prompt | None = None
        self._dialect: Dialect = Native(self._rules, self._abilities)
        if settings.tool_calls == "schema":
            self._use_form()
        elif not capacity.has_tools:
            self.fall_back()

    @property
    def nudge(self) -> str:
        return self._dialect.nudge

    def fall_back(self) -> bool:
        """Give up on native calls, if they are in use and the settings allow it."""
        may = (
            isinstance(self._dialect, Native)
            and self._settings.tool_calls == "auto"
            and self._client.endpoint.provider != "anthropic"  # all of its models call tools
        )
        if may:
            self._use_form()
        return may

    async def ask(self, text: str) -> Reply:
        """Each refusal that is handled here leaves less to try, so the loop ends."""
        while True:
            prompt = self._prompt(Message("user", text))
            self._body.record(difference(str(self._client.endpoint), self._last_prompt, prompt))
            self._last_prompt = prompt
            try:
                answer = await self._body.clock.outside(self._client.ask(prompt))
            except (NoTools, NoSchema, TooLong) as refusal:
                if not self._adapt(refusal, prompt):
                    raise
            else:
                said, intents = read_answer(answer, self._signatures)
                return Reply(said, intents, answer.reasoning, answer.cut_off)

    def remember(self, text: str, reply: Reply, results: Sequence[str]) -> None:
        """Add a turn: what was asked, the reply, and one result for each of its calls."""
        room = min(self._share(RESULTS_SHARE) * BYTES_PER_TOKEN, MAX_KEPT_CHARACTERS)
        each = max(room // max(len(results), 1), MIN_RESULT_CHARACTERS)
        reply = dataclasses.replace(reply, text=_shortened(reply.text, room // 2))
        messages = self._dialect.messages(reply, [_shortened(result, each) for result in results])
        self._history.add((Message("user", text), *messages))

    def _use_form(self) -> None:
        for_grammar = self._client.endpoint.provider == "ollama"
        self._dialect = Form(
            self._rules, self._abilities, decision_schema(self._abilities, for_grammar)
        )
        self._history.clear()  # it holds examples of the other form

    def _adapt(self, refusal: GolemError, prompt: Prompt) -> bool:
        if isinstance(refusal, TooLong):
            used = _tokens_of(prompt.preamble) + estimate_tokens(prompt.messages)
            self._context_tokens = min(used, self._context_tokens) * 3 // 4
            return True
        if isinstance(refusal, NoTools):
            return self.fall_back()
        if prompt.preamble.schema:
            self._dialect = Form(self._rules, self._abilities, schema=None)
        return prompt.preamble.schema is not None

    def _prompt(self, question: Message) -> Prompt:
        max_tokens = min(self._settings.max_tokens, self._share(ANSWER_SHARE))
        room = self._share(PREAMBLE_SHARE)
        preamble = self._dialect.preamble(max_tokens, room)
        if _tokens_of(preamble) - max_tokens > room and self.fall_back():
            preamble = self._dialect.preamble(max_tokens, room)
        spare = self._context_tokens - _tokens_of(preamble) - estimate_tokens(question)
        if spare < 0:
            raise GolemError(
                f"The tools and the briefing do not fit the context of {self._client.endpoint}, "
                f"about {self._context_tokens:,} tokens. Give the model a longer context "
                "(for Ollama, set OLLAMA_CONTEXT_LENGTH where it runs) or a smaller toolset."
            )
        return Prompt(preamble, (*self._history.within(spare), question))

    def _share(self, share: float) -> int:
        return int(self._context_tokens * share)


def _tokens_of(preamble: Preamble) -> int:
    """With the room for the answer. A schema guides decoding and takes none."""
    return estimate_tokens(preamble.system, preamble.tools) + preamble.max_tokens


def _shortened(text: str, characters: int) -> str:
    """The middle goes, because a result ends with the state that it left."""
    if len(text) <= characters:
        return text
    return f"{text[: characters // 2]} […] {text[-(characters // 2) :]}"
