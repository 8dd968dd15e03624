"""Blocks and their collision shapes."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from golem.game.data import BlockRecord
from golem.game.geometry import Bounds
from scripts.game_facts import light
from scripts.game_facts.items import TOOL_SPEEDS
from scripts.game_facts.placing import floor_items, wall_items
from scripts.game_facts.selection import Names
from scripts.game_facts.sources import Sources

# minecraft-data's `material` should name a block's kind of tool. The 108 blocks that need stone or
# better have their tier there instead, and bamboo has what swords do to it.
TIERED_MATERIAL = "incorrect_for_wooden_tool"
HIDDEN_TOOLS = {"bamboo": "axe"}


def block_records(sources: Sources, blocks: Names, items: Names) -> Iterator[BlockRecord]:
    shapes = sources.table("blockCollisionShapes")["blocks"]
    placed_by = floor_items(blocks, items) | wall_items(blocks)
    emissions = blocks.assign(light.EMISSIONS)
    for block in sources.registry("blocks"):
        name = block["name"]
        properties = {
            entry["name"]: tuple(entry.get("values", ("true", "false")))
            for entry in block["states"]
        }
        states = every_state(properties)
        default = states[block["defaultState"] - block["minStateId"]]
        emitted = map(emissions[name], states) if name in emissions else [block["emitLight"]]
        yield BlockRecord(
            name=name,
            hardness=block["hardness"],
            resistance=block["resistance"],
            default_state=block["defaultState"],
            properties=properties,
            item=placed_by.get(name),
            tool=HIDDEN_TOOLS.get(name) or _tool(block["material"]),
            harvest_tools=_harvest_tools(block, items),
            see_through=block["transparent"],
            shape=shapes[name],
            light_emitted=_per_state(list(emitted)),
            light_filtered=_per_state(
                [light.filtered(state, default, block["filterLight"]) for state in states]
            ),
        )


def every_state(properties: dict[str, tuple[str, ...]]) -> list[dict[str, str]]:
    return [dict(zip(properties, v, strict=True)) for v in itertools.product(*properties.values())]


def boxes_and_shapes(sources: Sources) -> tuple[list[Bounds], list[list[int]]]:
    """Every distinct box, and each shape as indices of those."""
    table = sources.table("blockCollisionShapes")["shapes"]
    indices: dict[Bounds, int] = {}
    shapes = [
        [indices.setdefault(tuple(box), len(indices)) for box in table[str(shape)]]
        for shape in range(len(table))
    ]
    return list(indices), shapes


def _per_state(values: list[int]) -> int | list[int]:
    return values[0] if len(set(values)) == 1 else values


def _tool(material: str) -> str | None:
    if material == TIERED_MATERIAL:
        return "pickaxe"
    match = re.search(r"mineable/(\w+)", material)
    return match[1] if match else None


def _harvest_tools(block: dict[str, Any], items: Names) -> tuple[str, ...]:
    def strength(tool: str) -> int:
        material = tool.partition("_")[0]
        return list(TOOL_SPEEDS).index(material) if material in TOOL_SPEEDS else len(TOOL_SPEEDS)

    return tuple(sorted((items.all[int(id)] for id in block.get("harvestTools", ())), key=strength))
