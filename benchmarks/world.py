"""The embedded world's speed and memory, against real time."""

import asyncio
import os
import tempfile
from pathlib import Path

import psutil

from benchmarks.report import Conditions, Report
from golem.core.clock import TICKS_PER_MINUTE, TICKS_PER_SECOND
from golem.core.errors import GolemError
from golem.core.events import ToolCalled, ToolFinished
from golem.core.files import MEGABYTE
from golem.core.log import read_log
from golem.core.settings import Settings
from golem.fleet.warm_up import warm_up
from golem.lab.result import Result
from golem.lab.run import Run, carry_out
from golem.lab.task import Task

ERRAND = (("diamond_pickaxe", 1), ("diamond", 512))
"""More than any run gets done, so that the character keeps working."""
PARTS = 10
MEMORY_SAMPLE_TICKS = 5 * TICKS_PER_SECOND


class _Meter:
    """Its `tick` is called on each tick of the world."""

    def __init__(self, conditions: Conditions, ticks: int) -> None:
        self._stopwatch, self._process = conditions.stopwatch, psutil.Process()
        self._ticks, self._part_ticks = 0, ticks // PARTS
        self._peak_bytes = 0
        self._began = self._lap = self._stopwatch()
        self.parts: list[dict[str, float]] = []

    def tick(self) -> None:
        self._ticks += 1
        part_ends = self._ticks % self._part_ticks == 0 and len(self.parts) < PARTS
        if part_ends or self._ticks % MEMORY_SAMPLE_TICKS == 0:
            self._peak_bytes = max(self._peak_bytes, self._process.memory_info().rss)
        if part_ends:
            now = self._stopwatch()
            self.parts.append(
                {
                    "game_minutes": self._ticks / TICKS_PER_MINUTE,
                    "seconds_so_far": now - self._began,
                    "speed": self._part_ticks / TICKS_PER_SECOND / (now - self._lap),
                    "peak_mb": self._peak_bytes / MEGABYTE,
                }
            )
            self._lap, self._peak_bytes = now, 0


def compile_everything() -> None:
    warm_up()
    asyncio.run(_use_everything(Conditions(1, None, False)))


async def _use_everything(conditions: Conditions) -> None:
    """Compiled code loads on first use, and some of it only at night or under ground."""
    await _play(conditions, 2, _Meter(conditions, TICKS_PER_MINUTE), "time set midnight")


async def measure(conditions: Conditions, minutes: int) -> Report:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    await _use_everything(conditions)
    meter = _Meter(conditions, minutes * TICKS_PER_MINUTE)
    result, busy_share = await _play(conditions, minutes, meter)
    seconds = meter.parts[-1]["seconds_so_far"]
    speed = 60 * minutes / seconds
    details = {
        **conditions.described(),
        "game_minutes": minutes,
        "seconds": seconds,
        "peak_mb": max(part["peak_mb"] for part in meter.parts),
        "whole_over_first_tenth": seconds / meter.parts[0]["seconds_so_far"],
        "busy_share": busy_share,
        "deaths": result.deaths,
    }
    return Report(speed, 1.0, speed, "game seconds a second", details, {"tenths": meter.parts})


async def _play(
    conditions: Conditions, minutes: int, meter: _Meter, *setup: str
) -> tuple[Result, float]:
    """Also the share of the time that went into tool calls: an idle character costs little."""
    length = f"{minutes * TICKS_PER_MINUTE + 2}t"
    wishes = [{"type": "inventory", "item": item, "count": count} for item, count in ERRAND]
    task = Task.model_validate(
        {
            "name": "benchmark",
            "goal": "Make a diamond pickaxe, and go on mining diamonds.",
            "time_limit": length,
            "success": [*wishes, {"type": "elapsed", "at_least": length}],
            "world": {"difficulty": "normal", "spawning": True, "setup": setup},
        }
    )
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder))
        run = Run(task, "instinct", conditions.seed, conditions.save, settings=settings)
        result = await carry_out(run, meter.tick)
        if result.status not in ("success", "timeout"):
            raise GolemError(f"The run ended after {result.game_seconds} s: {result.reason}")
        return result, _busy_ticks(Path(result.log)) / TICKS_PER_SECOND / result.game_seconds


def _busy_ticks(log: Path) -> int:
    signs: dict[type, int] = {ToolFinished: 1, ToolCalled: -1}
    return sum(entry.tick * signs.get(type(entry.event), 0) for entry in read_log(log))
