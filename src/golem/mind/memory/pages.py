"""Markdown as headings and the lines under them. Lines that are not changed are kept as typed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from golem.mind.memory.shelf import Form
from golem.mind.memory.wording import key_of

_HEADING = re.compile(r" {0,3}(?:#{2,6}|#\s)(.*)")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})\s*")
_BULLET = re.compile(r"\s*(?:(?:[-*+•>]|\d{1,3}[.)])(?:\s+|$)(?:\[ \]\s+)?)?")
_RULE = re.compile(r"[-*_=]*")


@dataclass
class Section:
    """What comes before the first heading has none."""

    title: str = ""
    heading: str = ""
    lines: list[str] = field(default_factory=list)

    @property
    def items(self) -> list[str]:
        """Each line that says something, without its bullet."""
        return [item for item in map(item_of, self.lines) if not _RULE.fullmatch(item)]


class Page:
    def __init__(self) -> None:
        self.sections = [Section()]

    @classmethod
    def parse(cls, text: str) -> Self:
        page, fenced = cls(), False
        fences = sum(line.startswith("```") for line in text.split("\n"))
        for line in text.split("\n"):
            fenced ^= line.startswith("```") and fences % 2 == 0
            lines = page.sections[-1].lines
            if not fenced and (heading := _HEADING.fullmatch(line)):
                page.sections.append(Section(heading[1].strip().rstrip("# "), line))
            elif not fenced and _UNDERLINE.fullmatch(line) and _ends_with_a_title(lines):
                title = lines.pop()
                page.sections.append(Section(title.strip(), f"{title}\n{line}"))
            else:
                lines.append(line)
        return page

    def render(self) -> str:
        parts = ("\n".join([s.heading, *s.lines]).strip("\n") for s in self.sections)
        return "\n\n".join(filter(None, parts)) + "\n"

    def items(self, title: str) -> list[str]:
        return [item for section in self._named(title) for item in section.items]

    def entitle(self, title: str) -> None:
        """Give an empty page its title."""
        if len(self.sections) == 1 and not self.sections[0].items:
            self.sections.append(Section(title, f"# {title}"))

    def put(self, title: str, items: Iterable[str]) -> None:
        """Replace what is under this heading. Each item is one line."""
        for section in self._named(title):
            section.lines = []
        self.section(title).lines = ["", *(f"- {item}" for item in items)]

    def add(self, title: str, item: str, most: int, expendable: re.Pattern[str]) -> None:
        self.section(title).lines = lines = _trimmed(self.section(title).lines) or [""]
        lines.append(f"- {item}")
        self.trim(title, most, expendable)

    def trim(self, title: str, most: int, expendable: re.Pattern[str]) -> None:
        """Drop the oldest of the lines that code wrote, until `most` lines are left."""
        lines = self.section(title).lines
        for _ in range(sum(map(bool, lines)) - most):
            oldest = next((line for line in lines[:-1] if expendable.match(item_of(line))), None)
            if oldest is None:
                return
            lines.remove(oldest)

    def remove(self, title: str) -> None:
        self.sections = [s for s in self.sections if key_of(s.title) != key_of(title)]

    def section(self, title: str) -> Section:
        """It is added if there is none."""
        if not self._named(title):
            self.sections.append(Section(title, f"## {title}"))
        return self._named(title)[-1]

    def _named(self, title: str) -> list[Section]:
        key = key_of(title)
        return [section for section in self.sections if key_of(section.title) == key]


PAGE = Form(Page.parse, Page.render)


def item_of(line: str) -> str:
    return _BULLET.sub("", line, count=1).strip()


def _ends_with_a_title(lines: list[str]) -> bool:
    """One line of plain text, after an empty one."""
    alone = len(lines) == 1 or (len(lines) > 1 and not lines[-2].strip())
    return alone and bool(lines[-1].strip()) and item_of(lines[-1]) == lines[-1].strip()


def _trimmed(lines: list[str]) -> list[str]:
    while lines and not lines[-1].strip():
        lines.pop()
    return lines
