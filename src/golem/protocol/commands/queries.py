"""The syntax of the commands that ask about the world: execute, data and scoreboard."""

import re
from collections.abc import Callable

from golem.core.errors import BadInput, quoted
from golem.protocol.commands import arguments, execution, model
from golem.protocol.commands.model import Command
from golem.protocol.commands.reader import Reader
from golem.protocol.commands.selector import read_entities, read_entity

DAMAGE_TAKEN = "minecraft.custom:minecraft.damage_taken"
CRITERIA = ("deathCount", DAMAGE_TAKEN)
SLOT_GROUPS = ("container.*", "hotbar.*", "inventory.*", "armor.*", "weapon.*", "weapon.offhand")
HEIGHTMAPS = ("world_surface", "motion_blocking", "motion_blocking_no_leaves", "ocean_floor")


def execute(reader: Reader, read_command: Callable[[Reader], Command]) -> Command:
    steps: list[execution.Step] = []
    while reader.more or not steps or not isinstance(steps[-1], execution.Check):
        word = reader.choice("subcommand", ("if", "unless", "positioned", "run"))
        if word == "run" and not (reader.accept("execute") or reader.accept("minecraft:execute")):
            return execution.Execute(tuple(steps), read_command(reader))
        if word == "positioned" and reader.accept("over"):
            steps.append(execution.Over(reader.choice("heightmap", HEIGHTMAPS)))
        elif word == "positioned":
            steps.append(arguments.read_point(reader))
        elif word != "run":
            steps.append(execution.Check(_test(reader), wanted=word == "if"))
    return execution.Execute(tuple(steps))


def _test(reader: Reader) -> execution.Test:
    match reader.choice("condition", ("block", "blocks", "entity", "items", "loaded")):
        case "block":
            return execution.IsBlock(
                arguments.read_cell(reader), arguments.read_block_filter(reader)
            )
        case "blocks":
            first, second, other = (arguments.read_cell(reader) for _ in range(3))
            masked = reader.choice("mode", ("all", "masked")) == "masked"
            return execution.AreAlike(first, second, other, masked)
        case "entity":
            return execution.Exists(read_entities(reader))
        case "items":
            if reader.choice("holder", ("block", "entity")) == "block":
                position = arguments.read_cell(reader)
                reader.choice("slots", ("container.*",))
                return execution.StoresItems(position, arguments.read_item_filter(reader))
            holders, slots = read_entities(reader), reader.choice("slots", SLOT_GROUPS)
            return execution.HasItems(holders, slots, arguments.read_item_filter(reader))
    return execution.IsLoaded(arguments.read_cell(reader))


def data(reader: Reader) -> Command:
    reader.choice("action", ("get",))
    reader.choice("source", ("entity",))
    return model.GetData(read_entity(reader), reader.word("path") if reader.more else None)


def scoreboard(reader: Reader) -> Command:
    if reader.choice("part", ("objectives", "players")) == "players":
        reader.choice("action", ("get",))
        return model.GetScore(reader.word("player"), _objective(reader))
    action = reader.choice("action", ("add", "remove", "list"))
    if action == "list":
        return model.ListObjectives()
    if action == "remove":
        return model.RemoveObjective(_objective(reader))
    return model.AddObjective(_objective(reader), reader.choice("criterion", CRITERIA))


def _objective(reader: Reader) -> str:
    name = reader.word("objective")
    if not re.fullmatch(r"[\w.+-]+", name, re.ASCII):
        raise BadInput(f"{quoted(name)} cannot name an objective. Use letters, digits and _.+-")
    return name
