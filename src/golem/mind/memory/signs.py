"""What is worth noting down, and the blocks by which a client can tell it."""

from dataclasses import dataclass

from golem.body.workmanship import BUILT
from golem.game.blocks import BLOCK_TAGS, BLOCKS, Block

VEIN_BLOCKS = 6


@dataclass(frozen=True)
class Sign:
    kind: str
    blocks: tuple[Block, ...]
    apart: int
    """Blocks nearer to each other than this are one thing."""
    least: int = 1
    own: bool = False
    """Whether it is of blocks that the character placed, or of all others."""
    is_ore: bool = False


def _blocks(*names: str) -> tuple[Block, ...]:
    return tuple(BLOCKS[name] for name in names if name in BLOCKS)


_ORES = [name for name in BLOCKS if name.endswith("_ore") and not name.startswith("deepslate_")]
_WALLS = tuple(block for block in BLOCKS.values() if BUILT[block.default_state])
_BELONGINGS = (
    ("bed", _blocks(*BLOCK_TAGS["beds"]), 4, 1),
    ("chest", _blocks("chest", "trapped_chest", "barrel", *BLOCK_TAGS["copper_chests"]), 4, 1),
    ("crafting table", _blocks("crafting_table"), 4, 1),
    ("furnace", _blocks("furnace", "blast_furnace", "smoker"), 4, 1),
    ("farm", _blocks("farmland"), 12, 2),
    ("build", _WALLS, 16, 20),
)

SIGNS = (
    *(
        Sign(name, _blocks(name, f"deepslate_{name}"), VEIN_BLOCKS, is_ore=True)
        for name in (*_ORES, "ancient_debris")
    ),
    *(Sign(*belonging, own=own) for belonging in _BELONGINGS for own in (True, False)),
    Sign("spawner", _blocks("spawner", "trial_spawner"), 4),
    Sign("nether portal", _blocks("nether_portal"), 8),
    Sign("end portal", _blocks("end_portal_frame", "end_portal"), 8),
)
VILLAGE = Sign("village", _blocks("bell"), 64, least=2)
"""Villagers count towards it too."""
SHELTER = Sign("shelter", (), 4, own=True)
"""Known by having dug it."""
