"""Crafting, smelting, storage and building."""

from scripts.pitfalls.scene import block, changed, give, has, near, tree
from scripts.script_tasks.proof import (
    EAST,
    FRIEND,
    SIGNALLED,
    Proof,
    blocks,
    chest,
    put,
    said,
    signal,
    stored,
)

TABLE = "setblock 0 64 2 crafting_table"
FURNACE = "setblock 0 64 -2 furnace"
STORE, OTHER_STORE = (3, 64, 0), (6, 64, 4)

CRAFTING = [
    Proof(
        "craft_with_parts",
        [TABLE, *give("birch_log 2", "iron_block")],
        [has("iron_pickaxe"), has("iron_ingot", 6)],
        {"item": "iron_pickaxe"},
        "1",
    ),
    Proof(
        "craft_from_chest",
        [TABLE, chest(STORE, wheat=20), *give("wheat")],
        [has("bread", 3), stored(STORE, "wheat", 12)],
        {"item": "bread", "count": 3},
        "3",
    ),
    Proof(
        "replace_tools",
        [TABLE, *give("iron_ingot 3", "cobblestone 3", "spruce_log 2", "wooden_axe")],
        [has("iron_pickaxe"), has("stone_sword"), has("stone_shovel")],
    ),
    Proof(
        "stock_torches",
        [FURNACE, *give("stone_pickaxe", "birch_log 3"), "setblock 4 64 0 coal_ore"],
        [has("torch", 8), block((4, 64, 0), "air")],
        {"count": 8},
        "8",
    ),
    Proof(
        "pack_blocks",
        [TABLE, *give("iron_ingot 22", "coal 13", "diamond 10")],
        [has("iron_block", 2), has("coal_block"), has("iron_ingot", 4), has("diamond", 10)],
        {"keep": 4},
        "3",
    ),
    Proof(
        "make_bed",
        [TABLE, *give("red_wool 2", "white_wool", "red_dye", "cherry_log")],
        [has("red_bed")],
    ),
    Proof(
        "fletch",
        [TABLE, *give("flint 3", "feather 2", "string 3", "oak_log")],
        [has("arrow", 8), has("bow"), has("flint")],
        returns="8",
    ),
    Proof(
        "set_up_workshop",
        ["setblock -2 64 0 crafting_table", *give("cobblestone 8", "oak_log 2")],
        [block((2, 64, 0), "furnace"), block((0, 64, 2), "chest")],
        EAST,
    ),
]

SMELTING = [
    Proof(
        "fuel_for",
        [TABLE, *give("cobblestone 8", "coal", "stone_axe"), *tree(5, 0, 4, "jungle")],
        [has("furnace"), has("jungle_planks", 4), has("coal")],
        {"items": 14},
        "14",
    ),
    Proof(
        "make_charcoal",
        [FURNACE, *give("stone_axe"), *tree(4, 0, 4, "birch")],
        [has("charcoal", 2)],
        {"count": 2},
        "2",
    ),
    Proof(
        "smelt_chest",
        [FURNACE, chest(STORE, raw_iron=1, beef=1, coal=4, bone=2)],
        [stored(STORE, "iron_ingot", 1), stored(STORE, "cooked_beef", 1), stored(STORE, "bone", 2)],
        returns="2",
    ),
    Proof(
        "furnace_bank",
        [*put("furnace", (3, 64, -1), (3, 64, 0), (3, 64, 1)), *give("raw_iron 6", "coal 3")],
        [has("iron_ingot", 6)],
        returns="6",
        seconds=45,  # one furnace would take 60
    ),
    Proof(
        "melt_scrap",
        [FURNACE, *give("golden_sword", "iron_shovel 2", "iron_axe", "coal 2")],
        [has("gold_nugget"), has("iron_nugget"), has("iron_shovel"), has("iron_axe")],
        returns="2",
    ),
    Proof(
        "cook_and_eat",
        [FURNACE, *give("beef 5", "coal"), "effect give {bot} hunger 2 255"],
        [has("beef", 3), SIGNALLED],
        events=signal("unless items entity {bot} container.* coal"),
        is_rough=True,
        delay=3,
    ),
]

STORAGE = [
    Proof(
        "unload",
        [chest(STORE), *give("cobblestone 40", "raw_iron 5", "iron_pickaxe", "bread 3", "coal 2")],
        [
            stored(STORE, "cobblestone", 40),
            stored(STORE, "raw_iron", 5),
            *(has(item) for item in ("iron_pickaxe", "bread", "coal")),
        ],
        {"keep": ["coal"]},
        "45",
    ),
    Proof(
        "stack_to_chests",
        [chest(STORE, coal=1), chest(OTHER_STORE, wheat=1), *give("wheat 9", "coal 4", "bone")],
        [stored(STORE, "coal", 5), stored(OTHER_STORE, "wheat", 10), has("bone")],
        returns="13",
    ),
    Proof(
        "take_stock",
        [chest(STORE, coal=7, apple=2), chest(OTHER_STORE, coal=5, bone=30)],
        [said("30 bone, 12 coal, 2 apple")],
    ),
    Proof(
        "haul",
        [chest(STORE, coal=64, apple=9, bone=30), chest((12, 64, 0)), *give("diamond 2176")],
        [
            stored((12, 64, 0), "coal", 64),
            stored((12, 64, 0), "apple", 9),
            stored((12, 64, 0), "bone", 30),
            has("diamond", 2176),
        ],
        {"source": STORE, "target": (12, 64, 0)},
        "103",
    ),
    Proof(
        "deliver",
        [chest(STORE, bread=8), *give("bread")],
        [{**has("bread", 3), "agent": FRIEND}, stored(STORE, "bread", 6), near((0, 64, 0), 2)],
        {"player": FRIEND, "item": "bread", "count": 3},
        friend={"setup": ["tp {bot} 12 64 5"]},
    ),
    Proof(
        "sell_surplus",
        [
            *give("wheat 55", "coal 10"),
            *(
                f"summon villager 5 64 {z} {{NoAI:1b,VillagerData:{{profession:farmer}},Xp:10,"
                f"Offers:{{Recipes:[{{buy:{{id:{item},count:{count}}},sell:{{id:emerald}},"
                "maxUses:16}]}}"
                for z, item, count in ((0, "wheat", 20), (4, "coal", 4))
            ),
        ],
        [has("emerald", 3), has("wheat", 15), has("coal", 6)],
        {"keep": 5},
        "3",
    ),
]

BUILDING = [
    Proof(
        "build_wall",
        [*give("cobblestone 8"), "fill 2 64 0 5 64 2 dirt"],
        blocks("cobblestone", (0, 64, 1), (1, 65, 1), (2, 65, 1), (3, 66, 1)),
        {**EAST, "length": 4},
        "8",
    ),
    Proof(
        "build_hut",
        give("spruce_planks 64", "birch_door", "torch"),
        [
            {"type": "sheltered"},
            block((2, 64, 0), "birch_door"),
            *blocks("spruce_planks", (0, 66, 0), (-2, 64, -2), (2, 66, 2)),
            block((-1, 64, 0), "torch"),
            has("spruce_planks", 9),
        ],
        {"door_side": "east"},
    ),
    Proof(
        "fence_pen",
        give("birch_fence 15", "oak_fence_gate"),
        [
            *blocks("birch_fence", (-2, 64, -2), (2, 64, 1), (0, 64, 2), (-2, 64, 0)),
            block((2, 64, 0), "oak_fence_gate", facing="east"),
        ],
        {"gate_side": "east"},
    ),
    Proof(
        "build_steps",
        give("cobblestone 10"),
        [near((4, 68, 0)), *blocks("cobblestone", (1, 64, 0), (4, 64, 0), (4, 67, 0))],
        EAST,
    ),
    Proof(
        "lay_floor",
        [*give("birch_planks 9", "iron_shovel"), "setblock 1 63 1 air"],
        blocks("birch_planks", (0, 63, 0), (1, 63, 1), (-1, 63, -1), (1, 63, 0)),
        returns="9",
    ),
    Proof(
        "level_ground",
        [*give("iron_shovel"), "fill 2 64 0 2 65 1 dirt", "fill -2 63 0 -1 63 0 air"],
        [*blocks("air", (2, 64, 0), (2, 65, 1)), *blocks("dirt", (-2, 63, 0), (-1, 63, 0))],
        {"radius": 2},
        "2",
    ),
    Proof(
        "mend_wall",
        [
            *give("stone_bricks 4", "cobblestone 30"),
            "fill 4 64 -2 4 66 2 stone_bricks",
            "setblock 4 65 -1 glass",
            *put("air", (4, 64, 1), (4, 65, 1), (4, 66, -2)),
        ],
        [*blocks("stone_bricks", (4, 64, 1), (4, 65, 1), (4, 66, -2)), block((4, 65, -1), "glass")],
        {"corner": (4, 64, -2), "opposite": (4, 66, 2)},
        "3",
    ),
    Proof(
        "copy_build",
        [
            *give("bricks 4", "oak_planks 3", "dirt 4"),
            "fill 3 64 -1 3 65 1 bricks",
            "fill 3 64 0 3 65 0 air",
            "fill 3 66 -1 3 66 1 oak_planks",
        ],
        [
            *blocks("bricks", (-3, 64, -1), (-3, 65, 1)),
            block((-3, 66, 0), "oak_planks"),
            block((-3, 64, 0), "air"),
            has("dirt", 4),
        ],
        {"corner": (3, 64, -1), "opposite": (3, 66, 1), "to": (-3, 64, -1)},
        "7",
        fail=[changed((3, 64, -1), (3, 66, 1))],
    ),
    Proof(
        "swap_blocks",
        [
            *give("iron_pickaxe", "bricks 3"),
            "fill 3 64 -1 3 65 1 oak_planks",
            "fill 3 64 -1 3 64 1 cobblestone",
        ],
        [*blocks("bricks", (3, 64, -1), (3, 64, 1)), block((3, 65, 0), "oak_planks")],
        {"old": "cobblestone", "new": "bricks"},
        "3",
    ),
    Proof(
        "lay_path",
        [*give("stone_shovel"), "fill 4 64 -1 9 64 1 grass_block", "setblock 2 64 0 short_grass"],
        blocks("dirt_path", (1, 63, 0), (2, 63, 0), (4, 64, 0), (7, 64, 0)),
        {**EAST, "length": 7},
        "7",
    ),
]

PROOFS = [*CRAFTING, *SMELTING, *STORAGE, *BUILDING]
