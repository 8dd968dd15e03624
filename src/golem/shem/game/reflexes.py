"""Reflexes written in Shem. An event makes one due, and the arbiter gives it its turn."""

from collections import deque
from collections.abc import Sequence

from golem.ability.actor import Actor
from golem.ability.mandate import Mandate
from golem.core.clock import TICKS_PER_MINUTE, TICKS_PER_SECOND
from golem.core.errors import BadInput
from golem.core.events import Warned
from golem.core.outcome import Failure
from golem.shem.game.errors import code_of
from golem.shem.game.hands import Hands
from golem.shem.game.host import GameHost
from golem.shem.game.runner import Runner
from golem.shem.host import Value
from golem.shem.program import Program
from golem.shem.runtime.display import cut
from golem.shem.runtime.result import Problem
from golem.shem.runtime.run import Run
from golem.shem.syntax import tree
from golem.skills.reflexes.arbiter import REFLEX_TICKS, Stopped
from golem.skills.reflexes.table import REFLEXES, Reflex

USUAL_PRIORITY = 55
"""It interrupts work, and gives way to every built-in reflex that does."""
MAX_PRIORITY = 99
MAX_REFLEXES = 32
MAX_WAITING_EVENTS = 64
STALE_TICKS = TICKS_PER_MINUTE
RUN_TICKS = REFLEX_TICKS - 10 * TICKS_PER_SECOND
"""It leaves time for `finally` blocks before the arbiter's own limit."""
TICK_PAUSE_TICKS = TICKS_PER_SECOND
"""Between two firings of a reflex on `tick`, which would else leave no time for work."""
MAX_NOTE_CHARACTERS = 300


class OwnReflexes:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._actor = runner, runner.actor
        self._watches: dict[str, _Watch] = {}
        self._warned: dict[str, str] = {}

    def load(self, paths: Sequence[str]) -> dict[str, object]:
        """In place of all before. Returns the stamp of every file that it looked for."""
        scripts, stamps = self._runner.scripts, dict[str, object]()

        def resolve(path: str) -> str | None:
            stamps[path] = scripts.stamp(path)
            return scripts.resolve(path)

        old, self._watches, warned, self._warned = self._watches, {}, self._warned, {}
        for path in paths:
            try:
                self._adopt(self._runner.load(resolve(path) or "", path, resolve), old)
            except BadInput as error:
                self._warned[path] = f"The reflexes of shem/{path}.shem are not loaded. {error}"
                if warned.get(path) != self._warned[path]:
                    self._actor.body.record(Warned(self._warned[path]))
        for watch in old.values():
            watch.stop_listening()
        switches = self._actor.own_reflexes
        self._actor.own_reflexes = {name: switches.get(name, True) for name in self._watches}
        self._runner.arbiter.adopt(watch.reflex for watch in self._watches.values())
        return stamps

    def require_room(self, program: Program) -> None:
        """Those of an earlier version of the same file do not count."""
        path, own = program.root.path, program.root.file.reflexes
        others = {n: w.path for n, w in self._watches.items() if w.path != path}
        for name in (declared.name for declared in own):
            if name in others or any(name == each.name for each in REFLEXES):
                where = f"in {others[name]}" if name in others else "built in"
                raise BadInput(f"A reflex named {name} is {where}. Choose another name.")
        if len(others) + len(own) > MAX_REFLEXES:
            raise BadInput(f"{MAX_REFLEXES} reflexes are the most. Remove one first.")

    def _adopt(self, program: Program, old: dict[str, "_Watch"]) -> None:
        self.require_room(program)
        for declared in program.root.file.reflexes:
            watch = self._watches[declared.name] = _Watch(self._runner, program, declared)
            if (earlier := old.get(declared.name)) and earlier.event == watch.event:
                watch.waiting += earlier.waiting


class _Watch:
    def __init__(self, runner: Runner, program: Program, declared: tree.Reflex) -> None:
        self.path, self.event = program.root.path, declared.trigger.event
        self.waiting: deque[tuple[int, Sequence[Value]]] = deque(
            maxlen=1 if self.event == "tick" else MAX_WAITING_EVENTS
        )
        priority = USUAL_PRIORITY if declared.priority is None else declared.priority
        self.reflex = Reflex(
            declared.name,
            min(max(priority, 1), MAX_PRIORITY),
            self._is_due,
            self._act,
            pause_ticks=TICK_PAUSE_TICKS if self.event == "tick" else 0,
        )
        self.stop_listening = runner.means.happenings.listen(self.event, self._hear)
        self._runner, self._program, self._declared = runner, program, declared
        self._clock = runner.actor.body.clock
        self._judged: object = None
        self._verdict: bool | Problem = False

    def _hear(self, arguments: Sequence[Value]) -> None:
        if self._runner.actor.has_reflex(self.reflex.name) and not self._runner.arbiter.halted:
            self.waiting.append((self._clock.tick, arguments))

    def _is_due(self, _: Actor) -> bool:
        """`when` is judged once for each event, as soon as the reflex could have the body."""
        while self.waiting:
            tick, arguments = event = self.waiting[0]
            if self._clock.tick - tick <= STALE_TICKS:
                if event is not self._judged:
                    self._judged = event
                    self._verdict = self._run()[0].is_due(self._declared, arguments)
                if self._verdict:
                    return True
            self.waiting.popleft()
        return False

    def _run(self) -> tuple[Run, Hands]:
        runner = self._runner
        hands = Hands(runner.actor, runner.arbiter)
        host = GameHost(runner.means, hands, Mandate(), is_quiet=True)
        return Run(self._program, host, runner.actor.shem, RUN_TICKS), hands

    async def _act(self, _: Actor) -> str:
        arguments = self.waiting.popleft()[1]
        if isinstance(self._verdict, Problem):
            raise _failure(self._verdict)
        run, hands = self._run()
        hands.on_stopped = lambda: run.stop("preempted")
        async with hands.attended():
            result = await run.react(self._declared, arguments)
        if result.status in ("cancelled", "preempted"):
            raise Stopped
        if result.error:
            raise _failure(result.error)
        return cut(result.text or (result.log[-1] if result.log else "done."), MAX_NOTE_CHARACTERS)


def _failure(problem: Problem) -> Failure:
    words = cut(str(problem).partition("\n")[0], MAX_NOTE_CHARACTERS)
    return Failure(code_of(problem.kind) or "refused", words)
