"""The nodes of a parsed script. Nodes compare and hash by identity."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

from golem.shem.diagnostics import Source, Spot

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[_T]) -> type[_T]:
    return dataclass(frozen=True, eq=False)(cls)


@_node
class Node:
    at: Spot


@_node
class TypeName(Node):
    """`int`, `list<pos>`, `map<string, int>`, `entity?`."""

    name: str
    arguments: tuple[TypeName, ...] = ()
    optional: bool = False


@_node
class Parameter(Node):
    """A name that a script, a lambda, a loop, a `catch` or an event brings into scope."""

    name: str
    type: TypeName | None = None
    default: Expression | None = None


# Expressions


@_node
class Literal(Node):
    value: bool | int | float | str | None


@_node
class Duration(Node):
    milliseconds: float


@_node
class Template(Node):
    """A string with `${}` in it. The plain stretches are literals."""

    parts: tuple[Expression, ...]


@_node
class ListOf(Node):
    items: tuple[Expression, ...]


@_node
class Entry(Node):
    """`name: value`, in a map or among the arguments of a call."""

    name: str
    value: Expression


@_node
class MapOf(Node):
    entries: tuple[Entry, ...]


@_node
class Triple(Node):
    """A `pos` if all three are whole, else a `vec`."""

    x: Expression
    y: Expression
    z: Expression


@_node
class Name(Node):
    name: str


@_node
class Member(Node):
    """`at` is where the member's name is. With `?.` it is `optional`: none gives none."""

    owner: Expression
    name: str
    optional: bool = False


@_node
class Index(Node):
    owner: Expression
    index: Expression


@_node
class Call(Node):
    """A called name is a variable that holds a lambda, else a script, else a built-in."""

    callee: Expression
    arguments: tuple[Expression, ...]
    named: tuple[Entry, ...]


@_node
class Lambda(Node):
    parameters: tuple[Parameter, ...]
    body: Expression | Block


@_node
class Unary(Node):
    """`-` or `not`."""

    operator: str
    operand: Expression


@_node
class Binary(Node):
    """`+ - * / % == != < <= > >=`. `at` is where the operator is."""

    operator: str
    left: Expression
    right: Expression


@_node
class Logical(Node):
    """`and`, `or` or `??` (left unless it is none). Gives the operand that decided."""

    operator: str
    left: Expression
    right: Expression


@_node
class Conditional(Node):
    condition: Expression
    then: Expression
    otherwise: Expression


@_node
class Spawn(Node):
    body: Block


# Statements


@_node
class Block(Node):
    """A scope. A body written without braces is a block of one statement."""

    statements: tuple[Statement, ...]


@_node
class Let(Node):
    """`let` or `const`. A bare `let x` has the literal none as its value."""

    name: str
    type: TypeName | None
    value: Expression
    constant: bool
    doc: str = ""


@_node
class Assign(Node):
    """`operator` is that of a `Binary` (`+` for `+=` and `++`), or None for `=`."""

    target: Name | Member | Index
    operator: str | None
    value: Expression


@_node
class Evaluate(Node):
    """An expression on its own. `say e` is parsed as the call `say(e)`."""

    value: Expression


@_node
class If(Node):
    condition: Expression
    then: Block
    otherwise: Block | None


@_node
class For(Node):
    """`for (item of e)` or `for (index, item of e)`."""

    index: Parameter | None
    item: Parameter
    source: Expression
    body: Block


@_node
class While(Node):
    condition: Expression
    body: Block


@_node
class Repeat(Node):
    times: Expression
    body: Block


@_node
class Break(Node):
    pass


@_node
class Continue(Node):
    pass


@_node
class Return(Node):
    value: Expression | None


@_node
class Fail(Node):
    value: Expression


@_node
class Log(Node):
    value: Expression


@_node
class Wait(Node):
    duration: Expression


@_node
class WaitUntil(Node):
    condition: Expression
    limit: Expression | None
    otherwise: Block | None


@_node
class Timeout(Node):
    """`timeout d {}`, or `statement timeout d`.

    In the second form `body` is that statement, and what it declares outlives the timeout.
    """

    limit: Expression
    body: Statement
    otherwise: Block | None


@_node
class Try(Node):
    """With neither `handler` nor `cleanup`, it swallows errors as an empty `catch` would."""

    body: Block
    error: Parameter | None
    handler: Block | None
    cleanup: Block | None


@_node
class Parallel(Node):
    branches: tuple[Block, ...]


@_node
class Race(Node):
    branches: tuple[Block, ...]


@_node
class On(Node):
    """A listener, or what a reflex does. `at` is where the event's name is."""

    event: str
    parameters: tuple[Parameter, ...]
    condition: Expression | None
    body: Block


# The top level


@_node
class Use(Node):
    path: str


@_node
class Script(Node):
    name: str
    parameters: tuple[Parameter, ...]
    result: TypeName | None
    body: Block
    doc: str


@_node
class Reflex(Node):
    name: str
    priority: int | None
    trigger: On
    doc: str


@dataclass(frozen=True, eq=False)
class File:
    source: Source
    uses: tuple[Use, ...]
    scripts: tuple[Script, ...]
    reflexes: tuple[Reflex, ...]
    statements: tuple[Statement, ...]
    """All else at the top level, in order: constants, and the bare statements of `shem_eval`."""


Expression = (
    Literal | Duration | Template | ListOf | MapOf | Triple | Name | Member | Index | Call
    | Lambda | Unary | Binary | Logical | Conditional | Spawn
)  # fmt: skip
Statement = (
    Block | Let | Assign | Evaluate | If | For | While | Repeat | Break | Continue | Return
    | Fail | Log | Wait | WaitUntil | Timeout | Try | Parallel | Race | On
)  # fmt: skip


def children(node: Node) -> Iterator[Node]:
    for value in vars(node).values():
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from value


def walk(node: Node) -> Iterator[Node]:
    """The node and all beneath it."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending.extend(children(current))
