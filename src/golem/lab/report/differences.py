"""One arm against another, on the seeds that both played."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from golem.lab.report import statistics
from golem.lab.report.measures import Trials, share_solved, times_to
from golem.lab.report.record import SUCCESS
from golem.lab.report.wording import counted, duration, figure, p_value

Measure = Literal["success", "seconds"]
MEASURES: tuple[Measure, ...] = ("success", "seconds")


@dataclass
class DifferenceRow:
    """`arm` less `baseline`: a share of trials, or the median in seconds to success."""

    task: str | None
    arm: str
    baseline: str
    measure: Measure
    pairs: int
    higher: float
    """The pairs in which the arm's value is the higher."""
    lower: float
    difference: float
    low: float | None
    high: float | None
    p: float
    p_corrected: float = 1.0
    within_noise: bool = True
    sentence: str = ""


def compare(
    task: str | None, arm: str, baseline: str, trials: dict[str, Trials]
) -> Iterator[DifferenceRow]:
    theirs = trials[baseline]
    pairs = [(trial, theirs[key]) for key, trial in trials[arm].items() if key in theirs]
    if gaps := [share_solved(one) - share_solved(other) for one, other in pairs]:
        yield DifferenceRow(task, arm, baseline, "success", len(gaps), *_of_success(gaps))
    times = ((times_to(SUCCESS, one), times_to(SUCCESS, other)) for one, other in pairs)
    if gaps := [round(median(one) - median(other), 6) for one, other in times if one and other]:
        yield DifferenceRow(task, arm, baseline, "seconds", len(gaps), *_of_times(gaps))


def judge(family: Sequence[DifferenceRow]) -> None:
    """Corrects for how many there are, and says what each amounts to."""
    for row, p in zip(family, statistics.holm([row.p for row in family]), strict=True):
        row.p_corrected, row.within_noise = p, p >= statistics.ALPHA
        row.sentence = f"{_finding(row)} {_verdict(row, len(family))}"


def signed(row: DifferenceRow, value: float) -> str:
    size = figure(abs(value) * 100, 1) if row.measure == "success" else duration(abs(value))
    return f"{'+' if value > 0 else '-'}{size}" if value else size


def interval_of(row: DifferenceRow) -> str:
    if row.low is None or row.high is None:
        return "no interval"
    return f"{signed(row, row.low)} to {signed(row, row.high)}"


def _of_success(gaps: list[float]) -> tuple[float, float, float, float, float, float]:
    wins = math.fsum(gap for gap in gaps if gap > 0)
    losses = math.fsum(-gap for gap in gaps if gap < 0)
    low, high = statistics.tango(wins, losses, len(gaps))
    difference = round((wins - losses) / len(gaps), 12)
    return wins, losses, difference, low, high, statistics.sign_test(wins, losses)


def _of_times(gaps: list[float]) -> tuple[int, int, float, float | None, float | None, float]:
    slower, faster = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    low, high = statistics.median_interval(gaps) or (None, None)
    return slower, faster, median(gaps), low, high, statistics.sign_test(slower, faster)


def _finding(row: DifferenceRow) -> str:
    size = signed(row, abs(row.difference)).removeprefix("+")
    interval = "" if row.low is None else f" (95% interval {interval_of(row)})"
    if row.measure == "success":
        how = f"{size} points {'more' if row.difference > 0 else 'less'} often than"
        how = how if row.difference else "as often as"
        where = counted(row.pairs, "shared trial")
        return f"{row.arm} succeeded {how} {row.baseline} on {where}{interval}."
    how = f"{size} {'slower' if row.difference > 0 else 'faster'} than"
    how = how if row.difference else "as fast as"
    where = f"the {counted(row.pairs, 'trial')} that both solved"
    return f"At the median, {row.arm} was {how} {row.baseline} on {where}{interval}."


def _verdict(row: DifferenceRow, comparisons: int) -> str:
    p = p_value(row.p_corrected)
    if not row.within_noise:
        return f"The difference is more than noise ({p})."
    if not row.higher + row.lower:
        return "No trial differed, so any difference is within noise."
    if row.p < statistics.ALPHA:
        return f"Among {comparisons} comparisons, that is within noise ({p})."
    if row.higher + row.lower < statistics.FEWEST_TELLING_PAIRS:
        needed = statistics.FEWEST_TELLING_PAIRS
        return f"That is within noise ({p}): it takes at least {needed} trials that differ."
    return f"That is within noise ({p})."
