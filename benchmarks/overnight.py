"""The five roles left to play for a day, and whether their memory grows."""

import asyncio
import contextlib
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.report import Conditions, Report
from golem.cli.fleet_template import fleet_tables
from golem.core import events
from golem.core.clock import TICKS_PER_MINUTE, TICKS_PER_SECOND
from golem.core.errors import GolemError
from golem.core.files import MEGABYTE
from golem.core.log import Entry
from golem.core.settings import load_settings
from golem.fleet.living import Household, Stay
from golem.game.daylight import TICKS_PER_DAY
from golem.ui.services import for_viewers

TICKS_PER_HOUR = 60 * TICKS_PER_MINUTE
SAMPLE_TICKS = 10 * TICKS_PER_SECOND
SETTLED_HOUR = 2
ERRANDS = {
    "Atlas": ("feather", 4),
    "Flora": ("bread", 4),
    "Forge": ("diamond", 5),
    "Mason": ("gold_ingot", 6),
    "Blade": ("leather", 4),
}
"""Every morning each is sent for this much more than the team has. It would else sit indoors."""
FIRST_ERRAND_DAY = 3
IDLE_TOOLS = ("wait", "sleep")


class _Watch:
    """Sends the team on its errands, and takes stock of the process every game hour."""

    def __init__(self, conditions: Conditions, household: Household, data_dir: Path) -> None:
        self.hours: list[dict[str, float]] = []
        self._household, self._data_dir = household, data_dir
        self._stopwatch, self._process = conditions.stopwatch, psutil.Process()
        self._ticks, self._dug, self._lap = 0, 0, self._stopwatch()
        self._megabytes: list[float] = []
        self._counts: Counter[str] = Counter()
        self._at_work: Counter[str] = Counter()

    def read(self, entry: Entry) -> None:
        match entry.event:
            case events.ToolCalled(tool) if entry.character and tool not in IDLE_TOOLS:
                self._at_work[entry.character] += 1
            case events.ToolFinished(tool, outcome) if entry.character and tool not in IDLE_TOOLS:
                self._at_work[entry.character] -= 1
                self._counts[entry.character] += outcome.status == "done"
            case events.Perished():
                self._counts["deaths"] += 1
            case events.Warned():
                self._counts["warnings"] += 1

    async def keep(self) -> None:
        await self._household.has_joined.wait()
        self._household.bodies[0].clock.on_tick(self._tick)

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks % SAMPLE_TICKS == 0:
            self._megabytes.append(self._process.memory_info().rss / MEGABYTE)
            self._counts["at_work"] += len(+self._at_work)
        if self._ticks % TICKS_PER_HOUR == 0:
            self._take_stock()
        day, since_morning = divmod(self._ticks, TICKS_PER_DAY)
        if day >= FIRST_ERRAND_DAY and not since_morning:
            self._send_on_errands()

    def _send_on_errands(self) -> None:
        for name, partner in self._household.partners.items():
            item, more = ERRANDS[name]
            carried = sum(body.inventory.count(item) for body in self._household.bodies)
            stored = partner.life.actor.team.chests.stock().get(item, 0)
            partner.tell(f"goal get {carried + stored + more} {item}")

    def _take_stock(self) -> None:
        now, dug = self._stopwatch(), sum(body.dug.total() for body in self._household.bodies)
        memory = self._process.memory_info()
        hour = {
            "hour": len(self.hours) + 1,
            "mb": self._megabytes[-1],
            "mean_mb": statistics.mean(self._megabytes),
            "peak_mb": max(self._megabytes),
            # Without libraries' pages, which Linux may take back and so hide growth.
            "own_mb": (memory.rss - getattr(memory, "shared", 0)) / MEGABYTE,
            "disk_mb": _bytes_in(self._data_dir) / MEGABYTE,
            "speed": TICKS_PER_HOUR / TICKS_PER_SECOND / (now - self._lap),
            "busy_share": self._counts["at_work"] / len(self._megabytes) / len(ERRANDS),
            "blocks_dug": dug - self._dug,
            "calls_done": sum(self._counts[name] for name in ERRANDS),
            "fewest_calls_done": min(self._counts[name] for name in ERRANDS),
            **{name: self._counts[name] for name in ("deaths", "warnings")},
        }
        self.hours.append(hour)
        print(", ".join(f"{key} {value:.4g}" for key, value in hour.items()), file=sys.stderr)
        self._lap, self._dug, self._megabytes, self._counts = now, dug, [], Counter()


def _bytes_in(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):  # the world's saver renames its files
            total += path.stat().st_size
    return total


async def measure(conditions: Conditions, hours: int) -> Report:
    with contextlib.ExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        config = folder / "golem.toml"
        config.write_text(fleet_tables(), encoding="utf-8")
        settings = load_settings(
            config,
            data_dir=folder,
            seed=conditions.seed,
            mind="instinct",
            speed="max",
            control={"port": 0},
        )
        stay = Stay(settings.cast, hours * TICKS_PER_HOUR + TICKS_PER_SECOND, conditions.save)
        household = exits.enter_context(Household.open(settings, stay))
        watch = _Watch(conditions, household, folder)
        exits.callback(asyncio.create_task(watch.keep()).cancel)
        await household.live(watch.read, _ignore, for_viewers(household, settings, _ignore))
    if len(household.partners) < len(ERRANDS):
        raise GolemError(f"Only {len(household.partners)} of {len(ERRANDS)} characters played on.")
    settled, last = watch.hours[min(SETTLED_HOUR, hours) - 1]["mb"], watch.hours[-1]["mb"]
    details = {**conditions.described(), "mind": "instinct", "growth": last / settled - 1}
    return Report(last, settled, settled / last, "MB", details, {"hours": watch.hours})


def _ignore(_notice: str) -> None:
    pass
