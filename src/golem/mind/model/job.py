"""The calls of one answer. They run in order, and may outlast the turn that made them."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence

from golem.core.outcome import Outcome
from golem.mind.model.repair import Intent

UNDER_WAY = "under way: It goes on while you talk. You will be told when it ends."
QUEUED = "queued: It follows the call before."
NOT_RUN = "cancelled: Not run, because the call before was cut short."
INTERRUPTED = "cancelled: It was stopped from outside."
MAX_CALL_CHARACTERS = 120

Act = Callable[[Intent], Awaitable[Outcome]]


def spelled(intent: Intent) -> str:
    arguments = json.dumps(intent.arguments or {}, ensure_ascii=False)[1:-1]
    return f"{intent.tool}({arguments[:MAX_CALL_CHARACTERS]})"


def verdict(outcome: Outcome) -> str:
    status = f"{outcome.status} ({outcome.code})" if outcome.code else outcome.status
    return f"{status}: {outcome.message}"


class Job:
    def __init__(self, intents: Sequence[Intent], act: Act) -> None:
        self.intents = intents
        self.outcomes: list[Outcome] = []
        self._reported = 0
        self._task = asyncio.create_task(self._run(act))

    @property
    def current(self) -> Intent | None:
        is_over = self._task.done() or len(self.outcomes) == len(self.intents)
        return None if is_over else self.intents[len(self.outcomes)]

    def is_done(self) -> bool:
        """Raises whatever ended it unexpectedly."""
        if self._task.done() and not self._task.cancelled():
            self._task.result()
        return self._task.done()

    def results(self) -> list[str]:
        """One for each call, as things stand."""
        self._reported = len(self.outcomes)
        return self._verdicts()

    def late_results(self) -> list[str]:
        """Those that have come since `results`."""
        pairs = list(zip(self.intents, self._verdicts(), strict=True))[self._reported :]
        return [f"{spelled(intent)} ended, {result}" for intent, result in pairs]

    async def cancel(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    def _verdicts(self) -> list[str]:
        results, left = list(map(verdict, self.outcomes)), len(self.intents) - len(self.outcomes)
        if left and not self._task.done():
            return [*results, UNDER_WAY, *[QUEUED] * (left - 1)]
        return [*results, *[INTERRUPTED if self._task.cancelled() else NOT_RUN] * left]

    async def _run(self, act: Act) -> None:
        for intent in self.intents:
            self.outcomes.append(outcome := await act(intent))
            if outcome.status == "cancelled" or outcome.code == "died":
                return
