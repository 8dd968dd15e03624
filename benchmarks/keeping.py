"""What it costs to save and load a world: `python -m benchmarks.keeping`. Times are the CPU's."""

import tempfile
import time
from pathlib import Path

from golem.core.settings import Settings
from golem.world.keeping import kept, kept_world
from golem.world.world import World

CHANGED_COLUMNS = (10, 2000)
STRIDE_COLUMNS = 10
"""The builder changes a square of this many columns a side, and moves on."""
TICKS_TO_SEE_ALL = 25


def _build(world: World, columns: int) -> None:
    link = world.join("Ada")
    world.run_command("time set midnight")
    world.run_command("effect give Ada resistance infinite 4")
    for number in range(columns):
        square, place = divmod(number, STRIDE_COLUMNS**2)
        centre = 16 * STRIDE_COLUMNS * square
        if not place:
            world.run_command(f"tp Ada {centre} 130 0")
            for _ in range(TICKS_TO_SEE_ALL):
                world.tick()
                link.receive()
        dx, dz = (16 * (step - STRIDE_COLUMNS // 2) for step in divmod(place, STRIDE_COLUMNS))
        world.run_command(f"setblock {centre + dx} 200 {dz} bricks")
    world.tick()


def _measure(folder: Path, columns: int) -> str:
    settings = Settings(data_dir=folder)
    with kept_world(settings) as opened:
        _build(opened.world, columns)
        started = time.process_time()
    whole = time.process_time() - started

    started = time.process_time()
    with kept_world(settings) as opened:
        loading, world = time.process_time() - started, opened.world
        world.join("Ada")
        for _ in range(TICKS_TO_SEE_ALL):
            world.tick()
        started, thread_started = time.process_time(), time.thread_time()
        opened.autosave()
        pause = time.thread_time() - thread_started
        time.sleep(1)
        autosave = time.process_time() - started
    megabytes = sum(file.stat().st_size for file in opened.folder.iterdir()) / 1e6
    return (
        f"{columns} changed columns, {len(world.entities)} entities in play: {megabytes:.1f} MB; "
        f"saving all {whole * 1e3:.0f} ms; loading {loading * 1e3:.0f} ms; "
        f"an autosave {autosave * 1e3:.0f} ms, of which the game waits {pause * 1e3:.1f} ms"
    )


def main() -> None:
    kept.AUTOSAVE_SECONDS = 0
    for columns in CHANGED_COLUMNS:
        with tempfile.TemporaryDirectory() as folder:
            print(_measure(Path(folder), columns))


if __name__ == "__main__":
    main()
