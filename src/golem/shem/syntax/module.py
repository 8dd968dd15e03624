"""A parsed file, joined to the files that it uses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from golem.shem.syntax import tree


class Definition(NamedTuple):
    module: "Module"
    declaration: tree.Script | tree.Let


@dataclass(frozen=True, eq=False)
class Module:
    path: str | None
    """As `use` names it. None for text that is no file."""
    file: tree.File
    used: tuple["Module", ...]
    names: dict[str, Definition] = field(default_factory=dict, repr=False)
    """Its scripts and constants, and those of the files that it uses directly (but no `main`)."""

    @property
    def declarations(self) -> list[tree.Script | tree.Let]:
        constants = [each for each in self.file.statements if isinstance(each, tree.Let)]
        return [*constants, *self.file.scripts]

    def declares(self, name: str) -> bool:
        return name in self.names and self.names[name].module is self

    def nodes(self) -> Iterator[tree.Node]:
        for top in (*self.file.statements, *self.file.scripts, *self.file.reflexes):
            yield from tree.walk(top)

    @property
    def entry(self) -> tree.Script | None:
        """`main`, or the script named like the file."""
        scripts = {script.name: script for script in self.file.scripts}
        stem = (self.path or "").rpartition("/")[2]
        return scripts.get("main") or scripts.get(stem.replace("-", "_"))
