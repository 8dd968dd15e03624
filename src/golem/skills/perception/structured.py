"""A scene as one compact JSON object. A key with nothing to say is left out."""

import json

from golem.core.tables.perception import Verbosity
from golem.skills.perception.scene import Belonging, Scene, Sighting

Json = dict[str, object]

_SIGHTINGS = (
    "hazards",
    "hostiles",
    "lurking",
    "players",
    "animals",
    "drops",
    "stations",
    "resources",
)
_NEVER_UNTOLD = ("hostiles", "hazards", "players", "carried")


def render(scene: Scene, verbosity: Verbosity) -> str:
    terse, verbose = verbosity == "terse", verbosity == "verbose"
    held = [scene.held] if scene.held and not terse else []
    things = (*held, *scene.worn, *scene.carried)
    fields = {
        **_essentials(scene),
        **({} if terse else _circumstances(scene)),
        **(_particulars(scene) if verbose else {}),
        "effects": scene.effects,
        "worn": [piece.item for piece in scene.worn],
        "land": {
            p.direction: f"{p.feature} {p.blocks}" if p.blocks else p.feature for p in scene.land
        },
        **{name: [_sighting(seen) for seen in getattr(scene, name)] for name in _SIGHTINGS},
        "elsewhere": [{"name": player.name, "rank": player.rank} for player in scene.elsewhere],
        "carried": {thing.item: thing.count for thing in scene.carried},
        "uses_left": {thing.item: thing.uses_left for thing in things if _is_worn(thing, verbose)},
        "more": {k: n for k, n in scene.untold.items() if not terse or k in _NEVER_UNTOLD},
    }
    return json.dumps(_filled(fields), separators=(",", ":"), ensure_ascii=False)


def _essentials(scene: Scene) -> Json:
    place, state = scene.place, scene.condition
    return {
        "at": place.position,
        "setting": place.setting,
        "health": state.health,
        "food": state.food,
        "air": state.air_seconds,
        "states": state.states,
        "time": scene.sky.phase if scene.sky else None,
        "dimension": None if scene.sky else place.dimension,
        "sight": scene.sight,
    }


def _circumstances(scene: Scene) -> Json:
    place, sky = scene.place, scene.sky
    return {
        "facing": place.facing,
        "biome": place.biome,
        "depth": place.depth or None,
        "light": place.light,
        **({f"{sky.next_change}_in": sky.seconds_to_change, "weather": sky.weather} if sky else {}),
        "held": scene.held.item if scene.held else None,
        "free_slots": scene.free_slots,
    }


def _particulars(scene: Scene) -> Json:
    return {
        "dimension": scene.place.dimension,
        "day": scene.sky.day if scene.sky else None,
        "ground": scene.place.ground,
        "difficulty": scene.difficulty,
        "radius": scene.radius,
    }


def _sighting(seen: Sighting) -> Json:
    player = seen.kind == "player"
    fields: Json = {
        "kind": None if player else seen.kind,
        "name": seen.name,
        "count": seen.count if seen.count > 1 else None,
        "rank" if player else "note": seen.note,
        "at": seen.position,
        "way": f"{seen.distance}m {seen.direction}",
    }
    return _filled(fields)


def _is_worn(thing: Belonging, verbose: bool) -> bool:
    return thing.nearly_broken or (verbose and thing.uses_left is not None)


def _filled(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value or value == 0}
