"""`golem eval`."""

import contextlib
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from golem.cli import common
from golem.core.errors import BadInput, quoted

if TYPE_CHECKING:
    from golem.lab.result import Result

MAX_RUNS = 100_000
MAX_JOBS = 61  # the most that Windows can wait for


def evaluate(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Task files or folders.")],
    minds: Annotated[
        list[str] | None,
        typer.Option(
            "--mind", metavar="SPEC", help="Repeat it to compare minds.  [default: instinct]"
        ),
    ] = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="1-20", help="Such as 7, 1-20 or 1,5,9.")
    ] = None,
    wire: common.Wire = False,
    wire_version: common.WireVersion = None,
    save: common.Save = None,
    fault: common.Fault = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_JOBS, metavar="N", help="Runs at once.  [default: one per core]"
        ),
    ] = None,
    json: common.Json = False,
    config: common.Config = None,
    data_dir: common.DataDir = None,
) -> None:
    """Run tasks and score them."""
    from golem.core.faults import parse_fault_flags
    from golem.core.settings import load_settings
    from golem.fleet.minds import build_mind
    from golem.fleet.warm_up import warm_up
    from golem.lab.run import Run
    from golem.lab.sweep import sweep
    from golem.lab.task import load_task, task_files

    flags = {"faults": parse_fault_flags(fault or ()), "data_dir": data_dir}
    by_mind = {mind: load_settings(config, mind=mind, **flags) for mind in minds or ()}
    settings = load_settings(config, **flags)
    tasks = [load_task(path) for path in task_files(paths)]
    minds, version = minds or [settings.mind], common.wire_version_of(wire, wire_version)
    numbers = parse_seeds(seeds) if seeds is not None else [settings.seed]
    if len(tasks) * len(minds) * len(numbers) > MAX_RUNS:
        raise BadInput(f"That is more than {MAX_RUNS:,} runs. Give fewer tasks or seeds.")
    own = {mind: by_mind.get(mind, settings).of(settings.name) for mind in minds}
    for mind in minds:
        build_mind(mind, own[mind], [call for task in tasks for call in task.plan])
    runs = [
        Run(t, m, seed, save, version, own[m]) for t in tasks for m in minds for seed in numbers
    ]
    with common.first_run_notice():
        runs[0].terrain().spawn()
        warm_up()
    # A run in real time has a sidecar and a gateway to keep on time too.
    jobs = jobs or min(max((os.cpu_count() or 1) // (2 if version else 1), 1), MAX_JOBS)
    statuses: Counter[str] = Counter()
    warned: set[str] = set()
    with contextlib.closing(sweep(runs, jobs)) as results:
        for result in results:
            statuses[result.status] += 1
            _show(result, json, warned)
    if not json:
        others = "".join(f", {n} {status}" for status, n in statuses.items() if status != "success")
        print(f"{statuses['success']} of {len(runs)} succeeded{others}.")
        print(f"Logs are in {settings.data_dir / 'runs'}")
    if statuses["error"]:
        raise typer.Exit(1)


def parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(-?[0-9]{1,19})\s*(?:-\s*(-?[0-9]{1,19})\s*)?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (1, 0)
        if not -(2**63) <= first <= last < 2**63:
            raise BadInput(f"--seeds: cannot read {quoted(part)}. Write 7, 1-20 or 1,5,9.")
        if len(seeds) + last - first >= MAX_RUNS:
            raise BadInput(f"--seeds: that is more than {MAX_RUNS:,} seeds.")
        seeds += range(first, last + 1)
    return list(dict.fromkeys(seeds))


def _show(result: "Result", as_json: bool, warned: set[str]) -> None:
    import msgspec

    from golem.cli.narrator import clock_face

    notes = [f"a command failed: {warning}" for warning in result.warnings]
    if as_json and result.status == "error":
        notes.append(result.reason)
    for note in notes:
        if note not in warned:
            warned.add(note)
            print(common.printable(f"golem: {result.task}: {note}"), file=sys.stderr)
    if as_json:
        print(msgspec.json.encode(result).decode(), flush=True)
        return
    line = (
        f"{result.task}  {result.mind}  seed {result.seed:<4} {result.status:<8}"
        f"{clock_face(result.game_seconds):>6} game {result.wall_seconds:6.1f} s wall"
        f"{result.decisions:4} calls" + (f"  ${result.cost_usd:.4f}" if result.cost_usd else "")
    )
    if result.status != "success":
        line += f"\n    {result.reason}"
        if (outcome := result.last_outcome) and outcome.status != "done":
            line += f"\n    Last call: {outcome.message.splitlines()[0]}"
    print(common.printable(line), flush=True)
