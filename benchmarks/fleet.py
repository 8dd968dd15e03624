"""Many characters at work: in the embedded world on one core, and over the wire."""

import asyncio
import statistics
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks.crew import Shift, Timesheet, work_shift
from benchmarks.report import Conditions, Report, Row
from golem.core.clock import TICKS_PER_SECOND
from golem.core.errors import BadInput
from golem.core.files import MEGABYTE
from golem.protocol.versions import NEWEST

TICK_SECONDS = 1 / TICKS_PER_SECOND


async def measure(
    conditions: Conditions, sizes: Sequence[int], seconds: int, wire: int, wire_seconds: int
) -> Report:
    """The headline is the largest team in process, or without one the team over the wire."""
    shifts = [Shift(conditions, size, seconds * TICKS_PER_SECOND) for size in sorted(set(sizes))]
    if wire:
        shifts.insert(0, Shift(conditions, wire, wire_seconds * TICKS_PER_SECOND, NEWEST))
    if not shifts:
        raise BadInput("There is nothing to measure. Give --sizes or --wire a number above 0.")
    sheets = [await _in_own_process(shift) for shift in shifts]
    details = {**conditions.described(), "mind": "instinct", **cost(sheets[-1])}
    if wire:
        details |= {f"wire_{key}": value for key, value in _on_the_wire(sheets[0]).items()}
    in_process = sheets[bool(wire) :]
    if len(in_process) > 1:
        details |= growth([cost(sheet) for sheet in in_process])
    tables: dict[str, Sequence[Row]] = {
        "teams": [cost(sheet) for sheet in in_process],
        "ticks": [_spread(sheet, shift) for sheet, shift in zip(sheets, shifts, strict=True)],
        "work": [_work(sheet, shift) for sheet, shift in zip(sheets, shifts, strict=True)],
    }
    speed = cost(sheets[-1])["speed"]
    return Report(speed, 1.0, speed, "game seconds a second", details, tables)


async def _in_own_process(shift: Shift) -> Timesheet:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as child:
        return await asyncio.wrap_future(child.submit(work_shift, shift))


def cost(sheet: Timesheet) -> dict[str, float]:
    """Of the Python process."""
    characters, game_seconds = len(sheet.work), len(sheet.tick_seconds) * TICK_SECONDS
    megabytes, core = sheet.peak_bytes / MEGABYTE, 100 * sheet.cpu_seconds / game_seconds
    return {
        "characters": characters,
        "game_seconds": game_seconds,
        "speed": game_seconds / sum(sheet.tick_seconds),
        "peak_mb": megabytes,
        "mb_per_character": megabytes / characters,
        "core_percent": core,
        "core_percent_per_character": core / characters,
    }


def growth(costs: Sequence[dict[str, float]]) -> dict[str, float]:
    """What each character adds, between the smallest team and the largest."""
    first, last = costs[0], costs[-1]
    added = last["characters"] - first["characters"]
    return {
        "mb_per_added_character": (last["peak_mb"] - first["peak_mb"]) / added,
        "core_percent_per_added_character": (last["core_percent"] - first["core_percent"]) / added,
    }


def worst_delay(tick_seconds: Sequence[float]) -> float:
    """How far behind real time these ticks would have fallen, had they been paced."""
    delay = worst = 0.0
    for seconds in tick_seconds:
        delay = max(delay + seconds - TICK_SECONDS, 0.0)
        worst = max(worst, delay)
    return worst


def _on_the_wire(sheet: Timesheet) -> dict[str, float]:
    own = cost(sheet)
    return {
        "characters": own["characters"],
        "ticks_per_second": own["speed"] * TICKS_PER_SECOND,
        "late_share": sheet.late_steps / sheet.steps,
        "python_mb": own["peak_mb"],
        "python_core_percent": own["core_percent"],
        "node_mb": sheet.node_peak_bytes / MEGABYTE,
        "node_core_percent": 100 * sheet.node_cpu_seconds / own["game_seconds"],
    }


def _label(shift: Shift) -> Row:
    return {"venue": "wire" if shift.wire_version else "embedded", "characters": shift.characters}


def _spread(sheet: Timesheet, shift: Shift) -> Row:
    """Over the wire a tick's time includes the wait for the next, and the sidecar judges it."""
    times = np.array(sheet.tick_seconds)
    median, p99, longest = (1000 * np.percentile(times, [50, 99, 100])).tolist()
    late = sheet.late_steps / sheet.steps if sheet.steps else float(np.mean(times > TICK_SECONDS))
    return {
        **_label(shift),
        "median_ms": median,
        "p99_ms": p99,
        "longest_ms": longest,
        "late_share": late,
        "worst_delay_ms": 1000 * worst_delay(sheet.tick_seconds),
    }


def _work(sheet: Timesheet, shift: Shift) -> Row:
    """Clients that dig one block together each count it, but an item goes to only one."""
    work = sheet.work.values()
    return {
        **_label(shift),
        "busy_share": statistics.mean(w.busy_ticks for w in work) / len(sheet.tick_seconds),
        "least_dug": min(w.blocks_dug for w in work),
        "median_dug": statistics.median(w.blocks_dug for w in work),
        "median_calls_done": statistics.median(w.calls_done for w in work),
        "median_items": statistics.median(w.holds.total() for w in work),
        "with_pickaxe": sum(any(item.endswith("_pickaxe") for item in w.holds) for w in work),
        "deaths": sum(w.deaths for w in work),
    }
