"""Ways that would need a block where another player stands, or the server takes none."""

import pytest

from golem.protocol.inputs import UseOnBlock
from tests.support.band import Band

PIT = ("fill 0 58 0 0 63 0 air", "give Bot dirt 16", "give Bot stone_pickaxe", "tp Bot 0 58 0")
GULF = ("fill 3 40 -30 5 63 30 air", "give Bot dirt 16")


@pytest.mark.parametrize("place", ["0.5 58 0.5", "0.3 58 0.7"])
async def test_digs_its_way_out_of_a_shaft_that_it_shares(place):
    band = Band(*PIT, f"tp Ann {place}")
    outcome = await band.call("navigate_to", position=[0, 64, 2])
    assert outcome.status == "done", outcome


async def test_bridges_around_whoever_stands_in_the_gap():
    band = Band(*GULF, "setblock 3 61 0 stone", "tp Ann 3 62 0")
    outcome = await band.call("navigate_to", position=[8, 64, 0])
    assert outcome.status == "done", outcome


async def test_says_so_when_the_only_way_is_taken():
    band = Band("fill -2 57 -2 2 63 2 bedrock", *PIT, "tp Ann 0 58 0")
    outcome = await band.call("navigate_to", position=[0, 64, 2])
    assert outcome.code == "unreachable"
    assert "someone stood where a block had to go at [0, 58, 0]" in outcome.message


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("navigate_to", {"position": [8, 64, 0]}, "unreachable"),
        ("build_bridge", {"direction": "east", "length": 6}, "refused"),
    ],
)
async def test_names_the_likely_cause_when_no_block_is_taken(tool, arguments, code, monkeypatch):
    band = Band("fill -9 63 -40 12 63 40 air", "setblock 0 63 0 bedrock", "give Bot dirt 16")
    band.run("setblock 8 63 0 bedrock", "tp Ann 8 64 0", "fill -9 30 -9 12 62 9 air")
    await band.gather()
    send = band.body.send
    monkeypatch.setattr(band.body, "send", lambda m: isinstance(m, UseOnBlock) or send(m))
    outcome = await band.call(tool, **arguments)
    assert (outcome.code, "the land may be protected" in outcome.message) == (code, True), outcome
