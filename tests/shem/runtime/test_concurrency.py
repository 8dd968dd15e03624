"""Waits, timeouts, blocks side by side, listeners, and the ways in which a run is stopped."""

import asyncio

import pytest

from tests.support.shem_world import World, error_of, run, value_of

TIDY = 'try { act("work", 500) } catch { log "caught" } finally { act("tidy", 3) }'


@pytest.mark.parametrize(
    ("source", "log", "ticks"),
    [
        ("wait 1s; wait 10ms; wait 0s", "", 22),
        ("wait until now >= 1s; wait until true", "", 20),
        ("wait until false timeout 5t else { log 1 }; log 2", "1 2", 5),
        ("wait until now >= 5t timeout 5t else { log 1 }", "", 5),
        ("try { wait until false timeout 5t } catch (e) { log e.kind }", "timeout", 5),
        ('try { act("a", 99) timeout 5t } catch (e) { log e }',
         "timeout: Not done within 250ms.", 5),
        ('let r = act("a", 2) timeout 5t; log r; wait 9t', "a", 11),
        ('let r = act("a", 9) timeout 5t else { log 1 }; log r', "1 none", 5),
        ("timeout 5t { wait 5t } else { log 1 }", "", 5),
        ("timeout 5t { while (true) { try { wait 1h } } } else { log 1 }", "1", 5),
        ("timeout 5t { while (true) {} } else { log 1 }", "1", 5),
        ("timeout 5t { timeout 9t { wait 1h } else { log 1 } } else { log 2 }", "2", 5),
        ("timeout 9t { timeout 5t { wait 1h } else { log 1 } } else { log 2 }", "1", 5),
        ("timeout 5t { try { wait 1h timeout 5t } catch { log 1 }; log 2 } else { log 3 }", "3", 5),
        ('parallel { log act("a", 5) } { log act("b", 3) }; log 1', "b a 1", 5),
        ('try { parallel { wait 1h } { refuse("blocked", 4) } } catch (e) { log e.kind }',
         "blocked", 4),
        ('race { log act("a", 5) } { log act("b", 3) }; log 1', "b 1", 3),
        ('try { race { wait 1h } { refuse("blocked", 4) } } catch (e) { log e.kind }',
         "blocked", 4),
        ("race { log 1 } { log 2 }", "1", 0),
        ("script f() { race { wait 2t; return 1 } { wait 1h }; return 2 }\nlog f()", "1", 2),
        ("repeat (3) { parallel { wait 2t; break } { wait 1h } }", "", 2),
        ("let n = 0; parallel { n += act('a').length } { n += act('b').length }; log n", "2", 1),
        ("spawn { wait 2t; log 1 }; log 2; wait 3t", "2 1", 3),
        ("script f() { spawn { wait 2t; log 1 } }\nf(); wait 3t", "1", 3),
        ("let h; h = spawn { try { h.wait() } catch { log 1 } }; h.wait()", "1", 0),
        ("repeat (40) { let h = spawn { wait 1h }; wait 1t; h.cancel() }", "", 40),
        ('on chat(t) when t != "b" { log t }; for (t of ["a", "b", "c"]) emit("chat", t); wait 1t',
         "a c", 1),
        ('if (true) { on chat(t) { log t }; emit("chat", 1); wait 1t }; emit("chat", 2); wait 1t',
         "1", 2),
        ('on chat(t) { log t; wait 2t; log t }; emit("chat", 1); emit("chat", 2); wait 9t',
         "1 1 2 2", 9),
        ('on chat(t) { log t; return; log 0 }; emit("chat", 1); emit("chat", 2); wait 1t',
         "1 2", 1),
        ("let n = 0; on tick { n += 1 }; wait until n >= 5", "", 5),
        ("try { on tick { fail 'x' }; wait 1h } catch (e) { log e.message }", "x", 1),
    ],
)  # fmt: skip
async def test_order_and_time(source, log, ticks):
    result = await run(source)
    assert (result.status, " ".join(result.log), result.ticks) == ("done", log, ticks)


@pytest.mark.parametrize(
    "source",
    [
        f"timeout 4t {{ {TIDY} }} else {{}}",
        f"race {{ {TIDY} }} {{ wait 4t }}",
        f'try {{ parallel {{ {TIDY} }} {{ refuse("failed", 4) }} }}',
        f"timeout 4t {{ parallel {{ race {{ {TIDY} }} {{ wait 1h }} }} {{}} }} else {{}}",
        f"let h = spawn {{ {TIDY} }}; wait 4t; h.cancel(); h.wait()",
        f"spawn {{ {TIDY} }}; wait 4t",
        f"if (true) {{ on tick {{ {TIDY} }}; wait 4t }}",
    ],
)
async def test_finally_runs_when_its_block_is_cut_short(source):
    world = World()
    result = await world.run(source)
    assert (result.status, result.log, result.ticks) == ("done", (), 7)
    assert (world.cut_short, world.finished) == (["work"], ["tidy"])


@pytest.mark.parametrize("how", ["cancelled", "preempted"])
async def test_a_stop_cannot_be_caught_but_runs_finally(how):
    world = World()
    running = world.prepare(f"log 1\nwhile (true) {{ try {{ {TIDY} }} finally {{ continue }} }}")
    world.at(4, lambda: running.stop(how))
    result = await world.finish(running.call())
    assert (result.status, result.error.kind, result.error.at.line) == (how, how, 2)
    assert (result.log, result.ticks, world.finished) == (("1",), 7, ["tidy"])


@pytest.mark.parametrize("how", ["cancelled", "preempted"])
async def test_the_world_can_end_a_run_from_any_block(how):
    result = await run(f'spawn {{ try {{ refuse("{how}") }} catch {{ log 1 }} }}; {TIDY}')
    assert (result.status, result.log, result.ticks) == (how, (), 4)


async def test_a_run_that_is_stopped_before_it_begins_does_nothing():
    world = World()
    running = world.prepare('act("a")')
    running.stop()
    assert ((await world.finish(running.call())).status, world.began) == ("cancelled", [])


async def test_a_finally_under_way_is_not_cut_short_within_the_grace():
    world = World()
    result = await world.run(
        'timeout 2t { try {} finally { act("tidy", 9) }; log 1 } else { log 2 }'
    )
    assert (world.finished, result.log) == (["tidy"], ("2",))


@pytest.mark.parametrize(
    "cleanup",
    [
        "wait 1h",
        "while (true) { try { wait 1h } finally { continue } }",
        "try { wait 1h } finally { try { wait 1h } finally { wait 1h } }",
        "parallel { try { wait 1h } finally { wait 1h } } { wait 1h }",
        "timeout 10t { try { wait 1h } finally { wait 1h } }",
        "on tick { try { wait 1h } finally { wait 1h } }; wait 1h",
        "stubborn()",
    ],
)
async def test_the_grace_is_bounded(cleanup):
    source = f"timeout 4t {{ try {{ wait 1h }} finally {{ {cleanup} }} }} else {{ log 1 }}"
    result = await run(source, grace_seconds=1)
    assert (result.status, result.log) == ("done", ("1",))
    assert 24 <= result.ticks <= 25


async def test_a_timeout_works_within_a_finally_and_its_error_does_not_replace_the_stop():
    source = "race { try { wait 1h } finally { wait 1h timeout 3t } } { wait 4t }; now"
    assert await value_of(source) == "350ms"


EVERYWHERE = f"spawn {{ {TIDY} }}; on tick {{ {TIDY} }}; parallel {{ {TIDY} }} {{ stubborn() }}"


@pytest.mark.parametrize("source", [EVERYWHERE, "try { while (true) {} } finally { act('tidy') }"])
async def test_a_hard_stop_ends_all_within_a_tick_and_runs_no_finally(source):
    world = World()

    async def owner():
        task = asyncio.ensure_future(world.prepare(source).call())
        await world.clock.sleep(4)
        task.cancel()
        await asyncio.wait([task])
        ended = world.clock.tick
        await world.clock.sleep(200)
        return task.cancelled(), ended

    was_cancelled, ended = await world.finish(owner())
    assert was_cancelled
    assert ended <= 5
    assert "tidy" not in world.began
    assert world.cut_short == world.began


async def test_a_hard_stop_cuts_a_finally_short():
    world = World()
    task = asyncio.ensure_future(world.prepare(f"timeout 2t {{ {TIDY} }}").call())
    world.at(3, task.cancel)
    await world.clock.drive(asyncio.wait([task]))
    assert (world.cut_short, world.finished) == (["work", "tidy"], [])


async def test_cancelling_the_task_that_drives_the_body_is_a_hard_stop():
    world = World()
    task = asyncio.ensure_future(world.prepare("try { let_go() } finally { act('tidy') }").call())
    await world.clock.drive(asyncio.wait([task]))
    assert (task.cancelled(), world.began) == (True, [])


async def test_a_spawns_failure_is_told_but_ends_nothing():
    result = await run('spawn { fail "oops" }; wait 2t; 1')
    assert (result.value, result.log) == (1, ("The spawn of line 1 ended: failed: oops",))


async def test_a_handlers_failure_names_the_handlers_line():
    assert (await error_of('on tick {\n  fail "x"\n}\nwait 1h')).at.line == 2


async def test_events_do_not_pile_up():
    source = 'let seen = []; on chat(n) { seen.push(n) }; for (n of range(99)) emit("chat", n)'
    assert await value_of(source + "; wait 5t; seen") == list(range(67, 99))
    ticks = "let n = 0; on tick { n += 1; if (n == 1) wait 50t }; wait 55t; n"
    assert await value_of(ticks) < 8


async def test_a_busy_block_starves_no_other():
    source = (
        "let n = 0; on tick { n += 1 }; race { while (true) {} } { while (true) {} } { wait 1s }"
    )
    assert await value_of(source + "; n") >= 18
