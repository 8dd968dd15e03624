"""On whose word a mind acts. Code attaches it to each turn, so no model can claim it."""

from dataclasses import dataclass

from golem.ability.registry import Ability
from golem.core.outcome import Failure

STEERING = ("cancel_task", "give_up", "set_reflex")
PARTING_WITH_ITEMS = ("drop_item", "deposit_to_container")
"""`give_item` asks who the taker is, and so needs no mandate."""
HARMLESS = ("eat", "flee", "jump", "look_at", "recover_items", "wait")


@dataclass(frozen=True)
class Mandate:
    asker: str | None = None
    """The owner or trusted player whom this turn answers."""
    request: str = ""
    """What they said."""
    stranger_speaks: bool = False
    """In this turn."""
    swayed: bool = False
    """A stranger has spoken, and no owner or trusted player since."""

    def require(self, ability: Ability, has_goal: bool) -> None:
        if self.swayed and ability.name in PARTING_WITH_ITEMS:
            raise refusal("let items go")
        if self.asker:
            return
        if self.stranger_speaks and ability.name in STEERING:
            raise refusal("change what I do")
        if self.swayed and not has_goal and ability.drives and ability.name not in HARMLESS:
            raise refusal("set me to work")


def refusal(deed: str) -> Failure:
    return Failure(
        "refused",
        f"A stranger has spoken, and only an owner or a trusted player can {deed}. "
        "One of them has to ask.",
    )
