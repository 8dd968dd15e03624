"""The members and built-ins that need no world."""

import math
from collections.abc import Callable

from golem.shem.host import (
    NONE,
    Builtin,
    Duration,
    Parameter,
    Pos,
    Value,
    Vec,
    Vocabulary,
    by_name,
    type_of,
)
from golem.shem.runtime import lists, members
from golem.shem.runtime.coercion import Coercion, duration_in, number_in
from golem.shem.runtime.descriptions import Context, describe
from golem.shem.runtime.display import brief, text_of
from golem.shem.runtime.operators import require_ordered
from golem.shem.runtime.values import NUMBERS, failure, vector


def _vec(run: Context, x: Value, y: float | None, z: float | None) -> Vec:
    if y is None and z is None:
        coercion = Coercion(Vocabulary(), run.meter, is_json=True)
        return vector(*coercion.fit(x, type_of("vec"), "A lone argument").xyz)
    if type(x) not in NUMBERS or y is None or z is None:
        raise failure("A position is made of three numbers, or of another position.")
    return vector(x, y, z)


def _pos(run: Context, x: Value, y: float | None, z: float | None) -> Pos:
    return _vec(run, x, y, z).floor()


def _number(_: Context, value: Value) -> float:
    number = number_in(value) if type(value) is str else value
    if number is None:
        raise failure(f"{brief(value)} is not a number.")
    return number


def _dur(_: Context, value: Value, unit: str | None) -> Duration:
    if type(value) is Duration:
        return value
    text = value if type(value) is str else f"{value!r}"
    if found := duration_in(text + (unit or "")):
        return found
    raise failure(f'{brief(value)} is not a duration. Write dur("30s") or dur(30, "s").')


def _extreme(pick: Callable[[list[Value]], Value]) -> Callable[[Context, list[Value]], Value]:
    def extreme(run: Context, values: list[Value]) -> Value:
        if len(values) == 1 and type(values[0]) is list:
            values = values[0]
        if not values:
            raise failure("There is nothing to compare: give at least one value.")
        run.meter.spend(len(values))
        for value in values:
            require_ordered(values[0], value, run.meter)
        return pick(values)

    return extreme


def _abs(_: Context, value: Value) -> Value:
    return Duration(abs(value.ms)) if type(value) is Duration else abs(value)


def _random(run: Context, low: float | None, high: float | None) -> float:
    if low is None and high is None:
        return run.random.random()
    start, end = (low or 0, high) if high is not None else (0, low or 0)
    if start >= end:
        raise failure(f"No number is at least {brief(start)} and below {brief(end)}.")
    if isinstance(start, int) and isinstance(end, int):
        return run.random.randrange(start, end)
    return start + run.random.random() * (end - start)


def _range(run: Context, start: int, end: int | None, step: int) -> list[int]:
    if not step:
        raise failure("The step of a range cannot be 0.")
    start, end = (0, start) if end is None else (start, end)
    run.meter.require_items(-((start - end) // step))
    return list(range(start, end, step))


_TRIPLE = "(x: any, y: number? = none, z: number? = none)"
_FUNCTIONS = by_name(
    describe(f"pos{_TRIPLE}: pos", "The cell of three numbers, or of a place.", _pos),
    describe(f"vec{_TRIPLE}: vec", "The exact point of three numbers, or of a place.", _vec),
    describe(
        "len(value: string|list|map): int", "Its length or size.", lambda _, value: len(value)
    ),
    describe("str(value: any): string", "As text.", lambda run, value: text_of(value, run.meter)),
    describe(
        "int(value: number|string|bool): int",
        "As a whole number, cut towards zero.",
        lambda run, value: int(_number(run, value)),
    ),
    describe(
        "float(value: number|string|bool): float",
        "As a float.",
        lambda run, value: float(_number(run, value)),
    ),
    describe("abs(value: number|dur): any", "Without its sign.", _abs),
    describe("min(...values: any): any", "The least of these, or of one list.", _extreme(min)),
    describe("max(...values: any): any", "The greatest of these, or of one list.", _extreme(max)),
    describe("floor(value: number): int", "Rounded down.", lambda _, value: math.floor(value)),
    describe(
        "round(value: number, digits: int = 0): number",
        "Rounded to so many digits after the point; halves go up.",
        members.round_to,
    ),
    describe(
        "random(low: number? = none, high: number? = none): number",
        "From `low` up to but not `high`, whole if they are. random(n) starts at 0; random() is "
        "a float below 1.",
        _random,
    ),
    describe(
        "range(start: int, end: int? = none, step: int = 1): list<int>",
        "The numbers from `start` up to but not `end`. range(n) starts at 0.",
        _range,
    ),
    describe(
        "dur(value: string|number|dur, unit: string? = none): dur",
        'A duration from a text, as in dur("30s"), or a number and a unit, as in dur(30, "s").',
        _dur,
    ),
    Builtin(
        "say",
        (Parameter("message", type_of("string")),),
        NONE,
        "Speaks in chat.",
        lambda host, message: host.say(message),
        blocks=True,
    ),
)

LANGUAGE = Vocabulary(
    functions=_FUNCTIONS,
    members={
        "pos": members.POS,
        "vec": members.VEC,
        "list": lists.LIST,
        "string": members.STRING,
        "map": lists.MAP,
        "dur": members.DURATION,
        "int": members.INT,
        "float": members.FLOAT,
        "error": members.ERROR,
        "handle": members.HANDLE,
    },
)
