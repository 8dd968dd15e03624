"""Wood, gathering, mining and farming."""

from scripts.pitfalls.scene import block, changed, give, has, near, tree
from scripts.script_tasks.proof import (
    EAST,
    SIGNALLED,
    Proof,
    blocks,
    chest,
    put,
    signal,
    stored,
)

LOG_WALL = "fill -3 64 -1 -3 66 1 oak_log"
WALL_HARMED = changed((-3, 64, -1), (-3, 66, 1))
FIELD = ["setblock 6 63 0 water", "fill 3 63 0 5 63 1 farmland[moisture=7]"]
PEN = [
    "fill 2 64 -3 8 64 3 oak_fence",
    "fill 3 64 -2 7 64 2 air",
    "setblock 2 64 0 oak_fence_gate[facing=east]",
]

WOOD = [
    Proof(
        "fell_tree",
        [*give("stone_axe"), *tree(6, 0, 6, "birch"), LOG_WALL],
        [has("birch_log", 5), *blocks("air", (6, 64, 0), (6, 69, 0))],
        fail=[WALL_HARMED],
    ),
    Proof(
        "fell_and_replant",
        [*give("iron_axe", "spruce_sapling 4"), *tree(4, 0, 4, "spruce"), *tree(5, 7, 4, "spruce")],
        [has("spruce_log", 8), *blocks("spruce_sapling", (4, 64, 0), (5, 64, 7))],
        {"trees": 2},
    ),
    Proof(
        "stock_planks",
        [*give("stone_axe", "cherry_log"), *tree(5, 0, 4, "acacia"), LOG_WALL],
        [has("cherry_planks", 4), has("acacia_planks", 8)],
        {"count": 12},
        "12",
        fail=[WALL_HARMED],
    ),
    Proof(
        "plant_grove",
        [*give("birch_sapling 3"), "setblock -4 63 0 stone"],
        blocks("birch_sapling", (4, 64, 0), (0, 64, 4), (0, 64, -4)),
        returns="3",
    ),
    Proof(
        "grow_tree",
        [*give("bone 10"), "setblock 4 64 0 birch_sapling"],
        [block((4, 64, 0), "birch_log")],
    ),
]

GATHERING = [
    Proof(
        "fetch_list",
        [chest((3, 64, 0), bread=5, coal=1), *give("stick", "oak_log")],
        [has("bread", 2), has("oak_planks", 4), stored((3, 64, 0), "bread", 3)],
        {"wanted": {"bread": 2, "oak_planks": 4}},
    ),
    Proof("sift_flint", give("gravel 3", "iron_shovel"), [has("flint")], seconds=120),
    Proof(
        "cut_cane",
        [
            "fill 5 63 0 5 63 2 water",
            "fill 4 64 0 4 66 1 sugar_cane",
            *put("sugar_cane", (4, 64, 2)),
        ],
        [has("sugar_cane", 3), *blocks("sugar_cane", (4, 64, 0), (4, 64, 1), (4, 64, 2))],
    ),
    Proof(
        "pick_berries",
        [
            *put("sweet_berry_bush[age=3]", (4, 64, 0), (5, 64, 6)),
            *put("sweet_berry_bush[age=0]", (2, 64, -3)),
        ],
        [has("sweet_berries", 4), *blocks("sweet_berry_bush", (4, 64, 0), (5, 64, 6), age=1)],
    ),
    Proof(
        "pick_dyes",
        [*put("poppy", (3, 64, 0), (9, 64, 0)), *put("dandelion", (2, 64, 4))],
        [has("red_dye"), has("yellow_dye"), block((9, 64, 0), "poppy")],
    ),
    Proof(
        "fish_supper",
        [*give("fishing_rod", "furnace", "coal 2"), "fill 2 61 -3 8 63 3 water", "weather rain"],
        [SIGNALLED],
        {"count": 1},
        "1",
        events=signal("if items entity {bot} container.* #fishes", 300, 20 * 180),
        seconds=180,
    ),
    Proof(
        "collect_eggs",
        ["summon chicken 9 64 0 {NoAI:1b}"],
        [has("egg", 2), near((0, 64, 0), 2)],
        {"count": 2},
        "2",
        events={tick: ['summon item 9 64 1 {Item:{id:"egg",count:1}}'] for tick in (20, 140)},
    ),
]

MINING = [
    Proof(
        "mine_vein",
        [
            *give("iron_pickaxe"),
            "fill 3 64 -2 7 67 2 stone",
            *put("iron_ore", (3, 65, 0), (4, 65, 0), (5, 65, 0), (5, 65, 1), (-9, 64, 0)),
        ],
        [has("raw_iron", 4), block((-9, 64, 0), "iron_ore")],
        returns="4",
    ),
    Proof(
        "mine_exposed_ores",
        [
            *give("stone_pickaxe"),
            *put("diamond_ore", (2, 64, 0)),
            *put("coal_ore", (4, 64, 3), (5, 64, 3)),
            *put("iron_ore", (3, 64, -4)),
        ],
        [has("coal", 2), has("raw_iron"), block((2, 64, 0), "diamond_ore")],
    ),
    Proof(
        "dig_staircase",
        give("iron_pickaxe", "iron_shovel"),
        [near((5, 59, 0)), *blocks("air", (1, 63, 0), (5, 61, 0)), block((3, 60, 0), "dirt")],
        {**EAST, "depth": 5},
    ),
    Proof(
        "ladder_shaft",
        give("iron_pickaxe", "iron_shovel", "ladder 4"),
        [near((0, 60, 0)), *blocks("ladder", (1, 60, 0), (1, 62, 0), (1, 63, 0))],
        {**EAST, "depth": 4},
    ),
    Proof(
        "dig_room",
        [*give("diamond_pickaxe", "torch"), "fill 1 64 -3 6 68 3 stone"],
        [
            *blocks("air", (1, 65, 0), (2, 64, -1), (4, 66, 1)),
            block((3, 64, 0), "torch"),
            block((5, 64, 0), "stone"),
        ],
        EAST,
    ),
    Proof(
        "mining_trip",
        [*give("iron_pickaxe"), "fill 8 64 -2 10 65 2 coal_ore"],
        [has("coal", 3), near((0, 64, 0), 2)],
        {"block": "coal_ore", "limit": "10s"},
    ),
    Proof(
        "spare_pickaxes",
        give("iron_ingot 3", "cobblestone 3", "stick 4", "crafting_table"),
        [has("iron_pickaxe"), has("stone_pickaxe")],
        returns="2",
    ),
    Proof(
        "cover_lava",
        [*give("cobblestone 8"), "fill 3 63 0 4 63 1 lava"],
        blocks("cobblestone", (3, 63, 0), (3, 63, 1), (4, 63, 0), (4, 63, 1)),
        returns="4",
    ),
]

FARMING = [
    Proof(
        "sow_gaps",
        [
            *FIELD,
            *give("wheat_seeds 4", "carrot 4"),
            *put("wheat", (3, 64, 0)),
            *put("carrots", (5, 64, 0)),
        ],
        [block((3, 64, 1), "wheat"), block((5, 64, 1), "carrots")],
        returns="4",
    ),
    Proof(
        "lay_out_field",
        [*give("stone_hoe", "water_bucket", "wheat_seeds 8"), *put("short_grass", (3, 64, 1))],
        [block((2, 63, 0), "water"), *blocks("wheat", (1, 64, 0), (3, 64, 1), (2, 64, -1))],
        {**EAST, "radius": 1},
        "8",
    ),
    Proof(
        "ripen_crops",
        [
            *FIELD,
            *give("bone_meal 2"),
            *put("wheat[age=0]", (3, 64, 0)),
            *put("carrots[age=6]", (5, 64, 0), (5, 64, 1)),
        ],
        blocks("carrots", (5, 64, 0), (5, 64, 1), age=7),
        returns="2",
    ),
    Proof(
        "bring_in_harvest",
        [
            *FIELD,
            *give("wheat_seeds 6", "crafting_table"),
            "fill 3 64 0 5 64 1 wheat[age=7]",
            chest((0, 64, 3)),
        ],
        [stored((0, 64, 3), "bread", 2), *blocks("wheat", (3, 64, 0), (5, 64, 1))],
        returns="2",
    ),
    Proof(
        "pick_gourds",
        [
            *FIELD,
            *give("iron_axe"),
            *put("pumpkin", (2, 64, 0), (-2, 64, 0)),
            *put("melon", (5, 64, 2)),
            *put("attached_pumpkin_stem[facing=west]", (3, 64, 0)),
            *put("attached_melon_stem[facing=south]", (5, 64, 1)),
        ],
        [
            has("pumpkin"),
            has("melon_slice", 3),
            block((3, 64, 0), "pumpkin_stem"),
            block((-2, 64, 0), "pumpkin"),
        ],
        returns="2",
    ),
    Proof(
        "plant_cane",
        [*give("sugar_cane 5"), "setblock 4 63 0 water", "setblock 5 63 0 stone"],
        blocks("sugar_cane", (3, 64, 0), (4, 64, 1), (4, 64, -1)),
        returns="3",
    ),
    Proof(
        "breed",
        [*PEN, *give("wheat 2"), *(f"summon cow {x} 64 0 {{Age:0,Tags:[old]}}" for x in (4, 5))],
        [SIGNALLED],
        returns="1",
        events=signal("if entity @e[type=cow,tag=!old]"),
    ),
    Proof(
        "thin_herd",
        [
            *PEN,
            *give("diamond_sword"),
            *(f"summon cow {x} 64 1 {{Age:0,NoAI:1b}}" for x in (4, 6, 7)),
            "summon cow 3 64 -1 {Age:-24000,NoAI:1b,Tags:[calf]}",
        ],
        [has("beef"), SIGNALLED],
        returns="1",
        events=signal("if entity @e[tag=calf]", first=200),
    ),
    Proof(
        "shear_flock",
        [
            *give("iron_ingot 2"),
            "summon sheep 4 64 2 {Color:14,Age:0}",
            "summon sheep 6 64 -3 {Color:11,Age:0}",
            "summon sheep 2 64 0 {Color:0,Age:-24000}",
        ],
        [has("red_wool"), has("blue_wool"), has("shears")],
    ),
    Proof(
        "dig_spring",
        give("water_bucket 2", "iron_shovel"),
        blocks("water", (2, 63, 0), (3, 63, 0), (2, 63, 1), (3, 63, 1), level=0),
        EAST,
    ),
]

PROOFS = [*WOOD, *GATHERING, *MINING, *FARMING]
