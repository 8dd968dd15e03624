"""`golem world`."""

import contextlib
import sys
from typing import Annotated

import typer

from golem.cli import common

AUTOSAVE_POLL_SECONDS = 0.05


def world(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 25565,
    seed: common.Seed = None,
    difficulty: common.Difficulty = None,
    wire_version: common.WireVersion = None,
    save: common.Save = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Set the saved world aside and start a new one.")
    ] = False,
    fault: common.Fault = None,
    config: common.Config = None,
    data_dir: common.DataDir = None,
) -> None:
    """Serve the embedded world on loopback, over Minecraft's own protocol."""
    import asyncio

    from golem.core.faults import parse_fault_flags
    from golem.core.settings import load_settings
    from golem.fleet.warm_up import warm_up
    from golem.protocol.versions import NEWEST
    from golem.world.gateway import check_version, serve
    from golem.world.keeping import kept_world

    faults = parse_fault_flags(fault or ())
    settings = load_settings(
        config, faults=faults, seed=seed, difficulty=difficulty, data_dir=data_dir
    )
    version = check_version(wire_version or NEWEST)

    def announce(bound_port: int) -> None:
        print(
            f"Serving seed {settings.seed} as Minecraft {version} on 127.0.0.1:{bound_port}. "
            f"Ctrl-C stops.\nSend a character in with: golem up --server 127.0.0.1:{bound_port}\n"
            f"{kept.whereabouts}",
            flush=True,
        )

    async def keep_saving() -> None:
        while True:
            await asyncio.sleep(AUTOSAVE_POLL_SECONDS)
            if warning := kept.autosave():
                print(f"golem: {common.printable(warning)}", file=sys.stderr, flush=True)

    async def run() -> None:
        saving = asyncio.create_task(keep_saving())
        try:
            await serve(kept.world, port, version, announce)
        finally:
            saving.cancel()

    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as exits:
        with common.first_run_notice():
            kept = exits.enter_context(kept_world(settings, save, fresh))
            warm_up()
        asyncio.run(run())
