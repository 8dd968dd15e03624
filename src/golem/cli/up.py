"""`golem up`."""

import contextlib
from typing import Annotated

import typer

from golem.cli import common
from golem.core.errors import BadInput, quoted
from golem.core.players import player_name

MAX_CHARACTERS = 20


def up(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Who plays.  [default: Clay]")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Join this offline-mode server.")
    ] = None,
    mind: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC", help="instinct, anthropic:MODEL, openai:MODEL or ollama:MODEL."
        ),
    ] = None,
    goal: Annotated[str | None, typer.Option(metavar="TEXT", help="What to work towards.")] = None,
    seed: common.Seed = None,
    difficulty: common.Difficulty = None,
    speed: Annotated[
        str | None, typer.Option(metavar="N|max", help="Multiples of real time.  [default: 1]")
    ] = None,
    duration: Annotated[
        str | None, typer.Option("--for", metavar="20m", help="Stop after this much game time.")
    ] = None,
    save: common.Save = None,
    fault: common.Fault = None,
    wire: common.Wire = False,
    wire_version: common.WireVersion = None,
    config: common.Config = None,
    data_dir: common.DataDir = None,
) -> None:
    """Start characters that live and play: in the embedded world, or on a server."""
    import asyncio

    from golem.cli.narrator import Narrator
    from golem.core.clock import parse_duration
    from golem.core.faults import parse_fault_flags
    from golem.core.settings import load_settings
    from golem.fleet.living import Household, Stay
    from golem.fleet.warm_up import warm_up

    settings = load_settings(
        config,
        server=server,
        mind=mind,
        goal=goal,
        seed=seed,
        difficulty=difficulty,
        speed=speed,
        faults=parse_fault_flags(fault or ()),
        data_dir=data_dir,
    )
    ticks = max(parse_duration(duration), 1) if duration is not None else None
    stay = Stay(
        _checked(names or [settings.name]), ticks, save, common.wire_version_of(wire, wire_version)
    )
    if settings.server and (save or fault or difficulty or stay.wire_version):
        raise BadInput(
            "--save, --fault, --difficulty and --wire are for the embedded world. "
            "Leave them or the server out."
        )
    if (settings.server or stay.wire_version) and speed and settings.speed != 1:
        raise BadInput("Over the real protocol the game runs in real time. Leave --speed out.")
    with contextlib.suppress(KeyboardInterrupt):
        with common.first_run_notice():
            household = Household(settings, stay)
            warm_up()
        narrator = Narrator()
        try:
            asyncio.run(household.live(narrator.tell))
        finally:
            narrator.sum_up(household.bodies, household.log_path)


def _checked(names: list[str]) -> list[str]:
    if len(names) > MAX_CHARACTERS:
        raise BadInput(f"At most {MAX_CHARACTERS} characters can play at once.")
    lowered = [name.lower() for name in names]
    if twin := next((name for name in names if lowered.count(name.lower()) > 1), None):
        raise BadInput(f"Two characters are named {quoted(twin)}. Give each its own name.")
    return [player_name(name) for name in names]
