"""The whole report, before it is given a form."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from golem.lab.report import measures
from golem.lab.report.arms import arm_named, has_model, sort_into_arms
from golem.lab.report.differences import MEASURES, DifferenceRow, compare, judge
from golem.lab.report.measures import ArmRow, DeathRow, MilestoneRow, ScoreRow
from golem.lab.report.record import ERROR, INCOMPLETE, Record
from golem.lab.report.wording import counted, dollars

MAX_ARMS_ALL_PAIRED = 4
"""More would make so many pairs that correcting for them would drown every difference."""

Pair = tuple[str, str]
"""A baseline, and the arm that is compared with it."""


@dataclass
class Section:
    task: str | None
    """None: all tasks together."""
    records: Sequence[Record]
    runs: dict[str, list[Record]]
    """Those that count, by arm."""
    arms: list[ArmRow]
    differences: list[DifferenceRow]
    milestones: list[MilestoneRow]
    deaths: list[DeathRow]
    scores: list[ScoreRow]

    @property
    def title(self) -> str:
        return "All tasks" if self.task is None else self.task


@dataclass
class Findings:
    records: list[Record]
    arms: list[str]
    baseline: str | None
    overall: Section
    tasks: list[Section]
    notes: list[str]

    @property
    def sections(self) -> list[Section]:
        """For people, who need not see a lone task twice."""
        return [self.overall, *self.tasks] if len(self.tasks) > 1 else self.tasks

    @property
    def headline(self) -> str:
        rows = self.overall.arms
        apart = {
            "ended in error": sum(row.errors for row in rows),
            "incomplete": sum(row.incomplete for row in rows),
            "repeated exactly": sum(row.copies for row in rows),
        }
        listed = ", ".join(f"{number:,} {what}" for what, number in apart.items() if number)
        return (
            f"{counted(len(self.records), 'run')} of {counted(len(self.tasks), 'task')} "
            f"in {counted(len(rows), 'arm')}." + (f" Not counted: {listed}." if listed else "")
        )


def analyse(records: Sequence[Record], notes: Sequence[str], baseline: str | None) -> Findings:
    sorting_notes = sort_into_arms(records)
    # Minds with no model come first, as the natural baseline.
    order = {r.arm: (has_model(r.mind), r.mind, len(r.conditions), r.arm) for r in records}
    arms = sorted(order, key=order.__getitem__)
    named = None if baseline is None else arm_named(baseline, arms)
    baseline = named or (arms[0] if len(arms) > MAX_ARMS_ALL_PAIRED else None)
    arms.sort(key=lambda arm: arm != baseline)
    pairs = [(baseline, a) for a in arms[1:]] if baseline else [*itertools.combinations(arms, 2)]
    if baseline and not named:
        own = [pair for pair in _within_minds(arms, records) if pair[0] != baseline]
        pairs += own
        also = ", and with the first arm of its own mind" if own else ""
        sorting_notes.append(
            f"Each arm is compared with {baseline}{also}. --baseline chooses another."
        )
    place = {arm: number for number, arm in enumerate(arms)}
    records = sorted(records, key=lambda r: (r.task, place[r.arm], r.seed or 0, r.log))
    by_task = itertools.groupby(records, lambda record: record.task)
    tasks = [_section(task, list(own), pairs) for task, own in by_task]
    overall = _section(None, sorted(records, key=lambda record: place[record.arm]), pairs)
    for sections, measure in itertools.product(([overall], tasks), MEASURES):
        judge([row for each in sections for row in each.differences if row.measure == measure])
    cautions = [*sorting_notes, *_cautions(overall, records), *_seedless(tasks), *notes]
    return Findings(records, arms, baseline, overall, tasks, cautions)


def _within_minds(arms: Sequence[str], records: Sequence[Record]) -> list[Pair]:
    """These show what a condition does to one mind."""
    minds = {record.arm: record.mind for record in records}
    firsts = {minds[arm]: arm for arm in reversed(arms)}
    return [(first, arm) for arm in arms if (first := firsts[minds[arm]]) != arm]


def _section(task: str | None, records: Sequence[Record], pairs: Sequence[Pair]) -> Section:
    by_arm = {arm: list(own) for arm, own in itertools.groupby(records, lambda r: r.arm)}
    trials = {arm: measures.trials_of(own) for arm, own in by_arm.items()}
    runs = {arm: [r for r in own if r.counts] for arm, own in by_arm.items() if trials[arm]}
    pairs = [(base, arm) for base, arm in pairs if base in runs and arm in runs]
    section = Section(
        task,
        records,
        runs,
        arms=[measures.arm_row(task, own) for own in by_arm.values()],
        differences=[row for base, arm in pairs for row in compare(task, arm, base, trials)],
        milestones=[],
        deaths=[row for own in runs.values() for row in measures.death_rows(task, own)],
        scores=[],
    )
    if task is not None:  # times and scores of different tasks have no common scale
        for name in measures.milestones_in_order([r for r in records if r.counts]):
            section.milestones += (measures.milestone_row(task, name, o) for o in runs.values())
        section.scores += (row for own in runs.values() for row in measures.score_rows(task, own))
    return section


def _cautions(overall: Section, records: Sequence[Record]) -> Iterator[str]:
    played = {frozenset((run.task, run.seed) for run in own) for own in overall.runs.values()}
    if len(played) > 1 and overall.differences:
        yield (
            "The arms' counted runs differ in tasks or seeds. "
            "Go by the paired differences, which use only those that both have."
        )
    elif len(overall.runs) > 1 and not overall.differences:
        yield "No paired differences: the arms compared share no task and seed."
    if any(record.seed is None for record in records):
        yield "Runs on a server have no seed: each is a trial of its own, and none is paired."
    errors: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.status == ERROR:
            errors[record.arm].append(record)
    for arm, own in errors.items():
        yield f"{arm}: {counted(len(own), 'run')} ended in error. The first: {own[0].reason}"
    if lost := sum(r.cost_usd for r in records if r.status in (ERROR, INCOMPLETE)):
        yield f"Errors and incomplete runs cost another {dollars(lost)}."
    for row in overall.arms:
        if unpriced := row.conduct.unpriced_answers:
            yield f"{row.arm}: no price is known for {counted(unpriced, 'answer')}, taken as $0."


def _seedless(tasks: Sequence[Section]) -> Iterator[str]:
    def is_alike(runs: list[Record]) -> bool:
        return len(runs) > 1 and len({run.course for run in runs}) == 1

    if names := [each.title for each in tasks if any(map(is_alike, each.runs.values()))]:
        yield (
            f"In {', '.join(names)}, an arm played every seed alike, event for event. "
            "More seeds narrow its interval, but try nothing new."
        )
