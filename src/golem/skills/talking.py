"""Speaking to players, and declaring a goal ended."""

from typing import Annotated

from pydantic import Field

from golem.ability.actor import Actor
from golem.ability.registry import Tier, ability
from golem.body.speech import chat_lines
from golem.core.outcome import Failure, Unmet

Text = Annotated[str, Field(max_length=4000)]


@ability(Tier.ATOMIC)
async def send_chat(actor: Actor, message: Text) -> str:
    """Say something in the game's chat."""
    lines = chat_lines(message)
    if not lines:
        raise Failure("bad_arguments", "The message is empty.")
    actor.body.speech.say(message)
    return "Said it."


@ability(Tier.READ)
async def finish(actor: Actor, summary: Text = "") -> str:
    """Declare the goal achieved. This is checked, and refused if it is not so."""
    if actor.goal is None:
        raise Unmet("not_found", "There is no goal to finish.")
    if unmet := actor.goal.unmet():
        raise Unmet("goal_unmet", f"Not yet. Still missing: {'; '.join(map(str, unmet))}.")
    actor.goal.ended = "finished"
    return "The goal is finished."


@ability(Tier.READ)
async def give_up(actor: Actor, reason: Text = "") -> str:
    """Abandon the goal because it cannot be achieved."""
    if actor.goal is None:
        raise Unmet("not_found", "There is no goal to give up.")
    actor.goal.ended = "gave_up"
    return "The goal is abandoned."
