"""The report for programs: the same flat tables as JSON and as CSV."""

import csv
import dataclasses
import io
import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from golem.lab.report.arms import has_model
from golem.lab.report.differences import DifferenceRow
from golem.lab.report.findings import Findings
from golem.lab.report.measures import DeathRow, MilestoneRow, ScoreRow
from golem.lab.report.record import Record
from golem.lab.report.wording import plain

REPORT_FORMAT = 1
TABLES = ("arms", "differences", "milestones", "deaths", "scores", "runs")
SIGNIFICANT_DIGITS = 9
FORMULA_STARTS = ("=", "+", "-", "@")
_MAY_BE_EMPTY = {
    "differences": DifferenceRow,
    "milestones": MilestoneRow,
    "deaths": DeathRow,
    "scores": ScoreRow,
}

Row = dict[str, Any]


def as_json(findings: Findings, only: str | None = None) -> str:
    tables = {table: _rows(findings, table) for table in TABLES if only in (None, table)}
    whole = {"format": REPORT_FORMAT, "baseline": findings.baseline, **tables}
    return json.dumps({**whole, "notes": findings.notes}, indent=2)


def as_csv(findings: Findings, table: str) -> str:
    rows, text = _rows(findings, table), io.StringIO()
    # All text is quoted, or a spreadsheet that splits at semicolons would find cells inside it.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    columns = rows[0] if rows else (f.name for f in dataclasses.fields(_MAY_BE_EMPTY[table]))
    text.write(",".join(columns) + "\n")
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue()


def _rows(findings: Findings, table: str) -> list[Row]:
    sections = (findings.overall, *findings.tasks)
    rows: Iterable[Row] = (
        map(_run_row, findings.records)
        if table == "runs"
        else (dataclasses.asdict(row) for section in sections for row in getattr(section, table))
    )
    return [_flat(row) for row in rows]


def _flat(row: Row) -> Row:
    row.update(row.pop("conduct", {}))
    return {
        name: float(f"{value:.{SIGNIFICANT_DIGITS}g}") if isinstance(value, float) else value
        for name, value in row.items()
    }


def _run_row(record: Record) -> Row:
    return {
        "task": record.task,
        "arm": record.arm,
        "mind": record.mind,
        "has_model": has_model(record.mind),
        "conditions": record.conditions,
        "seed": record.seed,
        "status": record.status,
        "counted": record.counts,
        "game_seconds": record.seconds,
        "cost_usd": record.cost_usd,
        **vars(record.conduct),
        "milestones": {name: reached._asdict() for name, reached in record.milestones.items()},
        "causes_of_death": dict(record.causes_of_death),
        "scores": {agent: scored.score for agent, scored in record.scores.items()},
        "reason": record.reason,
        "last_words": record.last_words,
        "log": str(record.log),
    }


def _cell(value: object) -> object:
    if isinstance(value, bool | dict):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    text = plain(value)
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula else text
