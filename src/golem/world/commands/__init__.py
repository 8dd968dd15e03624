"""Runs parsed commands as a server's console does, with its answers and its failures."""

from collections.abc import Callable
from typing import Any

from golem.protocol.commands import Command, execution, model
from golem.world.commands import blocks, chunks, conditions, entities, items, records, server
from golem.world.commands.failures import CommandFailed, NothingChanged
from golem.world.level import Level

__all__ = ["CommandFailed", "NothingChanged", "execute"]

_RUNNERS: dict[type[Command], Callable[[Level, Any], str]] = {
    execution.Execute: lambda level, command: conditions.run_steps(level, command, execute),
    model.AddObjective: records.add_objective,
    model.Clear: items.clear,
    model.ClearEffect: entities.clear_effects,
    model.Damage: entities.damage,
    model.Difficulty: server.difficulty,
    model.Fill: blocks.fill,
    model.ForceLoad: chunks.force_load,
    model.GameMode: server.game_mode,
    model.GameRule: server.game_rule,
    model.GetData: records.get_data,
    model.GetScore: records.get_score,
    model.Give: items.give,
    model.GiveEffect: entities.give_effects,
    model.Kick: server.kick,
    model.Kill: entities.kill,
    model.ListObjectives: records.list_objectives,
    model.ListPlayers: server.list_players,
    model.QueryTime: server.query_time,
    model.RemoveObjective: records.remove_objective,
    model.Say: server.say,
    model.SetBlock: blocks.set_block,
    model.SetTime: server.set_time,
    model.SetWeather: server.weather,
    model.SpawnPoint: server.spawn_point,
    model.Summon: entities.summon,
    model.Teleport: entities.teleport,
}


def execute(level: Level, command: Command) -> str:
    return _RUNNERS[type(command)](level, command)
