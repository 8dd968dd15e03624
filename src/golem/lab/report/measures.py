"""The figures of one arm, on one task or on all. Each class is a row of a table."""

import dataclasses
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from golem.lab.report.arms import has_model
from golem.lab.report.record import ERROR, INCOMPLETE, SUCCESS, Conduct, Record
from golem.lab.report.statistics import wilson

Trials = dict[Hashable, list[Record]]
"""The runs that count, by task and seed. However often a seed was run, it is one trial."""


@dataclass(frozen=True)
class ArmRow:
    task: str | None
    arm: str
    mind: str
    has_model: bool
    tasks: int
    runs: int
    """Those that count: the figures below are theirs."""
    errors: int
    incomplete: int
    copies: int
    trials: int
    successes: float
    success_rate: float | None
    success_low: float | None
    success_high: float | None
    timeouts: int
    cost_usd: float
    cost_per_success_usd: float | None
    uncounted_cost_usd: float
    conduct: Conduct


@dataclass(frozen=True)
class MilestoneRow:
    task: str
    arm: str
    milestone: str
    reached: int
    runs: int
    median_seconds: float | None
    """Of the runs that reached it."""
    median_decisions: float | None
    half_by_seconds: float | None
    """When half of all runs had reached it."""


@dataclass(frozen=True)
class DeathRow:
    task: str | None
    arm: str
    cause: str
    deaths: int
    runs: int


@dataclass(frozen=True)
class ScoreRow:
    task: str
    arm: str
    agent: str
    runs: int
    successes: int
    mean_score: float


def trials_of(records: Sequence[Record]) -> Trials:
    trials: Trials = defaultdict(list)
    for record in records:
        if record.counts:
            trials[record.log if record.seed is None else (record.task, record.seed)].append(record)
    return dict(trials)


def share_solved(trial: Sequence[Record]) -> float:
    return sum(record.status == SUCCESS for record in trial) / len(trial)


def arm_row(task: str | None, records: Sequence[Record]) -> ArmRow:
    runs, trials = [record for record in records if record.counts], trials_of(records)
    statuses = Counter(record.status for record in records if not record.is_copy)
    successes = math.fsum(map(share_solved, trials.values()))
    low, high = wilson(successes, len(trials)) if trials else (None, None)
    cost = math.fsum(run.cost_usd for run in runs)
    counts = (field.name for field in dataclasses.fields(Conduct))
    return ArmRow(
        task=task,
        arm=records[0].arm,
        mind=records[0].mind,
        has_model=has_model(records[0].mind),
        tasks=len({run.task for run in runs}),
        runs=len(runs),
        errors=statuses[ERROR],
        incomplete=statuses[INCOMPLETE],
        copies=sum(record.is_copy for record in records),
        trials=len(trials),
        successes=successes,
        success_rate=successes / len(trials) if trials else None,
        success_low=low,
        success_high=high,
        timeouts=statuses["timeout"],
        cost_usd=cost,
        cost_per_success_usd=cost / statuses[SUCCESS] if statuses[SUCCESS] else None,
        uncounted_cost_usd=math.fsum(record.cost_usd for record in records if not record.counts),
        conduct=Conduct(*(sum(getattr(run.conduct, name) for run in runs) for name in counts)),
    )


def milestones_in_order(runs: Sequence[Record]) -> list[str]:
    """By when they are usually reached. Success is always there, and last."""
    seconds: dict[str, list[float]] = defaultdict(list)
    for run in runs:
        for name, reached in run.milestones.items():
            seconds[name].append(reached.seconds)
    seconds.pop(SUCCESS, None)
    return [*sorted(seconds, key=lambda name: median(seconds[name])), SUCCESS]


def times_to(milestone: str, runs: Sequence[Record]) -> list[float]:
    return sorted(run.milestones[milestone].seconds for run in runs if milestone in run.milestones)


def milestone_row(task: str, name: str, runs: Sequence[Record]) -> MilestoneRow:
    seconds, half = times_to(name, runs), math.ceil(len(runs) / 2)
    decisions = [run.milestones[name].decisions for run in runs if name in run.milestones]
    return MilestoneRow(
        task=task,
        arm=runs[0].arm,
        milestone=name,
        reached=len(seconds),
        runs=len(runs),
        median_seconds=median(seconds) if seconds else None,
        median_decisions=median(decisions) if seconds else None,
        half_by_seconds=seconds[half - 1] if len(seconds) >= half else None,
    )


def death_rows(task: str | None, runs: Sequence[Record]) -> Iterator[DeathRow]:
    causes = Counter(cause for run in runs for cause in run.causes_of_death.elements())
    for cause, deaths in sorted(causes.items(), key=lambda pair: (-pair[1], pair[0])):
        yield DeathRow(task, runs[0].arm, cause, deaths, len(runs))


def score_rows(task: str, runs: Sequence[Record]) -> Iterator[ScoreRow]:
    for agent in dict.fromkeys(agent for run in runs for agent in run.scores):
        own = [run.scores[agent] for run in runs if agent in run.scores]
        successes = sum(scored.status == SUCCESS for scored in own)
        mean = fmean(scored.score for scored in own)
        yield ScoreRow(task, runs[0].arm, agent, len(own), successes, mean)
