"""The other players: who comes, who goes, and what they say."""

from golem.body.mirror import Mirror
from golem.core import events
from golem.core.log import Recorder
from golem.protocol import updates


class Company:
    """It knows the character by UUID, since an account may have another name."""

    def __init__(self, mirror: Mirror, record: Recorder) -> None:
        self._mirror, self._record = mirror, record
        self._online: dict[str, str] = {}

    def hear(self, chat: updates.ChatHeard) -> None:
        if chat.sender_uuid != self._mirror.spawned.uuid:
            self._record(events.Heard(chat.text, chat.sender, chat.sender_uuid, chat.whisper))

    def note(self, listed: updates.PlayerListed) -> None:
        if listed.uuid == self._mirror.spawned.uuid or not listed.name:
            return
        if listed.online and listed.uuid not in self._online:
            self._online[listed.uuid] = listed.name
            self._record(events.PlayerSeen(listed.name, online=True))
        elif not listed.online and listed.uuid in self._online:
            del self._online[listed.uuid]
            self._record(events.PlayerSeen(listed.name, online=False))

    def note_absences(self) -> None:
        """Nobody tells of those who left while the character was away."""
        for uuid, name in list(self._online.items()):
            if uuid not in self._mirror.players:
                self.note(updates.PlayerListed(name, uuid, online=False))
