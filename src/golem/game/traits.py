"""What each block state is like, as arrays that compiled loops can index. UNKNOWN is included."""

import numpy as np
from numpy.typing import NDArray

from golem.game.blocks import BLOCK_TAGS, BLOCKS, UNKNOWN_BLOCK
from golem.game.data import facts
from golem.game.shapes import CUBE_SHAPE, NO_SHAPE, SHAPE_OF
from golem.game.state_tables import state_table, states_where
from golem.game.terrain import UNKNOWN

EMPTY = 1 << 0
"""Air, cave air and void air."""
FULL_CUBE = 1 << 1
COLLIDES = 1 << 2
OPAQUE = 1 << 3
"""A full cube that hides what is behind it."""
WATER = 1 << 4
"""Holds water: waterlogged blocks and underwater plants too."""
LAVA = 1 << 5
CLIMBABLE = 1 << 6
REPLACEABLE = 1 << 7
"""Placing a block overwrites it."""
FALLS = 1 << 8
HURTS = 1 << 9
"""Hurts whoever touches it or stands on it. Lava does."""
INTERACTIVE = 1 << 10
"""A right click uses it instead of placing a block, unless the player sneaks."""

_WATERY = "water bubble_column kelp kelp_plant seagrass tall_seagrass"
_FALLING = "#sand gravel suspicious_gravel #concrete_powders #anvil dragon_egg"
_HARMFUL = "#fire lava lava_cauldron cactus magma_block powder_snow wither_rose"
_USABLE = """
    #doors #trapdoors #fence_gates #buttons lever #beds #all_signs #flower_pots bell note_block
    chest trapped_chest ender_chest #copper_chests barrel #shulker_boxes hopper dispenser dropper
    #wooden_shelves chiseled_bookshelf decorated_pot lectern cake #candle_cakes dragon_egg
    crafting_table crafter furnace blast_furnace smoker brewing_stand enchanting_table #anvil
    smithing_table cartography_table grindstone loom stonecutter beacon
    repeater comparator daylight_detector #copper_golem_statues
"""


def states_named(names: str) -> NDArray[np.bool_]:
    """Marks every state of these blocks and #tags."""
    marks = np.zeros(UNKNOWN + 1, np.bool_)
    for word in names.split():
        for name in BLOCK_TAGS[word[1:]] if word.startswith("#") else (word,):
            states = BLOCKS[name].states
            marks[states.start : states.stop] = True
    return marks


def _traits() -> NDArray[np.uint32]:
    see_through = state_table((block.see_through for block in facts().blocks), np.bool_, unknown=0)
    deep_snow = states_named("snow") & ~states_where("layers", "1")
    thorns = states_named("sweet_berry_bush") & ~states_where("age", "0")
    embers = states_named("#campfires") & states_where("lit", "true")
    marks = {
        EMPTY: states_named("#air"),
        FULL_CUBE: SHAPE_OF == CUBE_SHAPE,
        COLLIDES: SHAPE_OF != NO_SHAPE,
        OPAQUE: (SHAPE_OF == CUBE_SHAPE) & ~see_through,
        WATER: states_named(_WATERY) | states_where("waterlogged", "true"),
        LAVA: states_named("lava"),
        CLIMBABLE: states_named("#climbable"),
        REPLACEABLE: states_named("#replaceable") & ~deep_snow,
        FALLS: states_named(_FALLING),
        HURTS: states_named(_HARMFUL) | thorns | embers,
        INTERACTIVE: states_named(_USABLE) & ~states_named("iron_door iron_trapdoor"),
    }
    traits = np.zeros(UNKNOWN + 1, np.uint32)
    for flag, marked in marks.items():
        traits[marked] |= flag
    return traits


def _fluid_levels() -> NDArray[np.int8]:
    levels = np.where(TRAITS & WATER, 0, -1).astype(np.int8)
    for fluid in (BLOCKS["water"], BLOCKS["lava"]):
        levels[fluid.states] = [int(level) for level in fluid.properties["level"]]
    return levels


TRAITS: NDArray[np.uint32] = _traits()
BLOCK_ID: NDArray[np.uint16] = state_table(range(len(BLOCKS)), np.uint16, unknown=UNKNOWN_BLOCK.id)
FLUID_LEVEL: NDArray[np.int8] = _fluid_levels()
"""-1 is dry, 0 a source, 1 to 7 ever shallower flows, and 8 and above falling."""
LIGHT_EMITTED: NDArray[np.uint8] = state_table(
    (block.light_emitted for block in facts().blocks), np.uint8, unknown=0
)
LIGHT_FILTERED: NDArray[np.uint8] = state_table(
    (block.light_filtered for block in facts().blocks), np.uint8, unknown=15
)


_TRAIT_LIST: list[int] = TRAITS.tolist()  # a list is indexed three times as fast


def has_trait(state: int, flags: int) -> bool:
    """Whether the state has any of these flags."""
    return _TRAIT_LIST[state] & flags != 0
