"""How a well-formed command can fail."""

from golem.core.errors import GolemError


class CommandFailed(GolemError):
    """The command could not be carried out. The message begins with vanilla's own."""

    def __init__(self, reply: str, advice: str = "") -> None:
        super().__init__(f"{reply.rstrip('!')}. {advice}".rstrip())
        self.reply = reply
        """What vanilla says, and no more."""


class NothingChanged(CommandFailed):
    """Things were already as the command wants them, which vanilla also calls a failure."""
