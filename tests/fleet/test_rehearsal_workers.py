"""Where a server sets the pace, another process rehearses."""

import asyncio
import contextlib

import pytest

from golem.core.log import EventLog
from golem.core.settings import Settings
from golem.fleet.character import Character
from golem.fleet.rehearsal import Imagination, rehearser
from golem.fleet.rehearsal.workers import Workers
from golem.protocol.versions import NEWEST
from golem.tools.toolbox import Toolbox
from tests.support.stage import Stage, tree

ENDLESS = {"source": "wait 1h", "seconds": 3600}


@pytest.fixture
def workers(monkeypatch):
    with contextlib.closing(Workers()) as own:
        monkeypatch.setattr(rehearser, "WORKERS", own)
        yield own


@pytest.mark.wire
@pytest.mark.asyncio(loop_scope="session")
async def test_over_the_wire_it_predicts_while_the_body_lives_on(wire, workers, tmp_path):
    async with wire.venue(NEWEST) as (served, venue):
        served.run(*tree(3, 0))
        with EventLog(tmp_path / "log.jsonl", served.clock) as log:
            character = await Character.join("Ada", venue, log, Settings())
            tools, player = Toolbox(character.actor), served.world.players["Ada"]
            served.run("give Ada diamond_axe")
            await served.until(lambda: character.body.inventory.count("diamond_axe"))
            script = {"source": 'harvest_block("oak_log", 1); craft("oak_planks", 4)'}
            asked_tick = served.clock.tick

            rehearsal = await tools.call("shem_rehearse", script)

            assert served.clock.tick > asked_tick + 1
            assert "Outcome: done." in rehearsal.message
            assert "Inventory: +4 oak_planks. Wear: 1 diamond_axe." in rehearsal.message
            assert player.inventory.counts() == {"diamond_axe": 1}
            assert (await tools.call("shem_eval", script)).status == "done"
            assert player.inventory.counts() == {"diamond_axe": 1, "oak_planks": 4}
            await tools.arbiter.dismiss()
            character.leave()
    [process] = workers.processes
    process.stdin.close()  # as when this process dies
    assert process.wait(30) == 0


async def test_a_worker_ends_with_its_call_and_is_replaced_when_it_dies(workers, monkeypatch):
    stage = Stage(view_distance=3)
    stage.tools.actor.rehearser = Imagination(stage.tools.actor)
    await stage.call("check_inventory")
    monkeypatch.setattr(stage.clock, "_can_wait", False)  # as on a server

    async def under_way():
        call = asyncio.create_task(stage.tools.call("shem_rehearse", ENDLESS))
        while not workers._busy:
            await stage.clock.sleep()
        return call, workers.processes[0]

    async def play():
        call, first = await under_way()
        assert (await stage.tools.call("shem_rehearse", ENDLESS)).code == "busy"
        call.cancel()
        await asyncio.wait([call])
        assert first.poll() is not None
        call, second = await under_way()
        second.kill()
        assert "its process ended" in (await call).message
        [third] = workers.processes
        assert third.poll() is None

    await stage.clock.drive(play())
