"""What is wrong with a script, and where."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from golem.core.errors import MAX_QUOTED_CHARACTERS, BadInput

MAX_SHOWN_DIAGNOSTICS = 20
MAX_SHOWN_COLUMNS = 110
SUGGESTIONS = 3


@dataclass(frozen=True)
class Source:
    name: str
    """What messages call it: a path, as a rule."""
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Spot:
    """Lines and columns count from 1."""

    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    @property
    def line_text(self) -> str:
        return self.source.text.split("\n", self.line)[self.line - 1]

    def excerpt(self) -> str:
        """The line, cut to a readable length, and a caret beneath this column."""
        text = "".join(c if c.isprintable() else " " for c in self.line_text)
        start = max(0, self.column - 1 - MAX_SHOWN_COLUMNS // 2)
        if len(text) <= MAX_SHOWN_COLUMNS:
            start = 0
        end = start + MAX_SHOWN_COLUMNS
        before = ("…" if start else "") + text[start : self.column - 1]
        after = text[self.column - 1 : end] + ("…" if end < len(text) else "")
        return f"  {before}{after}".rstrip() + f"\n  {' ' * _width(before)}^"


@dataclass(frozen=True)
class Diagnostic:
    at: Spot
    message: str
    suggestion: str = ""
    is_warning: bool = False

    def __str__(self) -> str:
        label = "warning: " if self.is_warning else ""
        advice = f"\n  {self.suggestion}" if self.suggestion else ""
        return f"{self.at}: {label}{self.message}\n{self.at.excerpt()}{advice}"


class Rejected(BadInput):
    """The script cannot run. `diagnostics` holds its errors, then its warnings."""

    exit_code = 1

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(sorted(diagnostics, key=lambda found: found.is_warning))
        super().__init__(render([found for found in self.diagnostics if not found.is_warning]))


def rejection(at: Spot, message: str, suggestion: str = "") -> Rejected:
    return Rejected([Diagnostic(at, message, suggestion)])


def render(diagnostics: Sequence[Diagnostic]) -> str:
    shown = [str(found) for found in diagnostics[:MAX_SHOWN_DIAGNOSTICS]]
    if len(diagnostics) > len(shown):
        shown.append(f"… and {len(diagnostics) - len(shown)} more.")
    return "\n".join(shown)


def did_you_mean(name: str, valid: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that offers the nearest few, or "" if none is near."""
    wanted = name[:MAX_QUOTED_CHARACTERS].lower()
    nearest = difflib.get_close_matches(wanted, sorted(set(valid)), SUGGESTIONS, cutoff)
    return f"Did you mean {either([repr(each) for each in nearest])}?" if nearest else ""


def either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 0 if unicodedata.combining(c) else 1
        for c in text
    )
