"""Keeps the goal, the journal, deaths and meetings from a character's events.

Nothing that a model call raised or a stranger said is read here, so neither becomes a memory.
"""

import json
import re

from golem.ability.actor import Actor
from golem.ability.ranks import TRUSTED, Rank
from golem.ability.registry import ABILITIES, Tier
from golem.core import events
from golem.mind.memory.atlas import Atlas
from golem.mind.memory.journal import Journal
from golem.mind.memory.players import Players, plain_name
from golem.mind.memory.records import Death
from golem.mind.memory.survey import Survey
from golem.mind.memory.wording import MAX_SPEECH_CHARACTERS, one_line, quote
from golem.mind.orders import read_order

MAX_CALL_CHARACTERS = 100
MAX_OUTCOME_CHARACTERS = 200
NOTABLE_VERBS = ("give_item", "deposit_to_container", "recover_items")


class Chronicle:
    def __init__(
        self, actor: Actor, journal: Journal, players: Players, atlas: Atlas, survey: Survey
    ) -> None:
        self._actor, self._journal, self._players = actor, journal, players
        self._atlas, self._survey = atlas, survey
        self._calls: dict[str, str] = {}

    def read(self, event: events.Event) -> None:
        match event:
            case events.GoalSet():
                self._begin(event)
            case events.GoalEnded():
                self._end(event)
            case events.Perished():
                self._die(event)
            case events.Heard(sender=str(sender), uuid=str()):  # a command block takes any name
                self._hear(event, sender)
            case events.PlayerSeen(player):
                self._meet(player, uuid_of(self._actor, player))
            case events.ToolCalled() | events.ToolFinished():
                self._work(event)
            case events.Told(text) if not self._is_order(text):
                self._journal.write(f"An owner said from outside the game: {quote(text)}")
            case events.DimensionChanged(dimension):
                self._journal.write(f"Entered {dimension}.")

    def _begin(self, event: events.GoalSet) -> None:
        goals, today, by = self._atlas.goals, self._journal.today, event.by
        if goals.is_present(event.goal):
            self._journal.write(f"Took up the goal {quote(event.goal)} again.")
            return
        goals.begin(event.goal, by and plain_name(by), today)
        uuid = uuid_of(self._actor, by) if by else None
        if by and (rank := self._actor.roster.rank_of(by, uuid)) in TRUSTED:
            self._meet(by, uuid)
            asker = f"{plain_name(by)} ({rank})"
            self._players.add(by, "Requests", f"{today} {asker} asked: {quote(event.goal)}")
            self._journal.write(f"New goal from {asker}: {quote(event.goal)}")
        else:
            self._journal.write(f"New goal: {quote(event.goal)}")

    def _end(self, event: events.GoalEnded) -> None:
        ending = f"{'Finished' if event.how == 'finished' else 'Gave up'} {quote(event.goal)}"
        ending += f": {quote(event.summary)}" if event.summary.strip() else ""
        self._atlas.goals.end(event.goal, ending, self._journal.today)
        self._journal.write(ending)

    def _die(self, event: events.Perished) -> None:
        def unnamed(word: re.Match[str]) -> str:
            rank = self._actor.roster.rank_of(word[0], uuid_of(self._actor, word[0]))
            return "someone" if rank == "ignored" else word[0]

        death = Death(
            cause=re.sub(r"\.?\w+", unnamed, one_line(event.message, MAX_SPEECH_CHARACTERS)),
            position=event.position,
            dimension=self._actor.body.dimension,
            date=self._journal.today,
        )
        self._atlas.add_death(death)
        self._journal.write(str(death))

    def _hear(self, event: events.Heard, sender: str) -> None:
        rank = self._meet(sender, event.uuid)
        if rank in TRUSTED and not self._is_order(event.text):
            verb = "whispered" if event.whisper else "said"
            line = f"{plain_name(sender)} ({rank}) {verb}: {quote(event.text)}"
            self._players.add(sender, "Said", f"{self._journal.today} {line}")
            self._journal.write(line)

    def _is_order(self, text: str) -> bool:
        """Such as "status". Code answers those, and a goal gets an entry of its own."""
        return read_order(text, self._actor.body.name) is not None

    def _meet(self, player: str, uuid: str | None) -> Rank:
        body = self._actor.body
        if uuid == body.mirror.spawned.uuid if uuid else player == body.name:
            return "ignored"
        rank = self._actor.roster.rank_of(player, uuid)
        if rank != "ignored" and self._players.meet(player, uuid, self._journal.today):
            self._journal.write(f"Met {plain_name(player)} ({rank}) for the first time.")
        return rank

    def _work(self, event: events.ToolCalled | events.ToolFinished) -> None:
        tool, ability = event.tool, ABILITIES.get(event.tool)
        if not ability or not (ability.tier is Tier.GOAL or tool in NOTABLE_VERBS):
            return
        if isinstance(event, events.ToolCalled):
            if not self._actor.working:  # or it is about to be turned away as busy
                values = json.dumps(list(event.arguments.values()), ensure_ascii=False, default=str)
                self._calls[tool] = one_line(values[1:-1], MAX_CALL_CHARACTERS)
            return
        status, code = event.outcome.status, event.outcome.code
        if status in ("done", "partial", "failed") and code != "bad_arguments":
            told = one_line(event.outcome.message.partition("\n")[0], MAX_OUTCOME_CHARACTERS)
            self._journal.write(f"{tool}({self._calls.pop(tool, '')}) {status}: {told}")
        if tool == "build_shelter" and status == "done":
            self._survey.note_shelter()


def uuid_of(actor: Actor, player: str) -> str | None:
    """Of a player who is in the game now."""
    listed = actor.body.mirror.players.items()
    return next((uuid for uuid, name in listed if name.lower() == player.lower()), None)
