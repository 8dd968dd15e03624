"""A conversation that another model can take over between two decisions."""

from golem.core.events import Role
from golem.core.prompt import Message
from golem.mind.life import Life
from golem.mind.model.conversation import Conversation
from golem.mind.model.counsel import Counsel
from golem.mind.model.dialects import Reply
from golem.mind.model.history import History
from golem.mind.model.roles import Models, unsigned


class Succession(Conversation):
    def __init__(
        self, life: Life, models: Models, counsel: Counsel, history: History, rules: str
    ) -> None:
        self._given = life, models, counsel, history, rules
        super().__init__(*self._given)

    async def ask(self, question: Message, role: Role) -> Reply:
        if await self._models.hand_over():
            self._history.rewrite(unsigned)
            super().__init__(*self._given)  # what was learned of the last model no longer holds
        return await super().ask(question, role)
