"""Where the page's marks go. Every position is a percentage, so that plots fit any width."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from golem.lab.report.differences import DifferenceRow, Measure, interval_of, signed
from golem.lab.report.findings import Section
from golem.lab.report.measures import milestones_in_order, times_to
from golem.lab.report.tables import solved
from golem.lab.report.wording import counted, figure, p_value, percent, percent_range

MARGIN = 1.05
"""So that a curve's last step is clear of the frame."""
ROUND_SECONDS = (1, 2, 4, 10, 20, 30, 40, 60, 90, 120, 240, 360, 600, 1200, 1800, 2400, 3600)
"""Each has a round half."""


class Mark(NamedTuple):
    """One line of a plot: a dot in its interval."""

    arm: str
    against: str
    at: float | None
    span: tuple[float, float] | None
    value: str
    detail: str
    is_faint: bool = False
    sentence: str = ""


class Plot(NamedTuple):
    marks: list[Mark]
    ticks: Sequence[str]


class Curves(NamedTuple):
    milestone: str
    paths: dict[str, str]
    """By arm, in a square of 100."""
    ticks: Sequence[str]


def intervals(section: Section) -> Plot:
    marks = []
    for row in section.arms:
        low, high, rate = row.success_low, row.success_high, row.success_rate
        span = None if low is None or high is None else (_place(low), _place(high))
        errors = f" · {counted(row.errors, 'error')}" if row.errors else ""
        detail = f"{solved(row)} · {percent_range(low, high)}" if span else "no counted run"
        at = None if rate is None else _place(rate)
        marks.append(Mark(row.arm, "", at, span, percent(rate), detail + errors))
    return Plot(marks, ("0%", "50%", "100%"))


def differences(section: Section, measure: Measure) -> Plot:
    rows = [row for row in section.differences if row.measure == measure]
    if measure == "success":
        return Plot([_difference(row, 1) for row in rows], ("-100", "0", "+100"))
    ends = (abs(end or 0) for row in rows for end in (row.difference, row.low, row.high))
    reach = _round_up(max(ends, default=0))
    ticks = (f"-{_tick(reach)}", "0", f"+{_tick(reach)}")
    return Plot([_difference(row, reach) for row in rows], ticks)


def curves(section: Section) -> Iterator[Curves]:
    """The share of all runs that had reached each milestone, over time."""
    runs = [run for own in section.runs.values() for run in own]
    times = [reached.seconds for run in runs for reached in run.milestones.values()]
    if not times:
        return
    end = _round_up(max(times) * MARGIN)
    for name in milestones_in_order(runs):
        paths = {arm: _steps(times_to(name, o), len(o), end) for arm, o in section.runs.items()}
        yield Curves(name, paths, ("0", _tick(end / 2), _tick(end)))


def death_bars(section: Section) -> Plot:
    most = math.ceil(max(row.deaths / row.runs for row in section.deaths))
    marks = [
        Mark(
            row.arm,
            row.cause,
            _place(row.deaths / row.runs / most),
            None,
            figure(row.deaths),
            f"in {counted(row.runs, 'run')}",
        )
        for row in section.deaths
    ]
    return Plot(marks, ("0", figure(most / 2), figure(most)))


def _difference(row: DifferenceRow, reach: float) -> Mark:
    def place(value: float) -> float:
        return _place((value / reach + 1) / 2)

    span = None if row.low is None or row.high is None else (place(row.low), place(row.high))
    verdict = "within noise" if row.within_noise else p_value(row.p_corrected)
    value, detail = signed(row, row.difference), f"{interval_of(row)} · {verdict}"
    at = place(row.difference)
    return Mark(row.arm, row.baseline, at, span, value, detail, row.within_noise, row.sentence)


def _steps(times: Sequence[float], runs: int, end: float) -> str:
    heights = {_place(time / end): _place(1 - done / runs) for done, time in enumerate(times, 1)}
    return "".join(["M0 100", *(f"H{x}V{y}" for x, y in heights.items()), "H100"])


def _place(share: float) -> float:
    return round(share * 100, 2)


def _round_up(seconds: float) -> float:
    hour = ROUND_SECONDS[-1]
    return next((r for r in ROUND_SECONDS if r >= seconds), -(-seconds // hour) * hour)


def _tick(seconds: float) -> str:
    return f"{seconds:g} s" if seconds < 120 else f"{seconds / 60:g} min"
