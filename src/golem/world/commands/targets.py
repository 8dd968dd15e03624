"""Finds the entities that a selector means."""

import math
from collections.abc import Sequence
from contextvars import ContextVar

from golem.game.geometry import Vec
from golem.protocol.commands.model import Condition, Selector
from golem.world.commands.failures import CommandFailed, NothingChanged
from golem.world.entity import Entity
from golem.world.level import Level
from golem.world.player import Player

MOVED_ORIGIN: ContextVar[Vec | None] = ContextVar("MOVED_ORIGIN", default=None)
"""Set while a command runs under `execute positioned`."""


def origin(level: Level) -> Vec:
    """Where the console stands: the lowest corner of the spawn's cell."""
    x, y, z = level.spawn
    return MOVED_ORIGIN.get() or (float(x), float(y), float(z))


def matching(level: Level, selector: Selector) -> list[Entity]:
    centre = selector.centre.point(origin(level))
    nearest, furthest = selector.distance
    found = [
        entity
        for entity in _pool(level, selector)
        if all(_meets(entity, condition) for condition in selector.conditions)
        and nearest <= math.dist(entity.position, centre) <= furthest
        and (not selector.extent or _touches(entity, centre, selector.extent))
    ]
    if selector.sort == "random":
        level.rng.shuffle(found)
    elif selector.sort != "arbitrary":
        found.sort(key=lambda e: math.dist(e.position, centre), reverse=selector.sort == "furthest")
    return found[: selector.limit]


def entities(level: Level, selector: Selector, noun: str = "entity") -> list[Entity]:
    """One or more. Matching nobody is harmless for @e, and a mistake where a player is meant."""
    if found := matching(level, selector):
        return found
    if not selector.players_only:
        raise NothingChanged("No entity was found", f"Nothing matches {selector.text}.")
    online = ", ".join(player.name for player in level.online) or "nobody"
    raise CommandFailed(
        f"No {noun} was found", f"Nobody matches {selector.text}. Online: {online}."
    )


def players(level: Level, selector: Selector) -> list[Player]:
    return [entity for entity in entities(level, selector, "player") if isinstance(entity, Player)]


def described(targets: Sequence[Entity], plural: str = "entities") -> str:
    return targets[0].name if len(targets) == 1 else f"{len(targets)} {plural}"


def titled(name: str) -> str:
    """An id as the game shows most of them."""
    return name.replace("_", " ").title()


def _touches(entity: Entity, corner: Vec, extent: Vec) -> bool:
    half = entity.kind.width / 2
    spans = (-half, half), (0.0, entity.height), (-half, half)
    return all(
        at + above > start + min(length, 0) and at + below < start + max(length, 0) + 1
        for at, (below, above), start, length in zip(
            entity.position, spans, corner, extent, strict=True
        )
    )


def _pool(level: Level, selector: Selector) -> Sequence[Entity]:
    match selector.base:
        case "name":
            return [p for p in level.online if p.name.lower() == selector.text.lower()]
        case "e" | "n":
            return [entity for entity in level.entities.values() if entity.health]
        case "s":
            raise CommandFailed("No entity was found", "The console has no @s. Name a player.")
    return level.online


def _meets(entity: Entity, condition: Condition) -> bool:
    match condition.key:
        case "type":
            met = entity.kind.name == condition.value
        case "name":
            met = entity.name == condition.value
        case _:
            met = condition.value in entity.tags if condition.value else not entity.tags
    return met != condition.negated
