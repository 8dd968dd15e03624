"""Keeps a script's calls off Python's stack, so that their depth is ours to limit."""

import types
from collections.abc import Awaitable, Generator
from typing import Any


class _Deeper:
    def __init__(self, work: Awaitable[Any]) -> None:
        self.steps = work.__await__()


@types.coroutine
def deeper(work: Awaitable[Any]) -> Generator[Any, Any, Any]:
    """Await this, but from the bottom of Python's stack. It only works within `flattened`."""
    return (yield _Deeper(work))


@types.coroutine
def flattened(work: Awaitable[Any]) -> Generator[Any, Any, Any]:
    stack = [work.__await__()]
    value: Any = None
    error: BaseException | None = None
    while stack:
        try:
            asked = stack[-1].send(value) if error is None else stack[-1].throw(error)
            value = error = None
        except StopIteration as end:
            stack.pop()
            value, error = end.value, None
            continue
        except BaseException as raised:
            stack.pop()
            value, error = None, raised
            continue
        if isinstance(asked, _Deeper):
            stack.append(asked.steps)
            continue
        try:
            value = yield asked
        except BaseException as thrown:
            error = thrown
    if error is None:
        return value
    try:
        raise error
    finally:
        error = None  # or it, its traceback and this frame would hold each other
