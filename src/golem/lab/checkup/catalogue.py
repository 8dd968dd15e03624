"""Which checks there are, and their order: each leaves behind what the next ones need."""

from collections.abc import Sequence

from golem.core.errors import unknown_name
from golem.lab.checkup import company, handwork, meals, movement, presence, workshop  # noqa: F401
from golem.lab.checkup.check import CHECKS, Check

_ORDER = """
    Mark Loaded Chat send_chat wait Keys jump move_to navigate_to
    Dig dig_block UseOnBlock place_block Click CloseWindow DropHeld drop_item SelectHotbar
    equip_item Move ConfirmTeleport Look look_at give_item
    harvest_block craft_item use_item set_sneak
    open_container deposit_to_container withdraw_from_container
    dig_down tunnel go_to_surface smelt_item
    explore follow UseOnEntity interact_with_entity SelectTrade Attack attack_entity
    UseItem ReleaseItem eat flee LeaveBed sleep Respawn recover_items
"""


def checks_named(names: Sequence[str] = ()) -> list[Check]:
    """No names is all. Any letter case will do."""
    known = {action.lower(): CHECKS[action] for action in _ORDER.split()}
    wanted = [name.lower() for name in names]
    for name in names:
        if name.lower() not in known:
            raise unknown_name("action", name, known)
    return [check for action, check in known.items() if not wanted or action in wanted]
