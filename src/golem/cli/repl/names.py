"""What can be named at the prompt: built-ins, ids, and the scripts of the character and library."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from golem.ability.registry import ABILITIES
from golem.core.errors import BadInput
from golem.shem.game.vocabulary import vocabulary
from golem.shem.host import ANY, Parameter, type_of
from golem.shem.scripts import REFLEXES, Scripts
from golem.shem.syntax import tree
from golem.shem.syntax.parser import parse

_DECLARED = re.compile(r"^[ \t]*script\s+(\w+)\s*\(", re.MULTILINE)


class Names:
    def __init__(self, workspace: Path) -> None:
        self.vocabulary = vocabulary()
        self._scripts = Scripts(workspace)

    def paths(self) -> list[str]:
        return [path for path in self._scripts.paths() if not path.startswith(REFLEXES)]

    def homes(self) -> dict[str, str]:
        """The file of each script that a `use` would bring. Its own come before the library's."""
        homes: dict[str, str] = {}
        for path in self.paths():
            with contextlib.suppress(BadInput):
                for name in _DECLARED.findall(self._scripts.resolve(path) or ""):
                    if name != "main" and name not in self.vocabulary.functions:
                        homes.setdefault(name, path)
        return homes

    def parameters(self, name: str) -> tuple[Parameter, ...] | None:
        if builtin := self.vocabulary.functions.get(name):
            return builtin.parameters
        if path := self.homes().get(name):
            with contextlib.suppress(BadInput):  # the run will say what is wrong with the file
                declared = parse(self._scripts.resolve(path) or "").scripts
                return next((parameters_of(s) for s in declared if s.name == name), ())
            return ()
        return None

    def only_looks(self, name: str) -> bool:
        builtin = self.vocabulary.functions.get(name)
        if builtin is None or name == "send_chat":
            return False
        return not ABILITIES[name].drives if name in ABILITIES else not builtin.blocks

    def ids(self, kinds: set[str]) -> Iterator[str]:
        for kind, listing in self.vocabulary.ids.items():
            if kind in kinds:
                yield from listing()


def parameters_of(script: tree.Script) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(each.name, type_of(each.type.name) if each.type else ANY)
        for each in script.parameters
    )
