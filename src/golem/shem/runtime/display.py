"""Values as text and as JSON."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from golem.shem.host import Duration, Pos, Record, Value, Vec
from golem.shem.runtime.meter import MAX_VALUE_DEPTH, Meter
from golem.shem.runtime.values import kind_of

BRIEF_CHARACTERS = 80
MS_PER_UNIT = {"h": 3_600_000, "m": 60_000}


def text_of(value: Value, meter: Meter) -> str:
    """As `str` gives it: a string is itself, and is quoted only within a list or map."""
    return value if type(value) is str else joined(_pieces(value, 0, None), meter)


def joined(pieces: Iterable[str], meter: Meter) -> str:
    """Stops at the limit, so that no longer string ever exists."""
    kept, length = [], 0
    for piece in pieces:
        length += len(piece)
        meter.require_characters(length)
        meter.spend(1)
        kept.append(piece)
    return "".join(kept)


def brief(value: Value, most: int = BRIEF_CHARACTERS) -> str:
    """As it would be written, cut to a length. It never fails, whatever the value's size."""
    text = ""
    for piece in _pieces(value, 0, most):
        text += piece
        if len(text) > most:
            break
    return cut(text, most)


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def json_of(value: Value, meter: Meter) -> Any:
    """In the forms that arguments take: a position is a list, a duration a string."""
    text_of(value, meter)  # refuses what is too large to write down
    return _json(value, meter, 0)


def _json(value: Value, meter: Meter, depth: int) -> Any:
    meter.descend(depth)
    match value:
        case None | bool() | int() | float() | str():
            return value
        case Pos() | Vec():
            return list(value.xyz)
        case list() | tuple():
            return [_json(item, meter, depth + 1) for item in value]
        case dict() | Record():
            entries = value if isinstance(value, dict) else value.fields
            return {text_of(k, meter): _json(v, meter, depth + 1) for k, v in entries.items()}
    return _scalar(value)


def _pieces(value: Value, depth: int, most: int | None) -> Iterator[str]:
    if isinstance(value, str):
        yield json.dumps(value[:most], ensure_ascii=False)
    elif not isinstance(value, list | tuple | dict | Record):
        yield _scalar(value)
    elif depth >= MAX_VALUE_DEPTH:
        yield "…"
    elif isinstance(value, list | tuple):
        yield "["
        for index, item in enumerate(value):
            if index:
                yield ", "
            yield from _pieces(item, depth + 1, most)
        yield "]"
    elif kind_of(value) == "error" and isinstance(value, Record):
        yield f"{value.fields['kind']}: {value.fields['message']}"
    else:
        yield from _entries(value, depth, most)


def _entries(value: dict[Value, Value] | Record, depth: int, most: int | None) -> Iterator[str]:
    yield "{"
    for index, (key, item) in enumerate(
        (value if isinstance(value, dict) else value.fields).items()
    ):
        is_word = type(key) is str and key[:BRIEF_CHARACTERS].isidentifier()
        yield f"{', ' if index else ''}{key if is_word else next(_pieces(key, depth, most))}: "
        yield from _pieces(item, depth + 1, most)
    yield "}"


def _scalar(value: Value) -> str:
    match value:
        case None | bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return f"{value + 0.0:.12g}"
        case Pos() | Vec():
            return f"({', '.join(map(_scalar, value.xyz))})"
        case Duration():
            return _duration(value.ms)
    return f"<{kind_of(value)}>"


def _duration(ms: float) -> str:
    for unit, size in MS_PER_UNIT.items():
        if ms and ms % size == 0:
            return f"{int(ms // size)}{unit}"
    return f"{_scalar(ms)}ms" if 0 < abs(ms) < 1000 else f"{_scalar(ms / 1000)}s"
