"""A predicate together with whom it is judged on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from golem.ability.predicates import GaveUp, Predicate
from golem.lab.dossier import Dossier


@dataclass(frozen=True)
class _InWords:
    """Stands in for a predicate that a mind cannot work on by itself. It can only be read."""

    words: str

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Demand:
    """It holds if the predicate holds for any of its subjects."""

    predicate: Predicate
    subjects: tuple[Dossier, ...]

    def holds(self) -> bool:
        for subject in self.subjects:  # noqa: SIM110  (a generator would double the cost of a tick)
            if self.predicate.holds(subject):
                return True
        return False

    def describe(self, to: Dossier) -> str:
        return str(self.predicate) + ("" if to in self.subjects else f" ({self.subjects[0].name})")

    def shown(self, to: Dossier) -> Predicate:
        """What that agent's mind may know of it."""
        if isinstance(self.predicate, GaveUp):  # its name would be the task's answer
            return cast(Predicate, _InWords("what the goal asks for"))
        if to in self.subjects:
            return self.predicate
        return cast(Predicate, _InWords(self.describe(to)))


def demands(
    predicates: Iterable[Predicate], usual: Sequence[Dossier], by_name: Mapping[str, Dossier]
) -> list[Demand]:
    """Each is about the agent that it names, or else the `usual` ones. Names are in lower case."""
    return [Demand(p, (by_name[p.agent.lower()],) if p.agent else tuple(usual)) for p in predicates]
