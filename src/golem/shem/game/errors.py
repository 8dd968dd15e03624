"""From an action's outcome to a script's error, and back."""

from golem.core.outcome import Code, Outcome
from golem.shem.host import ShemError

SHARED_CODES: tuple[Code, ...] = (
    "blocked",
    "missing_item",
    "not_found",
    "protected",
    "timeout",
    "unreachable",
)
"""Each is the kind of an error too."""
_REFUSALS = {
    **dict.fromkeys(("place_block", "build_bridge"), "cant_place"),
    **dict.fromkeys(("dig_block", "harvest_block", "clear_area"), "cant_break"),
}


class ActionError(ShemError):
    """It keeps the outcome, whose status and code become those of a run that it ends."""

    def __init__(self, outcome: Outcome, tool: str = "") -> None:
        kind: str = outcome.code if outcome.code in SHARED_CODES else "failed"
        if outcome.code in ("refused", "bad_arguments"):
            kind = _REFUSALS.get(tool, kind)
        super().__init__(kind, outcome.message)
        self.outcome = outcome


def code_of(kind: str) -> Code | None:
    if kind in _REFUSALS.values():
        return "refused"
    return next((code for code in SHARED_CODES if code == kind), None)
