"""From an action's outcome to a script's error, and back."""

from golem.core.outcome import Code, Outcome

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


def kind_of(outcome: Outcome, tool: str) -> str:
    if outcome.code in ("refused", "bad_arguments"):
        return _REFUSALS.get(tool, "failed")
    return outcome.code if outcome.code in SHARED_CODES else "failed"


def code_of(kind: str) -> Code | None:
    if kind in _REFUSALS.values():
        return "refused"
    return next((code for code in SHARED_CODES if code == kind), None)
