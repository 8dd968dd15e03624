import asyncio
import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from golem.core.errors import BadInput, GolemError
from golem.game.blocks import block_of
from golem.game.stack import Stack
from golem.world import world as world_module
from golem.world.keeping import kept, records
from golem.world.keeping.folders import world_key
from golem.world.keeping.store import Address, Store, encode
from tests.support.homestead import goods, kept_flat, settle, state_of
from tests.support.raw_client import RawClient

ROOT = Path(__file__).parents[3]
PATIENCE_SECONDS = 240


@pytest.fixture
def file(tmp_path):
    return tmp_path / "worlds/seed-1/world.sqlite"


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(kept, "AUTOSAVE_SECONDS", 0)


def autosave(opened):
    """One whole save, and its warning."""
    assert opened.autosave() is None
    opened._writing.exception(PATIENCE_SECONDS)
    return opened.autosave()


def build(folder, block="gold_block", **options):
    with kept_flat(folder, **options) as opened:
        RawClient(opened.world).run(f"setblock 3 64 3 {block}")
    return opened


def built(folder):
    with kept_flat(folder) as opened:
        return block_of(opened.world.terrain.get((3, 64, 3))).name


def sql(file, statement):
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement).fetchall()


def test_fresh_sets_the_world_aside_and_gives_the_next_another_identity(tmp_path, file):
    first = build(tmp_path, fresh=True)
    old = file.read_bytes()
    second = build(tmp_path, "iron_block", fresh=True)
    assert (second.set_aside / file.name).read_bytes() == old
    assert (second.resumed, built(tmp_path)) == (False, "iron_block")
    assert build(tmp_path).identity == second.identity
    third = build(tmp_path, fresh=True)
    assert (first.identity, third.key, third.set_aside.name) == ("seed-1", "seed-1", "2")
    assert len({first.identity, second.identity, third.identity}) == 3


def test_a_minecraft_save_is_known_by_its_place_and_the_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = world_key(1, Path("New World (2)"))
    assert key.startswith("new-world-2-")
    assert key == world_key(1, tmp_path / "x/../New World (2)")
    assert key not in (world_key(2, Path("New World (2)")), world_key(1, Path("x/New World (2)")))
    assert world_key(1, Path("世界")).startswith("save-")


def test_without_save_world_nothing_is_read_written_or_locked(tmp_path, file):
    build(tmp_path / "unused", save_world=False)
    assert not (tmp_path / "unused").exists()
    build(tmp_path)
    with kept_flat(tmp_path), kept_flat(tmp_path, save_world=False, fresh=True) as unsaved:
        assert (unsaved.world.age, unsaved.resumed, unsaved.autosave()) == (0, False, None)
        assert unsaved.identity != unsaved.key
    assert built(tmp_path) == "gold_block"


def test_the_settings_of_each_run_apply(tmp_path):
    build(tmp_path, difficulty="hard")
    with kept_flat(tmp_path, difficulty="easy", view_distance=3) as opened:
        assert (opened.world.difficulty, opened.world.view_distance) == ("easy", 3)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_world_has_one_user(tmp_path, fresh):
    with kept_flat(tmp_path), pytest.raises(GolemError, match=r"Another Golem.*--seed"):
        build(tmp_path, fresh=fresh)
    assert built(tmp_path) == "air"


def rewrite_level(file, **fields):
    store = Store(file)
    [level] = store.read([Address("level")], records.Level)
    store.write([(Address("level"), encode(records.taken(records.Level, level, **fields)))])


def flip_a_bit(file):
    [(blob,)] = sql(file, "SELECT data FROM records WHERE kind = 'column' AND x = 0 AND z = 0")
    data = bytearray(file.read_bytes())
    data[data.index(blob[-40:])] ^= 1
    file.write_bytes(data)


def odd_chest(file):
    rewrite_level(file, containers=[records.Container((0, 0, 0), [Stack("ruby")], None)])


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.write_bytes(b""), "damaged: it is empty"),
        (lambda file: file.write_text("not a world " * 99), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-4096]), "damaged"),
        (flip_a_bit, "damaged: a record does not match"),
        (lambda file: sql(file, "DELETE FROM records WHERE kind = 'level'"), "is missing"),
        (lambda file: sql(file, "DROP TABLE records"), "damaged"),
        (lambda file: rewrite_level(file, age="soon"), "makes no sense"),
        (odd_chest, "unknown name 'ruby'"),
        (lambda file: rewrite_level(file, seed=7), "of seed 7"),
        (lambda file: sql(file, "PRAGMA user_version = 2"), "newer Golem.*Upgrade"),
        (lambda file: rewrite_level(file, minecraft="99.1"), "newer Golem.*Upgrade"),
    ],
)
def test_a_save_that_cannot_be_used_is_reported_and_kept(tmp_path, file, spoil, said):
    build(tmp_path)
    spoil(file)
    spoilt = file.read_bytes()
    with pytest.raises(BadInput, match=f"{said}.*--fresh") as raised:
        build(tmp_path)
    assert str(file) in str(raised.value)
    assert file.read_bytes() == spoilt
    assert (build(tmp_path, fresh=True).set_aside / file.name).read_bytes() == spoilt


@pytest.mark.usefixtures("eager")
def test_an_autosave_writes_only_what_changed(tmp_path, file):
    def rows():
        return set(sql(file, "SELECT rowid, kind, x, z FROM records WHERE kind != 'level'"))

    with kept_flat(tmp_path) as opened:
        ada = RawClient(opened.world)
        ada.run("setblock 20 64 0 stone", "setblock 20 64 20 stone", "summon cow 30 64 0")
        autosave(opened)
        ada.run("setblock 21 64 0 stone", "kill @e[type=cow]", "kill @e[type=item]")
        before = rows()
        autosave(opened)
        assert {row[1:] for row in before - rows()} == {("column", 1, 0), ("inhabitants", 1, 0)}
        assert {row[1:] for row in rows() - before} == {("column", 1, 0)}


@contextlib.contextmanager
def full_disk(monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments):
        database = connect(*arguments)
        database.execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        yield


@pytest.mark.usefixtures("eager")
def test_a_full_disk_is_a_warning_and_the_next_save_makes_up_for_it(tmp_path, file, monkeypatch):
    with kept_flat(tmp_path) as opened:
        good = sql(file, "SELECT * FROM records")
        settle(opened.world)
        with full_disk(monkeypatch):
            assert "disk is full. Make room" in autosave(opened)
        assert sql(file, "SELECT * FROM records") == good
    with kept_flat(tmp_path) as resumed:
        assert state_of(resumed.world) == state_of(opened.world)
        assert block_of(resumed.world.terrain.get((20, 68, 20))).name == "oak_planks"


def test_a_last_save_that_fails_is_an_error(tmp_path, monkeypatch):
    with contextlib.ExitStack() as exits:
        settle(exits.enter_context(kept_flat(tmp_path)).world)
        with full_disk(monkeypatch), pytest.raises(GolemError, match="Cannot save the world"):
            exits.close()


@pytest.mark.parametrize("error", [KeyboardInterrupt, RuntimeError])
def test_it_saves_however_the_run_ends(tmp_path, error):
    with contextlib.suppress(error), kept_flat(tmp_path) as opened:
        RawClient(opened.world).run("setblock 3 64 3 gold_block")
        raise error
    assert built(tmp_path) == "gold_block"


def test_a_tick_that_an_error_cut_short_is_not_saved(tmp_path, monkeypatch, caplog):
    build(tmp_path)
    with contextlib.suppress(ZeroDivisionError), kept_flat(tmp_path) as opened:
        opened.world.run_command("setblock 3 64 3 dirt")
        monkeypatch.setattr(world_module, "tick_furnaces", lambda level: 1 / 0)
        opened.world.tick()
    assert built(tmp_path) == "gold_block"
    assert "as it was last saved" in caplog.text


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_waits_for_the_end_of_the_tick(tmp_path, monkeypatch, presses):
    def press(level):
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)

    async def play(opened):
        for _ in range(2):
            opened.autosave()
            opened.world.tick()
            await asyncio.sleep(0)

    def run():
        with kept_flat(tmp_path) as opened:
            opened.world.run_command("setblock 3 64 3 gold_block")
            asyncio.run(play(opened))

    monkeypatch.setattr(world_module, "tick_furnaces", press)
    with pytest.raises(KeyboardInterrupt):
        run()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert built(tmp_path) == "gold_block"


# On every tick a block and a dropped diamond move to other columns, and an emerald comes and goes.
JUGGLER = """
import os, signal, sqlite3, sys
from pathlib import Path
from golem.world.keeping import kept
from tests.support.homestead import kept_flat

kept.AUTOSAVE_SECONDS, connect, commits = 0, sqlite3.connect, []

def watch(statement):
    commits.extend(["COMMIT"] * (statement == "COMMIT"))
    if len(commits) == 12 and sys.argv[2] == "in a commit":
        os.kill(os.getpid(), signal.SIGKILL)

def spilling(*arguments):
    database = connect(*arguments)
    database.execute("PRAGMA cache_size = 1")
    database.set_trace_callback(watch)
    return database

with kept_flat(Path(sys.argv[1])) as opened:
    world, link, sqlite3.connect = opened.world, opened.world.join("Ada"), spilling
    while True:
        x = 16 * (world.age % 5) - 24
        world.run_command(f"setblock {x} 70 20 diamond_block")
        world.run_command(f"summon item {x} 64 -20 {{Item:{{id:diamond}}}}")
        world.run_command("give Ada emerald")
        world.tick()
        opened.autosave()
        link.receive()
        if len(commits) >= 20:
            Path(sys.argv[1], "going").touch()
        for undo in (f"setblock {x} 70 20 air", "kill @e[type=item]", "clear Ada"):
            world.run_command(undo)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("moment", ["in a commit", "at any time"])
def test_kill_9_leaves_one_whole_snapshot(tmp_path, file, moment):
    with subprocess.Popen([sys.executable, "-c", JUGGLER, tmp_path, moment], cwd=ROOT) as child:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while child.poll() is None and time.monotonic() < deadline:
            if (tmp_path / "going").exists():
                break
            time.sleep(0.05)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    assert moment == "at any time" or Store(file).files[0].exists()
    with kept_flat(tmp_path) as opened:
        world = opened.world
        cells = [(16 * turn - 24, 70, 20) for turn in range(5)]
        standing = [cell for cell in cells if world.terrain.get(cell)]
        assert standing == [cells[(world.age - 1) % 5]]
        assert goods(world) == {("diamond", 0): 1, ("emerald", 0): 1}


@pytest.mark.wire
@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_golem_world_saves_when_it_is_stopped(tmp_path):
    age = build(tmp_path).world.age
    command = [sys.executable, "-m", "golem", "world", "--port", "0", "--data-dir", tmp_path]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **output) as server:
        lines = [server.stdout.readline() for _ in range(3)]
        time.sleep(0.5)  # for a tick or more
        server.terminate()
        _, errors = server.communicate(timeout=PATIENCE_SECONDS)
    assert "Traceback" not in errors
    assert (server.returncode, "goes on from" in lines[2]) == (0, True)
    assert "golem up --fresh" in lines[2]
    with kept_flat(tmp_path) as opened:
        assert opened.world.age > age
