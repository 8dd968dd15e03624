"""The check of a coding agent. It looks for the program, and does not start it."""

from collections.abc import Iterator

from golem.core.errors import GolemError
from golem.core.settings import Settings
from golem.fleet.diagnosis.finding import Finding
from golem.mind.acp.launch import Launch

UNKNOWN = (
    "Golem has no preset for this agent, and can refuse only what it asks about. "
    "Configure it to ask before it runs commands, uses the web or touches files."
)
SHELL = "acp.allow_shell is on, so whoever may give orders can run commands on this machine."


def check_agent(own: Settings) -> Iterator[Finding]:
    try:
        launch = Launch.of(own.mind, own.acp)
    except GolemError as error:
        yield Finding("mind", "failed", str(error))
        return
    yield Finding(
        "mind", "ok", f"{launch.spec} runs {launch.command[0]}. Its login is not checked."
    )
    if launch.preset is None:
        yield Finding("agent", "warning", UNKNOWN)
    if own.acp.allow_shell:
        yield Finding("agent", "warning", SHELL)
