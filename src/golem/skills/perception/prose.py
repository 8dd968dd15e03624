"""A scene as a text adventure tells it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from golem.core.tables.perception import Verbosity
from golem.game.geometry import Cell
from golem.skills.perception.scene import Belonging, Prospect, Scene, Sighting, Sky

DARK_LIGHT = 3
DIM_LIGHT = 7
SECONDS_TOLD_UNDER = 90

_FACINGS = {"N": "north", "E": "east", "S": "south", "W": "west"}
_WEATHER = {"clear": "clear", "rain": "raining", "thunder": "thundering"}
_HEADINGS = {
    "hazards": "Hazards",
    "hostiles": "Hostile",
    "lurking": "Hostile, behind walls",
    "players": "Players",
    "animals": "Animals",
    "drops": "Dropped",
    "stations": "Stations",
}
_NOUNS = {
    "hostiles": "hostile",
    "hazards": "hazard",
    "players": "player",
    "effects": "effect",
    "worn": "worn item",
    "lurking": "hidden hostile",
    "animals": "animal",
    "drops": "drop",
    "stations": "station",
}
_NEVER_UNTOLD = ("hostiles", "hazards", "players")


def render(scene: Scene, verbosity: Verbosity) -> str:
    if verbosity == "terse":
        lines = [_in_brief(scene)]
    else:
        lines = [_whereabouts(scene, verbosity), _own_state(scene, verbosity)]
    lines += [_land(scene.land), *_lists(scene), _untold(scene, verbosity)]
    return "\n".join(filter(None, [*lines, _resources(scene, verbosity), _bag(scene, verbosity)]))


def told(seen: Sighting, spaced: bool = False) -> str:
    """Such as `3 zombie (burning) 5m NE [4,64,-3]`."""
    words = (
        str(seen.count) if seen.count > 1 else "",
        "" if seen.kind == "player" and seen.name else seen.kind,
        f'"{seen.name}"' if seen.name else "",
        f"({seen.note})" if seen.note else "",
        seen.direction if seen.direction == "here" else f"{seen.distance}m {seen.direction}",
        str(list(seen.position)) if spaced else _point(seen.position),
    )
    return " ".join(filter(None, words))


def some(entries: Iterable[str], more: int = 0) -> str:
    return ", ".join(entries) + (f" and {more} more" if more > 0 else "")


def thing(belonging: Belonging, with_wear: bool, counted: bool = True) -> str:
    text = f"{belonging.count} {belonging.item}" if counted else belonging.item
    if belonging.nearly_broken or (with_wear and belonging.uses_left is not None):
        return f"{text} ({belonging.uses_left} uses left)"
    return text


def _point(cell: Cell) -> str:
    return "[{},{},{}]".format(*cell)


def _in_brief(scene: Scene) -> str:
    place, sky = scene.place, scene.sky
    when = sky.phase if sky else place.dimension
    return f"At {_point(place.position)} {place.setting}, {when}. {_vitals(scene, '')}."


def _whereabouts(scene: Scene, verbosity: Verbosity) -> str:
    place, verbose = scene.place, verbosity == "verbose"
    facing = "-".join(_FACINGS[letter] for letter in place.facing)
    depth = f" ({place.depth} below the surface)" if place.depth else ""
    realm = f", {place.dimension}" if verbose or not scene.sky else ""
    sentences = [
        f"You are {place.setting}{depth} at {_point(place.position)} in {place.biome}{realm}, "
        f"facing {facing}.",
        _sky(scene.sky, verbose) if scene.sky else "",
    ]
    if verbose:
        sentences.append(
            f"Light {place.light}/15, {place.ground} underfoot, difficulty {scene.difficulty}."
        )
    elif place.light <= DIM_LIGHT:
        sentences.append("The light is dim." if place.light > DARK_LIGHT else "It is dark here.")
    return " ".join(filter(None, sentences))


def _sky(sky: Sky, verbose: bool) -> str:
    text = f"It is {sky.phase}{f' of day {sky.day}' if verbose else ''}, {_WEATHER[sky.weather]}"
    seconds = sky.seconds_to_change
    if seconds is None:
        return f"{text}; time stands still."
    wait = f"{seconds} s" if seconds < SECONDS_TOLD_UNDER else f"{round(seconds / 60)} min"
    return f"{text}; {sky.next_change} in {wait}."


def _vitals(scene: Scene, out_of: str) -> str:
    state = scene.condition
    parts = [f"Health {state.health}{out_of}", f"food {state.food}{out_of}"]
    if state.air_seconds is not None:
        parts.append(f"air {state.air_seconds} s")
    more = scene.untold.get("effects", 0) if scene.effects else 0
    return some([*parts, *state.states, *scene.effects], more)


def _own_state(scene: Scene, verbosity: Verbosity) -> str:
    verbose = verbosity == "verbose"
    held = thing(scene.held, verbose, counted=False) if scene.held else "nothing"
    worn = some(
        (thing(piece, verbose, counted=False) for piece in scene.worn), scene.untold.get("worn", 0)
    )
    wearing = f", wearing {worn}" if scene.worn else ""
    return f"{_vitals(scene, '/20')}. Holding {held}{wearing}."


def _land(prospects: Sequence[Prospect]) -> str:
    if not prospects:
        return ""
    heading = "Ways" if any(p.feature in ("open", "wall") for p in prospects) else "Land"
    clauses = []
    for feature, group in itertools.groupby(sorted(prospects, key=_feature), _feature):
        ways = list(group)
        if len(ways) == len(prospects) and not ways[0].blocks:
            return f"{heading}: {feature} all around."
        named = (f"{way.blocks}m {way.direction}" if way.blocks else way.direction for way in ways)
        clauses.append(f"{feature} {', '.join(named)}")
    return f"{heading}: {'; '.join(clauses)}."


def _feature(prospect: Prospect) -> str:
    return prospect.feature


def _lists(scene: Scene) -> Iterator[str]:
    for name, heading in _HEADINGS.items():
        if sightings := getattr(scene, name):
            yield f"{heading}: {some(map(told, sightings), scene.untold.get(name, 0))}."
        if name == "players" and scene.elsewhere:
            players = (f'"{player.name}" ({player.rank})' for player in scene.elsewhere)
            yield f"Online, not near: {some(players, scene.untold.get('elsewhere', 0))}."


def _untold(scene: Scene, verbosity: Verbosity) -> str:
    """The lists that got no line at all."""
    names = _NEVER_UNTOLD if verbosity == "terse" else _NOUNS
    counts = [
        f"{count} {_NOUNS[name]}{'s' * (count > 1)}"
        for name in names
        if (count := scene.untold.get(name)) and not getattr(scene, name)
    ]
    return f"Also: {', '.join(counts)}." if counts else ""


def _resources(scene: Scene, verbosity: Verbosity) -> str:
    more = scene.untold.get("resources", 0)
    if not scene.resources and more:
        return f"Sight: {scene.sight}."
    within = f" within {scene.radius}m" if verbosity == "verbose" else ""
    found = some(map(told, scene.resources), more) or "none"
    return f"Resources{within} (sight: {scene.sight}): {found}."


def _bag(scene: Scene, verbosity: Verbosity) -> str:
    more = scene.untold.get("carried", 0)
    if not scene.carried:
        return f"Carrying {more} kinds." if more else "Carrying nothing."
    things = some((thing(each, verbosity == "verbose") for each in scene.carried), more)
    room = f"{scene.free_slots} slots free" if scene.free_slots else "no slot free"
    told_room = verbosity != "terse" or not scene.free_slots
    return f"Carrying {things}; {room}." if told_room else f"Carrying {things}."
