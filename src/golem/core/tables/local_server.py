"""The `[local_server]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked

Port = Annotated[int, Field(ge=1, le=65535)]


class LocalServerSettings(Checked):
    version: Annotated[str, Field(max_length=32)] | None = None
    """What `golem server` runs. Unset: its world's version, else the newest that Golem speaks."""
    port: Port = 25565
    """Where players join, on 127.0.0.1."""
    rcon_port: Port = 25575
    """Of the remote console, on 127.0.0.1."""
    memory_mb: Annotated[int, Field(ge=512, le=262_144)] = 2048
    """The most that the server's heap may take, in megabytes."""
    docker: bool = False
    """Whether to run it in Docker instead of on this machine's Java."""
    docker_image: Annotated[str, Field(pattern=r"^[a-z0-9][\w./:@-]*$", max_length=256)] | None = (
        None
    )
    """An image with Java. Unset: Eclipse Temurin's JRE, in the version that the server needs."""
    manifest_url: Annotated[str, Field(max_length=2000)] = (
        "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json"
    )
    """Mojang's list of versions, or a mirror of it."""
    start_seconds: Annotated[float, Field(gt=0, le=3600)] = 600
    """How long the server may take to get ready."""
    stop_seconds: Annotated[float, Field(gt=0, le=3600)] = 60
    """How long it may take to save and stop before it is killed."""
