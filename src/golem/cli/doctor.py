"""`golem doctor`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from golem.cli import common
from golem.core.errors import BadInput

if TYPE_CHECKING:
    from golem.fleet.diagnosis import Finding


def doctor(
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT|lan", help="Check this server.")
    ] = None,
    mind: Annotated[str | None, typer.Option(metavar="SPEC", help="Check this mind.")] = None,
    json: common.Json = False,
    config: common.Config = None,
    data_dir: common.DataDir = None,
) -> None:
    """Check the set-up, and say how to mend it.

    Each model that you named gets one request, of about 30 tokens.
    """
    import asyncio

    import msgspec

    findings = asyncio.run(_findings(config, json, server=server, mind=mind, data_dir=data_dir))
    failed = [finding.check for finding in findings if finding.status == "failed"]
    if json:
        print(msgspec.json.encode({"ok": not failed, "checks": findings}).decode())
    elif failed:
        print(f"\nTo mend: {', '.join(dict.fromkeys(failed))}. Then run `golem doctor` again.")
    else:
        flags = " and the same flags" if server or mind or config or data_dir else ""
        print(f"\nNothing failed. Start with `golem up`{flags}.")
    if failed:
        raise typer.Exit(BadInput.exit_code if "settings" in failed else 1)


async def _findings(config: Path | None, is_quiet: bool, **flags: object) -> list["Finding"]:
    from golem.fleet.diagnosis import diagnose

    findings = []
    async for finding in diagnose(config, _announce, **flags):
        findings.append(finding)
        if not is_quiet:
            status = finding.status.upper() if finding.status == "failed" else finding.status
            print(common.printable(f"{status:<9}{finding.check:<13}{finding.message}"), flush=True)
    return findings


def _announce(text: str) -> None:
    print(common.printable(text), file=sys.stderr, flush=True)
