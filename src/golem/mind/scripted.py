"""The mind that plays a list of calls."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import model_validator

from golem.core.errors import unknown_name
from golem.core.tables.memory import MemorySettings
from golem.core.validation import Checked
from golem.mind.memory import Memory
from golem.tools.catalogue import MEMORY_TOOLS, abilities_in
from golem.tools.toolbox import Toolbox


class Call(Checked):
    tool: str
    args: dict[str, Any] = {}

    @model_validator(mode="after")
    def _fits_a_tool(self) -> Self:
        abilities = abilities_in("full")
        if self.tool not in abilities:
            raise unknown_name("tool", self.tool, abilities)
        abilities[self.tool].validate(self.args)
        return self


class Scripted:
    """Each call waits for the outcome of the last, whatever it is."""

    def __init__(self, plan: Sequence[Call]) -> None:
        self._plan = plan

    async def play(self, tools: Toolbox) -> None:
        actor, goal = tools.actor, tools.actor.goal
        may_note = any(c.tool in MEMORY_TOOLS or c.tool.startswith("shem_") for c in self._plan)
        if may_note and actor.memory is None:
            memory = Memory.transient(actor.body.name, MemorySettings(notice_radius=0))
            memory.attach(actor, world="task")
        for call in self._plan:
            if goal and goal.ended:
                return
            await tools.call(call.tool, call.args)
