"""Runaway scripts end soon, in little memory, and the world's ticks go on meanwhile."""

import asyncio
import itertools
import tracemalloc

import pytest

from golem.shem.runtime.meter import STEPS_PER_TICK
from tests.support.shem_world import World, error_of, run, value_of

SMALL = {"iterations": 3000, "blocking_calls": 100, "memory_mb": 2}
MOST_BYTES = 40 * 2**20
BIG = 'let big = "x"; repeat (16) big += big; '
TOWER = "let a = [1]; let b = [1]; repeat (50) { a = [a, a]; b = [b, b] }; "
LOOP = "let a = []; a.push(a); let b = []; b.push(b); "

RUNAWAYS = {
    "endless loop": ("while (true) {}", "Loops ran"),
    "huge repeat": ("repeat (9_000_000_000_000_000_000) {}", "Loops ran"),
    "a list that grows as it is read": ("let q = [1]; for (x of q) q.push(x)", "Loops ran"),
    "swallowed": (
        "while (true) { try { while (true) {} } catch {} finally { continue } }",
        "Loops",
    ),
    "endless finally": ("try { while (true) {} } finally { while (true) {} }", "Loops ran"),
    "endless spawn": ("spawn { while (true) {} }; wait 1h", "Loops ran"),
    "endless actions": ('while (true) { try { act("a") } }', "blocking calls"),
    "recursion": ("script f() { try { f() } catch { f() } finally { f() } }\nf()", "nested more"),
    "recursion by lambda": ("script f() { return [1].map((x) => f()) }\nf()", "nested more"),
    "recursion by default": ("script f(x = f()) {}\nf()", "nested more"),
    "recursion by spawn": ("script f() { spawn { f() } }\nf(); wait 1s", "nested more"),
    "branching": ("script f(n) { if (n) { f(n - 1); f(n - 1) } }\nf(60)", "computed for too long"),
    "doubling string": ('let s = "x"; while (true) s += s', "longer than"),
    "doubling template": ('let s = "x"; while (true) s = "${s}${s}"', "longer than"),
    "doubling list": ("let xs = [1]; while (true) xs += xs", "more than 10,000 items"),
    "replace": (BIG + 'big.replace("", big)', "longer than"),
    "join": (BIG + "range(9999).map(() => big).join(big)", "longer than"),
    "split": (BIG + 'big.split("")', "items"),
    "range": ("range(1_000_000_000)", "items"),
    "widest range": ("range(-9_000_000_000_000_000_000, 9_000_000_000_000_000_000)", "items"),
    "squaring": ("let n = 2; while (true) n = n * n", "too large"),
    "squaring floats": ("let n = 1.5; while (true) n = n * n", "too large"),
    "far position": ("let p = here; while (true) p = p * 999", "too large"),
    "long duration": ("let d = 1h; while (true) d += d", "too large"),
    "tower printed": (TOWER + "log a", "too much"),
    "tower compared": (TOWER + "a == b", "too much"),
    "tower joined": (TOWER + "a.join()", "too much"),
    "tower searched": (TOWER + "[a].includes(b)", "too much"),
    "tower returned": (TOWER + "a", "too much"),
    "tower handed over": (TOWER + "blur(a)", "too much"),
    "cycle compared": (LOOP + "a == b", "holds itself"),
    "cycle returned": (LOOP + "a", "holds itself"),
    "cycle handed over": (LOOP + "blur(a)", "holds itself"),
    "many strings": (BIG + "let xs = []; while (true) xs.push(big + xs.length)", "MB"),
    "many keys": (BIG + "let m = {}; while (true) m[big + m.size] = 1", "MB"),
    "many lists": ("range(9999).map(() => range(9999))", "MB"),
    "many temporaries": (BIG + f"[{'big + 1, ' * 400}].length", "MB"),
    "many closures": (
        BIG + "let f; while (true) { let g = f; let s = big + 1; f = () => g }",
        "MB",
    ),
    "many frames": (BIG + "script f(s) { let t = s + 1; f(s) }\nf(big)", "MB"),
    "many results": (
        BIG + "let h = []; while (true) { h.push(spawn { return big + 1 }); wait 1t }",
        "MB",
    ),
    "cyclic garbage": (
        BIG.replace("x", "🪨") + "while (true) { let a = [big + 1]; a.push(a) }",
        "too long",
    ),
    "spawn flood": ("while (true) { try { spawn { wait 1h } } }", "At most 16 spawned"),
    "cancelled spawns that linger": (
        "while (true) { let h = spawn { try { wait 1h } finally { wait 1h } }; "
        "parallel {} {}; h.cancel() }",
        "under way at once",
    ),
    "fork bomb": ("script f() { parallel { f() } { f() } }\nf()", "under way at once"),
    "nine blocks": ("parallel " + "{} " * 9, "At most 8"),
    "handlers within handlers": (
        "script f() { on tick { f() }; on tick { f() }; wait 1h }\nf()",
        "under way at once",
    ),
    "a handler that feeds itself": (
        'on chat { emit("chat") }; emit("chat"); wait 1h',
        "computed for too long",
    ),
}
MEASURED = ("many", "doubling", "cyclic", "range", "replace", "join", "spawn flood", "fork")


@pytest.mark.parametrize("name", RUNAWAYS)
async def test_a_runaway_ends(name):
    source, words = RUNAWAYS[name]
    world = World()
    running = world.prepare(source, **SMALL)
    if name.startswith(MEASURED):
        tracemalloc.start()
    try:
        result = await world.finish(running.call())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (result.status, result.error.kind, result.fault) == ("failed", "limit", None)
    assert words in result.error.message
    assert peak < MOST_BYTES
    assert result.ticks < 400


async def test_the_usual_limits_allow_just_what_they_say():
    assert await value_of("let n = 0; repeat (100_000) {}; n") == 0
    assert "100,000" in (await error_of("repeat (100_001) {}")).message
    deep = "script f(n) {{ return n > 1 ? f(n - 1) : 7 }}\nf({})"
    assert await value_of(deep.format(64)) == 7
    assert "64" in (await error_of(deep.format(65))).message
    world = World()
    await world.run('while (true) act("a")')
    assert len(world.finished) == 2000
    assert await value_of("repeat (16) spawn { wait 1h }; parallel " + "{} " * 8 + "; 1") == 1


@pytest.mark.parametrize(("asked", "allowed"), [(None, 12_000), (40, 40), (10**9, 72_000)])
async def test_a_run_has_a_time_limit(asked, allowed):
    result = await run("try { wait 9h } catch { log 1 } finally { log 2 }", ticks=asked)
    assert (result.status, result.ticks, result.log) == ("timeout", allowed, ("2",))


async def test_finally_can_act_after_a_limit():
    world = World()
    await world.run('try { while (true) act("a") } finally { repeat (2) act("tidy") }', **SMALL)
    assert world.finished[-3:] == ["a", "tidy", "tidy"]


async def test_the_deepest_nesting_at_the_deepest_call_fits_pythons_stack():
    inner = "abs(" * 40 + "- " * 50 + "f(n - 1)" + ")" * 40
    source = (
        "script f(n) {" + "if (n) {" * 20 + f"return {inner}" + "}" * 20 + "; return 3 }\nf(63)"
    )
    assert await value_of(source) == 3
    assert await value_of("+".join(["1"] * 140)) == 140


async def test_garbage_does_not_count_as_memory():
    assert await value_of(BIG + "let s; repeat (200) s = big + 1; s.length", memory_mb=1) == 65537


async def test_a_value_that_holds_itself_can_be_shown():
    assert (await value_of(LOOP + "str(a)")).startswith("[" * 64 + "…")


@pytest.mark.parametrize(
    "busy",
    [
        "while (true) {{ {} }}",
        "range(9999).map(() => range(9999).map(() => {{ {} }}))",
        "parallel " + "{{ while (true) {{ {0} }} }} " * 8,
    ],
)
async def test_a_busy_script_lets_a_reflex_fire_on_every_tick(busy):
    world, work_done = World(), []

    async def reflex():
        for _ in range(20):
            await world.clock.sleep()
            work_done.append(running.journal.logged)
        running.stop()

    async def both():
        return await asyncio.gather(running.call(), reflex())

    running = world.prepare(busy.format("log 1"))
    await world.finish(both())
    per_tick = [after - before for before, after in itertools.pairwise(work_done)]
    assert 0 < max(per_tick) < STEPS_PER_TICK / 4


async def test_work_is_weighted_by_size():
    source = "let xs = range({}); repeat (20) xs.includes(-1)"
    assert [(await run(source.format(n))).ticks for n in (5, 4000)] == [0, 38]


async def test_a_flood_of_log_lines_is_cut():
    world = World()
    result = await world.run('for (n of range(3000)) log "${n}"')
    assert (len(world.logged), len(result.log), result.log[-1]) == (2001, 200, "2999")
    assert "the last 40 of 3,000" in str(result)
