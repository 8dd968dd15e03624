"""Everything that a character can do to a world."""

from typing import Literal

import msgspec

from golem.game.geometry import Cell, Face, Vec
from golem.game.stack import Stack

MAX_CHAT_CHARACTERS = 256
OUTSIDE_SLOT = -999
STALE_STATE_ID = -1


class _Input(msgspec.Struct, frozen=True, tag=True):
    """On the wire: a map of the fields, with the class's name under "type"."""


class Keys(_Input, frozen=True):
    """The movement keys, held until the next Keys."""

    forward: bool = False
    back: bool = False
    left: bool = False
    right: bool = False
    jump: bool = False
    sneak: bool = False
    sprint: bool = False


class Look(_Input, frozen=True):
    """Degrees, as in `geometry.angles_toward`. The server learns it before any later input."""

    yaw: float
    pitch: float


class Dig(_Input, frozen=True):
    action: Literal["start", "finish", "abort"]
    position: Cell
    face: Face
    sequence: int


class UseOnBlock(_Input, frozen=True):
    """A right click on a block, at `cursor` (0 to 1 on each axis) within it."""

    position: Cell
    face: Face
    cursor: Vec
    sequence: int


class UseItem(_Input, frozen=True):
    """A right click with the held item, on nothing. Food, a bow or a shield stays in use."""

    sequence: int
    offhand: bool = False


class ReleaseItem(_Input, frozen=True):
    """Let go of the right button."""


class Attack(_Input, frozen=True):
    entity: int


class UseOnEntity(_Input, frozen=True):
    entity: int


class Click(_Input, frozen=True):
    """A click in a window.

    A server answers only with what differs from `predicted` and `predicted_cursor`, unless
    `state_id` is stale: then it sends the whole window, which is the one sure confirmation.
    """

    window: int
    slot: int
    button: int = 0
    mode: Literal["pickup", "quick_move", "swap", "clone", "throw", "drag", "gather"] = "pickup"
    state_id: int = STALE_STATE_ID
    predicted: tuple[tuple[int, Stack | None], ...] = ()
    predicted_cursor: Stack | None = None


class CloseWindow(_Input, frozen=True):
    window: int


class SelectTrade(_Input, frozen=True):
    """Choose one of a merchant's offers. The server moves its cost into the two input slots."""

    index: int


class SelectHotbar(_Input, frozen=True):
    index: int


class DropHeld(_Input, frozen=True):
    whole_stack: bool = False


class Chat(_Input, frozen=True):
    """Speech. It is never sent as a command, whatever it starts with."""

    message: str
    to: str | None = None
    """A whisper to this player, as by /msg."""


class Respawn(_Input, frozen=True):
    pass


class LeaveBed(_Input, frozen=True):
    pass


class Mark(_Input, frozen=True):
    """Whatever runs the character's physics answers with Marked, which tells how late keys are."""

    number: int


# A network client runs its own physics and reports the result. Only the gateway sends these.


class Move(_Input, frozen=True):
    position: Vec
    on_ground: bool


class ConfirmTeleport(_Input, frozen=True):
    teleport: int


class Loaded(_Input, frozen=True):
    """The client has its terrain. Until then, or for 60 ticks, a server ignores its actions."""


Input = (
    Keys
    | Look
    | Dig
    | UseOnBlock
    | UseItem
    | ReleaseItem
    | Attack
    | UseOnEntity
    | Click
    | CloseWindow
    | SelectTrade
    | SelectHotbar
    | DropHeld
    | Chat
    | Respawn
    | LeaveBed
    | Mark
    | Move
    | ConfirmTeleport
    | Loaded
)
