import asyncio

import pytest

from golem.core.clock import Clock, parse_duration
from golem.core.errors import BadInput


@pytest.mark.parametrize(
    ("text", "ticks"), [("40t", 40), ("500ms", 10), ("30s", 600), (" 1.5M ", 1800), ("1h", 72_000)]
)
def test_durations(text, ticks):
    assert parse_duration(text) == ticks


@pytest.mark.parametrize("text", ["", "20", "-1s", "5 minutes", "1e9s"])
def test_bad_durations(text):
    with pytest.raises(BadInput, match="30s"):
        parse_duration(text)


async def test_no_tick_passes_while_a_task_can_run():
    clock = Clock()

    async def work():
        await clock.sleep(3)
        for _ in range(20):
            await asyncio.sleep(0)
        return clock.tick

    assert await clock.drive(work()) == 3


async def test_a_timeout_counts_ticks():
    clock = Clock()

    async def work():
        async with clock.timeout(5):
            await clock.sleep(100)

    with pytest.raises(TimeoutError):
        await clock.drive(work())
    assert clock.tick == 5


async def test_outside_work_holds_the_clock_and_is_then_charged():
    clock = Clock()

    async def think():
        await asyncio.sleep(0.02)
        return clock.tick

    async def work():
        return await clock.outside(asyncio.create_task(think()), lambda _: 4), clock.tick

    assert await clock.drive(work()) == (0, 4)


@pytest.mark.parametrize("delays", [(0.03, 0, 0.01), (0, 0.02, 0.01)])
async def test_held_work_comes_back_in_the_order_asked(delays):
    clock, order = Clock(), []

    async def work(number, seconds):
        await clock.hold(asyncio.sleep(seconds))
        order.append((number, clock.tick))

    await clock.drive(asyncio.gather(*(work(*pair) for pair in enumerate(delays))))
    assert order == [(0, 0), (1, 0), (2, 0)]


async def test_an_error_in_a_tick_ends_the_work():
    clock = Clock()
    clock.on_tick(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await clock.drive(asyncio.Event().wait())
