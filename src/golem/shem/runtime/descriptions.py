"""Turns a signature, as the reference shows it, into a description."""

import json
import random
import re
from collections.abc import Callable
from typing import Any, Protocol

from golem.shem.host import REQUIRED, Builtin, Parameter, Value, type_of
from golem.shem.runtime.meter import Meter
from golem.shem.runtime.values import Closure, Handle


class Intrinsic(Builtin):
    """The language's own: it gets a `Context` for a host, and its arguments in order."""


class Context(Protocol):
    """The first argument of the language's own members and built-ins."""

    meter: Meter

    @property
    def random(self) -> random.Random: ...

    def snapshot(self, items: list[Value]) -> list[Value]:
        """A copy to work on while lambdas, which may change the list, are called."""

    async def apply(self, function: Closure, *offered: Value) -> Value:
        """Call it with as many of these arguments as it takes."""

    async def read_global(self, name: str) -> Value: ...

    async def join(self, handle: Handle) -> None: ...


def describe(
    signature: str, doc: str, function: Callable[..., Any] | None = None, blocks: bool = False
) -> Builtin:
    """From "length: int", "take(count: int = 1): list<T>" or "min(...values: any): any"."""
    match = re.fullmatch(r"(\w+)(?:\((.*)\))?: (.+)", signature)
    assert match, signature
    name, listed, result = match.groups()
    parameters = None if listed is None else tuple(map(_parameter, _split(listed)))
    return Intrinsic(name, parameters, type_of(result), doc, function, blocks)


def _split(listed: str) -> list[str]:
    return re.split(r", (?=[.\w]+:)", listed) if listed else []


def _parameter(text: str) -> Parameter:
    name, _, rest = text.partition(": ")
    kind, _, default = rest.partition(" = ")
    value = json.loads(default.replace("none", "null")) if default else REQUIRED
    return Parameter(name.lstrip("."), type_of(kind), value, is_rest=name.startswith("..."))
