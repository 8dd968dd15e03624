"""What a report keeps of one log."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from golem.core import events

SUCCESS = "success"
JUDGED = (SUCCESS, "failed", "timeout")
"""The statuses that say something about a mind."""
ERROR = "error"
INCOMPLETE = "incomplete"
"""The log is cut off or damaged, or its run goes on."""


class Reached(NamedTuple):
    seconds: float
    decisions: int


@dataclass
class Conduct:
    """Counts over all of a run's agents."""

    decisions: int = 0
    false_claims: int = 0
    repeated_calls: int = 0
    failures_followed: int = 0
    """Failed calls after which the agent called again."""
    changes_of_course: int = 0
    deaths: int = 0
    messages: int = 0
    handovers: int = 0
    items_handed_over: int = 0
    unpriced_answers: int = 0


@dataclass
class Record:
    log: Path
    task: str
    """With its version, once the report has found several."""
    seed: int | None
    """None on a server, whose world no seed of ours makes. Such a run is a trial of its own."""
    mind: str
    conditions: dict[str, str] = field(default_factory=dict)
    circumstances: dict[str, str] = field(default_factory=dict)
    """The kind of world, the sight and the settings."""
    hardships: dict[str, str] = field(default_factory=dict)
    """Faults and limits, which may rightly differ from one task to the next."""
    task_version: str = ""
    arm: str = ""
    status: str = INCOMPLETE
    reason: str = ""
    seconds: float = 0.0
    cost_usd: float = 0.0
    conduct: Conduct = field(default_factory=Conduct)
    causes_of_death: Counter[str] = field(default_factory=Counter)
    milestones: dict[str, Reached] = field(default_factory=dict)
    scores: dict[str, events.Scored] = field(default_factory=dict)
    last_words: str = ""
    course: bytes = b""
    """A hash of all that happened after the start. Runs that share it played out alike."""
    is_copy: bool = False
    """Another run of the same arm, task and seed played out alike."""

    @property
    def counts(self) -> bool:
        return self.status in JUDGED and not self.is_copy
