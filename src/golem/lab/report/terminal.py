"""The report as plain text, 80 columns wide."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from golem.lab.report import tables
from golem.lab.report.arms import NO_MODEL
from golem.lab.report.findings import Findings, Section
from golem.lab.report.tables import Table
from golem.lab.report.wording import MISSING, counted, dollars, duration, plain

WIDTH = 80
INDENT = GAP = "  "
MIN_NAME_COLUMNS = 8
MAX_NOTES_SHOWN = 10
_WORDS = re.compile(rf"{re.escape(NO_MODEL.strip())}\S*|\S+")
_TABLES: dict[str, list[Callable[[Section], Table]]] = {
    "arms": [tables.success, tables.conduct, tables.cooperation],
    "milestones": [tables.milestones],
    "deaths": [tables.deaths],
    "scores": [tables.scores],
}


def as_text(findings: Findings, only: str | None = None) -> str:
    """`only` names one of the tables."""
    sections = sorted(findings.sections, key=lambda section: section.task is None)
    blocks = [
        _aligned({section.title: build(section) for section in sections})
        for name, builders in _TABLES.items()
        for build in builders
        if only in (None, name)
    ]
    if only in (None, "differences"):
        blocks.append(list(_differences(sections, is_brief=only is None)))
    if only == "runs":
        blocks.append(_aligned({each.title: _runs(each) for each in findings.tasks}))
    if not any(blocks):
        blocks = [[f"These runs have no {only} to show."]]
    blocks = [_wrapped(findings.headline, WIDTH), *blocks, notes_of(findings)]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def notes_of(findings: Findings) -> list[str]:
    notes = findings.notes[:MAX_NOTES_SHOWN]
    if more := len(findings.notes) - len(notes):
        notes.append(f"--json and --html list {counted(more, 'more note')}.")
    return ["Notes", *(line for note in notes for line in _item(note))] if notes else []


def _differences(sections: Sequence[Section], is_brief: bool) -> Iterator[str]:
    if not any(section.differences for section in sections):
        return
    yield "Paired differences"
    yield "A trial is a task and a seed. Each p is corrected for the number of comparisons."
    quiet = 0
    for section in sections:
        shows_all = not is_brief or section is sections[-1]
        rows = [row for row in section.differences if shows_all or not row.within_noise]
        quiet += len(section.differences) - len(rows)
        if rows:
            yield from _wrapped(section.title, WIDTH)
            yield from (line for row in rows for line in _item(row.sentence))
    if quiet:
        rest = f"Within noise too: {counted(quiet, 'comparison')} on single tasks."
        yield from _wrapped(f"{rest} See --table differences.", WIDTH)


def _runs(section: Section) -> Table:
    rows = [
        (
            run.arm,
            MISSING if run.seed is None else str(run.seed),
            "copy" if run.is_copy else run.status,
            duration(run.seconds),
            str(run.conduct.decisions),
            dollars(run.cost_usd),
        )
        for run in section.records
    ]
    legend = "--csv, --json and --html add each run's log, reason and last words."
    return Table("Runs", legend, ["arm"], ["seed", "status", "time", "decisions", "cost"], rows)


def _aligned(by_title: dict[str, Table]) -> list[str]:
    """Tables of one kind, under one heading."""
    filled = {title: table for title, table in by_title.items() if table.rows}
    if not filled:
        return []
    first = next(iter(filled.values()))
    names, headings = len(first.names), [*first.names, *first.figures]
    widths = _widths(first, [row for table in filled.values() for row in table.rows])
    lines = [first.title, *_wrapped(first.legend, WIDTH), *_row(headings, widths, names)]
    for title, table in filled.items():
        lines += _wrapped(title, WIDTH)
        for above, row in itertools.pairwise([[""], *table.rows]):
            cells = ["", *row[1:]] if names > 1 and row[0] == above[0] else row
            lines += _row(cells, widths, names)
    return lines


def _widths(table: Table, rows: Sequence[Sequence[str]]) -> list[int]:
    """Headings of figures may fold. Names give way until it fits, the widest first."""
    folded = [max(heading.split(), key=len) for heading in table.figures]
    for headings in (table.figures, folded):
        columns = zip([*table.names, *headings], *rows, strict=True)
        widths = [min(max(cell_len(plain(cell)) for cell in column), WIDTH) for column in columns]
        if sum(widths) + len(GAP) * len(widths) <= WIDTH:
            break
    while sum(widths) + len(GAP) * len(widths) > WIDTH:
        widest = max(range(len(table.names)), key=widths.__getitem__)
        if widths[widest] <= MIN_NAME_COLUMNS:
            widest = widths.index(max(widths))
        widths[widest] -= 1
    return widths


def _row(cells: Sequence[str], widths: Sequence[int], names: int) -> Iterator[str]:
    folded = itertools.starmap(_wrapped, zip(cells, widths, strict=True))
    for parts in itertools.zip_longest(*folded, fillvalue=""):
        left = map(set_cell_size, parts[:names], widths)
        right = map(str.rjust, parts[names:], widths[names:])
        yield (INDENT + GAP.join([*left, *right])).rstrip()


def _item(text: str) -> list[str]:
    first, *rest = _wrapped(text, WIDTH - 2 * len(INDENT))
    return [f"{INDENT}- {first}", *(2 * INDENT + line for line in rest)]


def _wrapped(text: str, columns: int) -> list[str]:
    """By the columns that characters take, which textwrap does not know."""
    text = plain(text)
    if cell_len(text) <= columns:
        return [text]
    lines: list[str] = []
    for word in _WORDS.findall(text):
        if lines and cell_len(joined := f"{lines[-1]} {word}") <= columns:
            lines[-1] = joined
        else:
            lines += chop_cells(word, columns)
    return lines or [""]
