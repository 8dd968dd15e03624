"""One definition per check."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from golem.lab.checkup.probe import Probe
from golem.lab.checkup.verdicts import Kind

USUAL_SECONDS = 90
WITH_ERRANDS_SECONDS = 400
"""For one that may first have to fell trees, mine or hunt."""

Trial = Callable[[Probe], Awaitable[str]]


@dataclass(frozen=True)
class Check:
    action: str
    trial: Trial
    seconds: int

    @property
    def kind(self) -> Kind:
        return "input" if self.action[0].isupper() else "tool"


CHECKS: dict[str, Check] = {}


def check(action: str, seconds: int = USUAL_SECONDS) -> Callable[[Trial], Trial]:
    """Register the check of an `Input` class or a tool.

    It returns what the server showed, or raises a Failure or a Skip. It must work when it is the
    only one that runs, so it gets for itself whatever it needs.
    """

    def register(trial: Trial) -> Trial:
        CHECKS[action] = Check(action, trial, seconds)
        return trial

    return register
