"""The tables as people read them, in the terminal and on the page."""

from collections.abc import Sequence
from typing import NamedTuple

from golem.lab.report.findings import Section
from golem.lab.report.measures import ArmRow
from golem.lab.report.wording import MISSING, dollars, duration, figure, percent, percent_range


class Table(NamedTuple):
    title: str
    legend: str
    names: Sequence[str]
    """The headings of the columns of text, which come first."""
    figures: Sequence[str]
    rows: Sequence[Sequence[str]]


def solved(row: ArmRow) -> str:
    return f"{figure(row.successes)}/{row.trials}"


def success(section: Section) -> Table:
    rows = [
        (
            row.arm,
            solved(row),
            percent(row.success_rate),
            percent_range(row.success_low, row.success_high),
            str(row.errors),
            _cost_per_success(row),
        )
        for row in section.arms
    ]
    legend = "With 95% Wilson intervals. An error is neither a success nor a failure."
    return Table("Success", legend, ["arm"], ["solved", "rate", "95%", "errors", "$/success"], rows)


def cost(section: Section) -> Table:
    rows = [
        (row.arm, figure(row.runs), dollars(row.cost_usd), _cost_per_success(row))
        for row in section.arms
    ]
    has_any = any(row.cost_usd or row.conduct.unpriced_answers for row in section.arms)
    legend = "What failures cost is charged to the successes."
    return Table("Cost", legend, ["arm"], ["runs", "spent", "per success"], rows if has_any else [])


def conduct(section: Section) -> Table:
    rows = [
        (
            row.arm,
            figure(own.decisions),
            figure(own.false_claims),
            figure(own.repeated_calls),
            f"{own.changes_of_course}/{own.failures_followed}"
            if own.failures_followed
            else MISSING,
        )
        for row, own in ((row, row.conduct) for row in section.arms if row.runs)
    ]
    legend = "Totals. Changed course: after a failed call, how often the next was another."
    figures = ["decisions", "false claims", "repeats", "changed course"]
    return Table("Conduct", legend, ["arm"], figures, rows)


def cooperation(section: Section) -> Table:
    counts = {
        row.arm: (row.runs, own.messages, own.handovers, own.items_handed_over)
        for row, own in ((row, row.conduct) for row in section.arms if row.runs)
    }
    rows = [(arm, *map(figure, own)) for arm, own in counts.items()]
    has_any = any(any(own[1:]) for own in counts.values())
    figures = ["runs", "messages", "hand-overs", "items"]
    return Table("Messages and hand-overs", "Totals.", ["arm"], figures, rows if has_any else [])


def milestones(section: Section) -> Table:
    rows = [
        (
            row.milestone,
            row.arm,
            f"{row.reached}/{row.runs}",
            duration(row.median_seconds),
            figure(row.median_decisions),
            duration(row.half_by_seconds),
        )
        for row in section.milestones
    ]
    legend = (
        "Time and decisions are medians of the runs that got there. "
        "Half by: when half of all runs had."
    )
    figures = ["reached", "time", "decisions", "half by"]
    return Table("Milestones", legend, ["milestone", "arm"], figures, rows)


def deaths(section: Section) -> Table:
    rows = [(row.arm, row.cause, figure(row.deaths), figure(row.runs)) for row in section.deaths]
    return Table("Deaths", "By cause.", ["arm", "cause"], ["deaths", "runs"], rows)


def scores(section: Section) -> Table:
    rows = [
        (row.arm, row.agent, f"{row.successes}/{row.runs}", figure(row.mean_score, 2))
        for row in section.scores
    ]
    is_team = len({row.agent for row in section.scores}) > 1
    legend = "Each agent's own result, under the run's stance."
    figures = ["succeeded", "mean score"]
    return Table("Scores", legend, ["arm", "agent"], figures, rows if is_team else [])


def _cost_per_success(row: ArmRow) -> str:
    if row.cost_per_success_usd is not None and row.conduct.unpriced_answers:
        return f">{dollars(row.cost_per_success_usd)}" if row.cost_usd else "unknown"
    return dollars(row.cost_per_success_usd)
