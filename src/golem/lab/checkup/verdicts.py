"""How a check ends, and what a failure probably means."""

from typing import Literal

import msgspec

from golem.body.mirror import Mirror
from golem.core.outcome import Failure

Kind = Literal["input", "tool"]
Status = Literal["passed", "failed", "skipped"]


class Skip(Exception):
    """The place does not offer what the check needs. No skill takes this for a Failure."""


class Row(msgspec.Struct, frozen=True):
    action: str
    kind: Kind
    status: Status
    seconds: float
    why: str
    hint: str | None = None


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failure("refused", otherwise)


def hint_for(failure: Failure, mirror: Mirror, corrections: int) -> str:
    """`corrections` is how often the server set the character's position during the check."""
    mode = mirror.spawned.game_mode
    if mirror.disconnected and mirror.disconnected.kicked:
        return "A plugin or an anti-cheat kicked it. The server's log says which."
    if mirror.disconnected:
        return "The server stopped, or the network dropped."
    if mode != "survival":
        return f"It is in {mode} mode. An operator can run: /gamemode survival NAME"
    if failure.code == "protected":
        return "Spawn protection or a land claim. Set spawn-protection=0 in server.properties."
    if corrections:
        return "The server keeps moving it back: an anti-cheat, or heavy lag. Exempt the character."
    if failure.code == "timeout":
        return "The server is slow, or drops what is sent. Try again when it is less busy."
    if failure.code == "refused":
        return "A plugin, an anti-cheat or spawn protection may be cancelling this."
    return "The terrain may be to blame. Try again from open land."
