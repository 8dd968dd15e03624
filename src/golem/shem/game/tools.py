"""Each tool as a built-in of its own name, derived from its ability."""

import inspect
from typing import Any, get_args, get_type_hints

from golem.ability.arguments import BlockId, ItemId, Position
from golem.ability.registry import Ability
from golem.shem.game import records
from golem.shem.game.host import GameHost
from golem.shem.host import (
    REQUIRED,
    Builtin,
    Duration,
    Parameter,
    Pos,
    Record,
    ShemError,
    Value,
    Vec,
    type_of,
)

THE_MINDS_OWN = (
    "cancel_task",
    "finish",
    "give_up",
    "set_verbosity",
    "think_deeply",
    "update_goals",
    "wait",  # a statement
)
MAX_ARGUMENT_DEPTH = 8
_OF_HINTS = ((ItemId, "item"), (BlockId, "block"), (Position, "pos"))
_OF_SCHEMAS = {"string": "string", "integer": "int", "number": "number", "boolean": "bool"}
_OF_LABELS = {
    ("entity", "string"): "entity|string",
    ("player", "string"): "entity|string",
    ("seconds", "int"): "int|dur",
}


def is_builtin(ability: Ability) -> bool:
    return not ability.conducts and ability.name not in THE_MINDS_OWN


def builtin_of(ability: Ability) -> Builtin:
    async def call(host: GameHost, /, **arguments: Value) -> str:
        given = {k: _plain(k, v) for k, v in arguments.items() if v is not None or k in required}
        return await host.call(ability.name, **given)

    hints = get_type_hints(ability.function, include_extras=True)
    names = list(inspect.signature(ability.function).parameters)[1:]
    schemas, required = ability.parameters["properties"], ability.parameters.get("required", ())
    parameters = []
    for name, (label, schema) in zip(names, schemas.items(), strict=True):
        default = REQUIRED if label in required else schema.get("default")
        kind = _type(hints[name], schema)
        kind = _OF_LABELS.get((label, kind), kind) + "?" * (default is None and kind != "any")
        parameters.append(Parameter(label, type_of(kind), default))
    return Builtin(
        ability.name, tuple(parameters), type_of("string"), ability.description, call, blocks=True
    )


def _type(hint: Any, schema: dict[str, Any]) -> str:
    if known := [kind for each, kind in _OF_HINTS if each in (hint, *get_args(hint))]:
        return known[0] if schema.get("items", {}).get("type") in (None, "integer") else "any"
    choices = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
    return _OF_SCHEMAS.get(choices[0].get("type", ""), "any") if len(choices) == 1 else "any"


def _plain(label: str, value: Value, depth: int = 0) -> Any:
    """As a mind would have written it in JSON."""
    if depth > MAX_ARGUMENT_DEPTH:
        raise ShemError("failed", f"{label} is nested more than {MAX_ARGUMENT_DEPTH} deep.")
    match value:
        case Pos() | Vec():
            return list(value.xyz)
        case Duration():
            return -(-value.ms // 1000) if label == "seconds" else f"{value.ticks}t"
        case Record("entity"):
            return records.player_name(value) if label == "player" else records.name_of(value)
        case Record() | dict():
            fields = value.fields if isinstance(value, Record) else value
            return {key: _plain(label, each, depth + 1) for key, each in fields.items()}
        case list():
            return [_plain(label, each, depth + 1) for each in value]
    return value
