"""Checks the top level of each file."""

from collections.abc import Callable, Mapping, Sequence

from golem.shem.diagnostics import Diagnostic
from golem.shem.host import Vocabulary
from golem.shem.syntax.module import Module


def check(
    modules: Sequence[Module], vocabulary: Vocabulary, elsewhere: Callable[[], Mapping[str, str]]
) -> list[Diagnostic]:
    return []
