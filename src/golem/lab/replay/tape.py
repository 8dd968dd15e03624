"""One character's recorded responses, in the place of its models."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable

import msgspec

from golem.core.events import ModelAnswered, ModelFailed, ModelSized, Response
from golem.core.log import Entry
from golem.mind.model import Exchange
from golem.mind.model.endpoint import Endpoint
from golem.mind.model.exchange import split_spec
from golem.mind.model.faults import LASTING
from golem.mind.model.line import HttpLine, Line, Request

NO_ANSWER = ModelFailed(LASTING, "The log holds no answer to this question.", ticks=1)


async def _nobody() -> Endpoint | None:
    return None


class Tape(Exchange):
    """For a fork it is given `is_live`, and turns to the real models once that holds."""

    def __init__(self, entries: Iterable[Entry], is_live: Callable[[], bool] | None = None) -> None:
        self.heir: Callable[[], Awaitable[Endpoint | None]] = _nobody
        self.is_live = is_live or (lambda: False)
        responses = (entry.event for entry in entries if isinstance(entry.event, Response))
        self._responses = deque(map(_inherited, responses) if is_live else responses)

    def endpoint(self, spec: str) -> Endpoint:
        """Only its name: there is no address and no key."""
        return Endpoint(*split_spec(spec), url="", url_variable="", key="", key_variable="")

    @contextlib.asynccontextmanager
    async def dial(self, endpoint: Endpoint) -> AsyncIterator[Line]:
        async with contextlib.AsyncExitStack() as exits:
            yield _TapedLine(self, str(endpoint), exits)

    async def successor(self) -> Endpoint | None:
        return await self.heir()

    def next_response(self, request: Request) -> Response:
        response = self._responses.popleft() if self._responses else NO_ANSWER
        unfit = ModelSized if request.prompt else ModelAnswered
        return NO_ANSWER if isinstance(response, unfit) else response


class _TapedLine:
    def __init__(self, tape: Tape, spec: str, exits: contextlib.AsyncExitStack) -> None:
        self._tape, self._spec, self._exits = tape, spec, exits
        self._live: HttpLine | None = None

    def send(self, request: Request) -> asyncio.Future[Response]:
        if self._tape.is_live():
            if self._live is None:
                self._live = HttpLine(Exchange().endpoint(self._spec))
                self._exits.push_async_exit(self._live)
            return self._live.send(request)
        come: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        come.set_result(self._tape.next_response(request))
        return come


def _inherited(response: Response) -> Response:
    if not isinstance(response, ModelAnswered):
        return response
    usd = response.inherited_usd or response.cost_usd
    return msgspec.structs.replace(response, cost_usd=0.0, inherited_usd=usd)
