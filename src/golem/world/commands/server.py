"""time, weather, gamerule, difficulty, say, forceload, spawnpoint and kick."""

from golem.game.daylight import TICKS_PER_DAY
from golem.game.geometry import box_between
from golem.protocol.commands import model
from golem.protocol.updates import ChatHeard, DifficultyChanged
from golem.world import presence, sky
from golem.world.columns import columns_in, count_columns
from golem.world.commands import targets
from golem.world.commands.failures import CommandFailed, NothingChanged
from golem.world.level import Level

MAX_FORCED_AT_ONCE = 256


def set_time(level: Level, command: model.SetTime) -> str:
    level.day_time = command.ticks + (level.day_time if command.relative else 0)
    level.broadcast(sky.current_time(level))
    return f"Set the time to {level.day_time % TICKS_PER_DAY}"


def query_time(level: Level, command: model.QueryTime) -> str:
    day, daytime = divmod(level.day_time, TICKS_PER_DAY)
    answers = {"day": day, "daytime": daytime, "gametime": level.age, "time": level.day_time}
    return f"The time is {answers[command.query]}"


def weather(level: Level, command: model.SetWeather) -> str:
    level.climate.force(command.weather, command.ticks)
    sky.show_weather(level)
    return f"Set the weather to {command.weather}"


def game_rule(level: Level, command: model.GameRule) -> str:
    if command.value is not None:
        level.rules[command.rule] = command.value
        level.broadcast(sky.current_time(level))
    when = "currently" if command.value is None else "now"
    return f"Gamerule {command.rule} is {when} set to: {str(level.rules[command.rule]).lower()}"


def difficulty(level: Level, command: model.Difficulty) -> str:
    if command.difficulty is None:
        return f"The difficulty is {level.difficulty.title()}"
    if command.difficulty == level.difficulty:
        raise NothingChanged(f"The difficulty is already {level.difficulty.title()}.")
    level.difficulty = command.difficulty
    level.broadcast(DifficultyChanged(level.difficulty))
    return f"The difficulty has been set to {level.difficulty.title()}"


def say(level: Level, command: model.Say) -> str:
    level.broadcast(ChatHeard(f"[Server] {command.message}"))
    return ""


def force_load(level: Level, command: model.ForceLoad) -> str:
    forced = level.terrain.forced
    keys = set(forced)
    if command.corners:
        box = box_between(*(corner.cell(targets.origin(level)) for corner in command.corners))
        if (count := count_columns(*box)) > MAX_FORCED_AT_ONCE:
            raise CommandFailed(
                f"Too many chunks in the specified area (maximum {MAX_FORCED_AT_ONCE}, "
                f"specified {count})."
            )
        keys = set(columns_in(*box))
    if command.action == "query":
        listed = ", ".join(f"[{x}, {z}]" for x, z in sorted(keys & forced))
        return f"Force loaded chunks: {listed or 'none'}"
    changed = keys - forced if command.action == "add" else keys & forced
    if not changed:
        raise NothingChanged("No chunks were marked or unmarked for force loading.")
    for key in sorted(changed & level.roster.stowed.keys()):
        level.terrain.column(key)
    forced ^= changed
    verb = "Marked" if command.action == "add" else "Unmarked"
    return f"{verb} {len(changed)} chunk(s) for force loading"


def spawn_point(level: Level, command: model.SpawnPoint) -> str:
    players = targets.players(level, command.targets)
    cell = command.position.cell(targets.origin(level))
    for player in players:
        player.spawn_point, player.home_bed = (cell, *command.rotation), None
    return "Set spawn point to {}, {}, {} for {}".format(*cell, targets.described(players))


def kick(level: Level, command: model.Kick) -> str:
    players = targets.players(level, command.targets)
    for player in players:
        presence.leave(level, player, command.reason, kicked=True)
    return f"Kicked {targets.described(players)}: {command.reason}"
