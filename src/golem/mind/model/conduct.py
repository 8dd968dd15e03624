"""Carries out a model's calls, and stops one that repeats itself or never ends."""

import json
from collections import Counter

from golem.ability.mandate import Mandate
from golem.core.errors import BadInput
from golem.core.events import ToolCalled, ToolFinished
from golem.core.outcome import Outcome
from golem.mind.model.repair import Intent
from golem.mind.model.repetition import NOTICE_AT, REFUSE_AT, STOP_AT, Repetition
from golem.tools.toolbox import Toolbox

MAX_FAILURES = 2


class Stopped(Exception):
    """A limit ends the goal. The message says which."""


class Conduct:
    def __init__(self, tools: Toolbox, max_decisions: int) -> None:
        self._tools, self._max_decisions = tools, max_decisions
        self.start_afresh()

    def start_afresh(self) -> None:
        """Someone has asked for something, perhaps for the same thing again."""
        self.forget_calls()
        self._decisions = 0

    def forget_calls(self) -> None:
        self._repetition = Repetition()
        self._failures: Counter[str] = Counter()

    def decide(self, mandate: Mandate) -> None:
        if mandate.only_talks:  # or strangers could use a goal's decisions up
            return
        if self._decisions >= self._max_decisions:
            raise Stopped(f"all {self._max_decisions} decisions of model.max_decisions are used.")
        self._decisions += 1

    def validated(self, intent: Intent) -> dict[str, object] | None:
        ability = self._tools.abilities.get(intent.tool)
        if ability is None or intent.arguments is None:
            return None
        try:
            return ability.validate(intent.arguments)
        except BadInput:
            return None

    def drives(self, intent: Intent) -> bool:
        return self.validated(intent) is not None and self._tools.abilities[intent.tool].drives

    async def act(
        self, intent: Intent, mandate: Mandate, refusal: Outcome | None = None
    ) -> Outcome:
        arguments = self.validated(intent)
        call = [intent.tool, intent.arguments if arguments is None else arguments]
        key = json.dumps(call, sort_keys=True, default=str)
        rounds = self._repetition.count(key)
        if refusal := self._objection(intent, key, rounds) or refusal:
            # A call that never reaches the toolbox is a decision all the same.
            self._tools.actor.body.record(ToolCalled(intent.tool, intent.arguments or {}))
            self._tools.actor.body.record(ToolFinished(intent.tool, refusal))
        outcome = refusal or await self._tools.call(intent.tool, intent.arguments or {}, mandate)
        if rounds >= STOP_AT:
            raise Stopped(f"the model kept repeating {intent.tool}, even after it was refused.")
        if outcome.code != "busy" and not refusal and self.drives(intent):
            self._note(key, outcome)
        if NOTICE_AT <= rounds < REFUSE_AT:
            return Outcome(outcome.status, outcome.code, f"{outcome.message}\n{_repeated(rounds)}")
        return outcome

    def _objection(self, intent: Intent, key: str, rounds: int) -> Outcome | None:
        if rounds >= REFUSE_AT:
            message = f"{_repeated(rounds)} This call is refused, and more repeats end the goal."
            return Outcome("failed", "refused", message)
        if self._failures[key] >= MAX_FAILURES:
            message = "This has failed twice. It is refused until another action succeeds."
            return Outcome("failed", "refused", message)
        if intent.arguments is None and intent.tool in self._tools.abilities:
            usage = self._tools.abilities[intent.tool].usage
            message = f"The arguments are not one whole JSON object. The form is {usage}."
            return Outcome("failed", "bad_arguments", message)
        return None

    def _note(self, key: str, outcome: Outcome) -> None:
        if outcome.status in ("failed", "unmet"):
            self._failures[key] += 1
        else:  # something has changed, so what failed before may work now
            self._failures.clear()


def _repeated(rounds: int) -> str:
    return f"You have repeated yourself {rounds} times in a row."
