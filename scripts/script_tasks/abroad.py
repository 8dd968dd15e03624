"""Combat and travel."""

from scripts.pitfalls.scene import block, call, elapsed, give, has, near
from scripts.script_tasks.proof import (
    EAST,
    FRIEND,
    SIGNALLED,
    Proof,
    chest,
    monster,
    said,
    signal,
    stored,
)

NIGHT = "time set midnight"
ARMED = [NIGHT, *give("diamond_sword")]
ALL_DEAD = signal("unless entity @e[type=zombie] unless entity @e[type=skeleton]")
HOME = (0, 64, 0)
STORE = (3, 64, 0)
BED = [
    "setblock 14 64 0 red_bed[part=foot,facing=east]",
    "setblock 15 64 0 red_bed[part=head,facing=east]",
]

COMBAT = [
    Proof(
        "clear_hostiles",
        [*ARMED, monster("zombie", 9, 3), monster("skeleton", 7, -4, "NoAI:1b")],
        [SIGNALLED, near(HOME, 2)],
        returns="2",
        events=ALL_DEAD,
        is_rough=True,
    ),
    Proof(
        "fight_or_flee",
        [*ARMED, *(monster("zombie", 6, z, "NoAI:1b") for z in (-2, 0, 2))],
        [SIGNALLED],
        returns="fled",
        events=signal("if entity @e[type=zombie] unless entity @a[x=6,y=64,z=0,distance=..18]"),
        is_rough=True,
    ),
    Proof(
        "snipe",
        [*ARMED, *give("bow", "arrow 2"), monster("zombie", 18, 0)],
        [SIGNALLED],
        returns="2",
        events=ALL_DEAD,
        is_rough=True,
    ),
    Proof(
        "bodyguard",
        [*ARMED, monster("zombie", 24, 3, "NoAI:1b")],
        [SIGNALLED, near((20, 64, 0), 6)],
        {"player": FRIEND, "duration": "15s"},
        "1",
        events=ALL_DEAD,
        is_rough=True,
        friend={"setup": ["tp {bot} 3 64 0"], "plan": [call("move_to", position=(20, 64, 0))]},
    ),
    Proof(
        "patrol",
        [*ARMED, monster("zombie", -9, 8, "NoAI:1b")],
        [SIGNALLED, near(HOME, 2)],
        {"radius": 6},
        "1",
        events=ALL_DEAD,
        is_rough=True,
    ),
    Proof(
        "sentry",
        [NIGHT, monster("zombie", 20, 0), "summon cow 18 64 4"],
        [said("Look out: zombie"), near(HOME)],
        {"duration": "6s"},
        "1",
        is_rough=True,
    ),
    Proof(
        "arm_from_chest",
        [
            chest(STORE, leather_helmet=1, iron_helmet=1, iron_boots=1, shield=1, stone_sword=1),
            *give("iron_sword"),
        ],
        [SIGNALLED, stored(STORE, "leather_helmet", 1), stored(STORE, "stone_sword", 1)],
        events=signal("if items entity {bot} armor.* iron_helmet"),
        is_rough=True,
    ),
    Proof(
        "recuperate",
        [*give("cooked_beef"), "effect give {bot} hunger 2 255", "damage {bot} 6"],
        [SIGNALLED],
        events=signal("unless items entity {bot} container.* cooked_beef"),
        is_rough=True,
        delay=3,
    ),
    Proof(
        "light_spawner",
        [*ARMED, *give("torch 5"), "setblock 6 64 0 spawner", monster("zombie", 4, 3)],
        [SIGNALLED, block((6, 65, 0), "torch")],
        returns="5",
        events=ALL_DEAD,
        is_rough=True,
    ),
]

TRAVEL = [
    Proof("go_home", BED, [near((14, 64, 0), 3.5)]),
    Proof(
        "follow_route",
        ["fill 8 63 -1 10 66 1 bedrock"],
        [SIGNALLED, near((0, 64, -8), 2)],
        {"stops": [(4, 64, 12), (9, 64, 0), (0, 64, -8)], "patience": "10s"},
        events=signal("if entity @a[x=4,y=64,z=12,distance=..5]", 40, 80, 20),
    ),
    Proof(
        "scout",
        ["summon cow 30 64 3", "summon cow 31 64 -3", "summon pig -30 64 0"],
        [said("2 cow."), near(HOME, 2)],
        {**EAST, "distance": 24},
    ),
    Proof(
        "spiral_search",
        ["setblock 20 64 0 pumpkin"],
        [near((20, 64, 0), 3.5)],
        {"kind": "pumpkin", "spacing": 12},
    ),
    Proof(
        "torch_trail",
        give("torch 2"),
        [near((20, 64, 0), 2), SIGNALLED],
        {"target": (20, 64, 0), "spacing": 6},
        "2",
        events=signal("unless items entity {bot} container.* torch"),
    ),
    Proof(
        "come_when_called",
        [],
        [near((14, 64, 0), 3.5), said(f"Coming, {FRIEND}"), elapsed(4)],
        friend={
            "setup": ["tp {bot} 14 64 0"],
            "plan": [
                call("send_chat", message="Fine weather."),
                call("wait", seconds=3),
                call("send_chat", message="Come here, please."),
            ],
        },
    ),
    Proof(
        "camp",
        [NIGHT, *give("blue_bed")],
        [has("blue_bed"), SIGNALLED],
        returns="slept",
        events=signal("unless items entity {bot} container.* blue_bed", 40, 80, 20),
    ),
    Proof(
        "climb_lookout",
        [f"fill {5 + up} {64 + up} {up - 4} {13 - up} {64 + up} {4 - up} dirt" for up in range(4)],
        [near((9, 68, 0), 1.5)],
        {"radius": 12},
    ),
]

PROOFS = [*COMBAT, *TRAVEL]
