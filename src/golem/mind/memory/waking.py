"""Fits what a character reads on waking into its budget, with a share for every part."""

from collections.abc import Sequence
from typing import NamedTuple

from golem.mind.memory.wording import one_line, within_bytes

BYTES_PER_TOKEN = 3
MAX_LINE_CHARACTERS = 2000
MAX_LINE_SHARE = 1 / 3


class Part(NamedTuple):
    title: str
    lines: Sequence[str]
    """The most important first."""
    backwards: bool = False
    """Shown in the reverse order, as a journal's latest entries are."""


def fitted(parts: Sequence[Part], tokens: int) -> str:
    """The parts take a line in turn. One whose next line does not fit takes no more."""
    room = tokens * BYTES_PER_TOKEN
    longest = int(room * MAX_LINE_SHARE)
    taken: list[list[str]] = [[] for _ in parts]
    takers = list(zip(parts, taken, strict=True))
    while takers := [(part, lines) for part, lines in takers if len(lines) < len(part.lines)]:
        for part, lines in list(takers):
            line = within_bytes(one_line(part.lines[len(lines)], MAX_LINE_CHARACTERS), longest)
            size = len((f"- {line}\n" + ("" if lines else f"{part.title}:\n")).encode())
            if size > room:
                takers.remove((part, lines))
            else:
                lines.append(f"- {line}")
                room -= size
    return "\n".join(
        "\n".join([f"{part.title}:", *(reversed(lines) if part.backwards else lines)])
        for part, lines in zip(parts, taken, strict=True)
        if lines
    )
