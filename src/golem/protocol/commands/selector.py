"""Target selectors, such as `@e[type=item,distance=..5]`, and player names."""

import math
from dataclasses import replace

from golem.core.errors import BadInput, quoted
from golem.core.players import PLAYER_NAME
from golem.game.entities import entity_kind_named
from golem.protocol.commands.model import Condition, Position, Selector
from golem.protocol.commands.reader import (
    Reader,
    integer,
    name_and_options,
    number,
    one_of,
    unquoted,
)

_ORDER_AND_LIMIT = {
    "@a": ("arbitrary", None),
    "@e": ("arbitrary", None),
    "@n": ("nearest", 1),
    "@p": ("nearest", 1),
    "@r": ("random", 1),
    "@s": ("arbitrary", 1),
}
_OPTIONS = ("type", "name", "tag", "distance", "limit", "sort", "x", "y", "z", "dx", "dy", "dz")
_ORDERS = ("nearest", "furthest", "random", "arbitrary")


def read_entities(reader: Reader) -> Selector:
    word = reader.word("target")
    if PLAYER_NAME.fullmatch(word):
        return Selector(word, "name", limit=1)
    if not word.startswith("@"):
        raise BadInput(f"{quoted(word)} is neither a player's name nor a selector such as @a.")
    base, options, rest = name_and_options(word)
    if rest:
        raise BadInput(f"Unexpected {quoted(rest)} after the selector.")
    sort, limit = _ORDER_AND_LIMIT[one_of(base, "selector", _ORDER_AND_LIMIT)]
    selector = Selector(word, base[1:], sort=sort, limit=limit)
    for key, value in options:
        selector = _narrowed(selector, one_of(key, "selector option", _OPTIONS), value)
    return selector


def read_entity(reader: Reader) -> Selector:
    selector = read_entities(reader)
    if selector.limit != 1:
        raise BadInput(f"{quoted(selector.text)} may match several entities. Add limit=1.")
    return selector


def read_players(reader: Reader) -> Selector:
    selector = read_entities(reader)
    if not selector.players_only:
        raise BadInput(f"{quoted(selector.text)} may match more than players. Use @a or a name.")
    return selector


def _narrowed(selector: Selector, key: str, value: str) -> Selector:
    match key:
        case "limit":
            return replace(selector, limit=integer(value, "limit", 1))
        case "sort":
            return replace(selector, sort=one_of(value, "sort order", _ORDERS))
        case "distance":
            return replace(selector, distance=_distances(value))
        case "x" | "y" | "z":
            return replace(selector, centre=_pinned(selector.centre, key, number(value, key)))
        case "dx" | "dy" | "dz":
            extent = _pinned(Position(selector.extent or (0, 0, 0)), key[1], number(value, key))
            return replace(selector, extent=extent.values)
    wanted = unquoted(value.removeprefix("!").strip())
    if key == "type":
        wanted = entity_kind_named(wanted).name
    condition = Condition(key, wanted, negated=value.startswith("!"))
    return replace(selector, conditions=(*selector.conditions, condition))


def _distances(text: str) -> tuple[float, float]:
    low, dots, high = text.partition("..")
    if not dots:
        high = low
    nearest = number(low, "distance") if low or not high else 0.0
    furthest = number(high, "distance") if high else math.inf
    if not 0 <= nearest <= furthest:
        raise BadInput(f"{quoted(text)} is not a range of distances, such as ..5 or 2..10.")
    return nearest, furthest


def _pinned(position: Position, axis: str, value: float) -> Position:
    (x, y, z), (free_x, free_y, free_z) = position.values, position.relative
    return Position(
        (value if axis == "x" else x, value if axis == "y" else y, value if axis == "z" else z),
        (free_x and axis != "x", free_y and axis != "y", free_z and axis != "z"),
    )
