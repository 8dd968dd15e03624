"""Checks of where the characters play, and for whom."""

from golem.body.locating import locate
from golem.body.ping import format_address
from golem.core.errors import GolemError
from golem.core.settings import Settings
from golem.fleet.diagnosis.finding import Finding


async def check_server(settings: Settings) -> tuple[list[Finding], str | None]:
    """With the findings comes the player who opened the world to LAN, where that is known."""
    if not settings.server:
        message = 'None is set, so it plays in the embedded world. server = "lan" joins yours.'
        return [Finding("server", "ok", message)], None
    try:
        server = await locate(settings.server, settings.connection.version)
    except GolemError as error:
        return [Finding("server", "failed", str(error))], None
    answers = f"{format_address(server.host, server.port)} answers."
    return [
        Finding("server", "ok", " ".join([answers, *server.notices])),
        Finding("version", "ok", f"Golem speaks Minecraft {server.version} with it."),
    ], server.host_player


def check_owners(settings: Settings, host_player: str | None) -> list[Finding]:
    return [_owners(settings.of(name), host_player) for name in settings.cast]


def _owners(own: Settings, host_player: str | None) -> Finding:
    owners = own.owners or ([host_player] if host_player else [])
    if own.name.lower() in map(str.lower, owners):
        message = f"{own.name} has its owner's name, and a server admits only one. Change `name`."
        return Finding("owners", "failed", message)
    if own.owners:
        return Finding("owners", "ok", f"{own.name} obeys {', '.join(own.owners)}.")
    if host_player:
        return Finding("owners", "ok", f"{own.name} obeys {host_player}, who opened the world.")
    if not own.server:
        return Finding("owners", "ok", f"{own.name} has none, and needs none without a server.")
    cure = 'Set owners = ["YOUR_MINECRAFT_NAME"] at the top of the settings.'
    return Finding("owners", "warning", f"No owner is set for {own.name}. {cure}")
