"""How a Python function becomes a short form, a global or a member."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from golem.shem.host import REQUIRED, Builtin, Parameter, ShemError, type_of

Function = TypeVar("Function", bound=Callable[..., Any])

SEARCH_WORK = 400
"""A search of the terrain, in the interpreter's steps."""


class Forms(dict[str, Builtin]):
    """Names, defaults and docs are the functions' own. `skip` counts the host and any receiver."""

    def __init__(self, skip: int = 1) -> None:
        super().__init__()
        self.tools: dict[str, str] = {}
        """The tool that each form stands for. A toolset without that tool lacks the form too."""
        self._skip = skip

    def add(
        self, result: str, /, *, tool: str = "", work: int = 5, **types: str
    ) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            own = list(inspect.signature(function).parameters.values())[self._skip :]
            parameters = tuple(
                Parameter(
                    p.name, type_of(types[p.name]), REQUIRED if p.default is p.empty else p.default
                )
                for p in own
            )
            self._describe(function, parameters, result, work)
            if tool:
                self.tools[_name_of(function)] = tool
            return function

        return register

    def value(self, result: str, work: int = 2) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            self._describe(function, None, result, work)
            return function

        return register

    def fields(self, **described: tuple[str, str]) -> "Forms":
        """Those that a record holds, each with its type and its doc."""
        for name, (kind, doc) in described.items():
            self[name] = Builtin(name, None, type_of(kind), doc)
        return self

    def _describe(
        self, function: Function, parameters: tuple[Parameter, ...] | None, result: str, work: int
    ) -> None:
        name, doc = _name_of(function), " ".join((function.__doc__ or "").split())
        blocks = inspect.iscoroutinefunction(function)
        self[name] = Builtin(name, parameters, type_of(result), doc, function, blocks, work)


def _name_of(function: Callable[..., Any]) -> str:
    return function.__name__.strip("_")


def require_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise ShemError("failed", f"{name} must be from {low:g} to {high:g}.")
