"""What the checker knows at one point of a file, and what it has found."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from golem.shem.diagnostics import Diagnostic
from golem.shem.host import ANY, Parameter, Type, Vocabulary
from golem.shem.syntax import tree

MAX_FINDINGS = 50
"""Of errors, and of warnings."""


class TooManyErrors(Exception):
    pass


class Findings:
    def __init__(self, vocabulary: Vocabulary, elsewhere: Callable[[], Mapping[str, str]]) -> None:
        self.vocabulary = vocabulary
        self.scripts_elsewhere = functools.cache(elsewhere)
        self.ids = functools.cache(lambda kind: dict.fromkeys(vocabulary.ids[kind]()))
        self.compared_ids = 0
        """How many were unknown. Each costs a search of the registry."""
        self.errors: dict[Diagnostic, None] = {}
        self.warnings: list[Diagnostic] = []
        self.types: dict[tree.Node, Type] = {}
        """Of every expression so far."""
        self.texts: dict[tree.Node, tree.Literal] = {}
        """The string that a name is known to hold."""

    def error(self, node: tree.Node, message: str, suggestion: str = "") -> None:
        self.errors[Diagnostic(node.at, message, suggestion)] = None
        if len(self.errors) >= MAX_FINDINGS:
            raise TooManyErrors

    def warn(self, node: tree.Node, message: str, suggestion: str = "") -> None:
        if len(self.warnings) < MAX_FINDINGS:
            self.warnings.append(Diagnostic(node.at, message, suggestion, is_warning=True))

    def duplicates(self, kind: str, named: Iterable[tuple[str, tree.Node]]) -> None:
        first: dict[str, tree.Node] = {}
        for name, node in named:
            if first.setdefault(name, node) is not node:
                advice = f"The first is on line {first[name].at.line}. Rename or remove one."
                self.error(node, f"Duplicate {kind} {name[:100]!r}.", advice)


@dataclass(frozen=True)
class Variable:
    type: Type = ANY
    declared: Type | None = None
    """What every value given to it must fit."""
    constant: bool = False
    value: tree.Expression | None = None
    """What it holds for as long as it lives."""


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[Parameter, ...]
    result: Type


@dataclass
class Frame:
    """The body of a script, a lambda, a spawn or a listener: what `return` ends."""

    result: Type | None = None
    loops: int = 0


@dataclass
class _Level:
    frame: Frame
    variables: dict[str, Variable] = field(default_factory=dict)
    later: dict[str, tree.Let] = field(default_factory=dict)


class Scopes:
    def __init__(self) -> None:
        self._levels = [_Level(Frame())]

    @property
    def frame(self) -> Frame:
        return self._levels[-1].frame

    @contextlib.contextmanager
    def nested(self, frame: Frame | None = None) -> Iterator[None]:
        self._levels.append(_Level(frame or self.frame))
        try:
            yield
        finally:
            self._levels.pop()

    def expect(self, statements: Iterable[tree.Statement]) -> None:
        """Note what this block will declare: code that runs later may already refer to it."""
        for statement in statements:
            while isinstance(statement, tree.Timeout):
                statement = statement.body
            if isinstance(statement, tree.Let):
                self._levels[-1].later.setdefault(statement.name, statement)

    def declare(self, name: str, variable: Variable) -> bool:
        """False if this block has the name already."""
        variables = self._levels[-1].variables
        is_new = name not in variables
        variables[name] = variable
        return is_new

    def find(self, name: str) -> Variable | None:
        for level in reversed(self._levels):
            if name in level.variables:
                return level.variables[name]
            if name in level.later and level.frame is not self.frame:
                return Variable(constant=level.later[name].constant)
        return None

    def declared_later(self, name: str) -> tree.Let | None:
        return next((each.later[name] for each in self._levels[::-1] if name in each.later), None)

    def names(self) -> list[str]:
        return [name for level in self._levels for name in level.variables]
