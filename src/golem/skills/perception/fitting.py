"""Cutting a scene down until its text fits the verbosity's budget."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from golem.core.tables.perception import Verbosity
from golem.skills.perception.scene import Scene

Renderer = Callable[[Scene, Verbosity], str]

BUDGET_TOKENS: dict[Verbosity, int] = {"terse": 105, "standard": 290, "verbose": 900}
MAX_ENTRIES = 40
"""No budget holds more of one list."""

_TURNS: dict[str, tuple[float, float]] = {
    "hostiles": (0, 12),
    "hazards": (1, 17),
    "players": (2, 14),
    "carried": (3, 1.5),
    "effects": (4, 8),
    "resources": (6, 6),
    "worn": (7, 1),
    "stations": (9, 10),
    "animals": (11, 16),
    "drops": (13, 16),
    "land": (15, 0),
    "lurking": (19, 20),
    "elsewhere": (22, 12),
}
"""When the first entry of each list is let in, and how much later each further one is."""
_FAR_HAZARD_BLOCKS = 8
_FAR_HAZARD_TURN = 14
_COUNTED_BY_HEAD = ("hostiles", "lurking", "animals")
_PIECE = re.compile(
    r'(?<!\w)[A-Za-z]{1,5}|[A-Za-z]{1,3}| (?=\d)|":[{\["]|","|[\]"),:{}\[]{1,2}|[^ ]'
)


def count_tokens(text: str, names: Iterable[str] = ()) -> int:
    """Errs high for the usual tokenizers: every digit is one, and a word is several.

    Others chose the `names`, which may take a token for each byte.
    """
    extra = sum(len(name.encode()) - len(_PIECE.findall(name)) for name in names)
    return len(_PIECE.findall(text)) + extra


def fit(scene: Scene, render: Renderer, verbosity: Verbosity) -> str:
    """Lets entries in by turns. A list whose next entry is too long gets no more."""

    def overflows(let_in: list[str]) -> bool:
        part = _cut(scene, let_in)
        return count_tokens(render(part, verbosity), _names_in(part)) > BUDGET_TOKENS[verbosity]

    waiting = _order(scene)
    count = bisect_left(range(len(waiting)), True, key=lambda last: overflows(waiting[: last + 1]))
    let_in, full = waiting[:count], set[str]()
    for name in waiting[count:]:
        if name in full or overflows([*let_in, name]):
            full.add(name)
        else:
            let_in.append(name)
    return render(_cut(scene, let_in), verbosity)


def _order(scene: Scene) -> list[str]:
    """A list's name for each of its entries, in the order in which they are let in."""
    turns = dict(_TURNS)
    if scene.hazards and scene.hazards[0].distance > _FAR_HAZARD_BLOCKS:
        turns["hazards"] = _FAR_HAZARD_TURN, turns["hazards"][1]
    entries = (
        (first + number * gap, name)
        for name, (first, gap) in turns.items()
        for number in range(min(len(getattr(scene, name)), MAX_ENTRIES))
    )
    return [name for _, name in sorted(entries)]


def _cut(scene: Scene, let_in: list[str]) -> Scene:
    lists: dict[str, Any] = {}
    untold = {}
    for name in _TURNS:
        entries, count = getattr(scene, name), let_in.count(name)
        if name == "land":  # half a horizon would mislead
            lists[name] = entries if count == len(entries) else ()
            continue
        lists[name], rest = entries[:count], entries[count:]
        if rest:
            untold[name] = sum(e.count for e in rest) if name in _COUNTED_BY_HEAD else len(rest)
    return replace(scene, **lists, untold=untold)


def _names_in(scene: Scene) -> list[str]:
    seen = (*scene.players, *scene.hostiles, *scene.lurking, *scene.animals, *scene.drops)
    return [*(s.name for s in seen if s.name), *(player.name for player in scene.elsewhere)]
