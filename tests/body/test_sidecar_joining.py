"""Who said what, and where the character is, as the sidecar reads it from packets."""

import contextlib

import pytest
from pydantic import ValidationError

from golem.body.ping import ping
from golem.core.errors import GolemError
from golem.core.tables.connection import ConnectionSettings
from golem.protocol import inputs, updates
from golem.world.presence import hashed_seed
from tests.support.puppet import UUID, Puppet, text

on_the_wire = pytest.mark.asyncio(loop_scope="session")
CHAT, WHISPER = 0, 2
END, NETHER = 2, 3  # by their places in the server's registry


@contextlib.asynccontextmanager
async def joined(wire, pattern=None, version="26.1"):
    """Clay, on a server whose list of players holds Ada."""
    puppets = await wire.puppets()
    server = await ping("127.0.0.1", await puppets.listen(version))
    pattern = ConnectionSettings(chat_pattern=pattern).chat_pattern
    with contextlib.closing(await puppets.sidecar.join(server, "Clay", None, pattern)) as link:
        heard = puppets._heard["Clay"] = []
        bot = Puppet(link, puppets.sidecar.next_tick, "Clay", puppets._child, heard)
        ada = {"uuid": UUID, "player": {"name": "Ada", "properties": []}}
        bot.write("player_info", action={"add_player": True}, data=[ada])
        yield bot


async def relay(bot, line):
    bot.write("system_chat", content=text(line), isActionBar=False)
    return await bot.get(updates.ChatHeard)


@pytest.mark.wire
@on_the_wire
@pytest.mark.parametrize("version", ["1.21.1", "26.1"])
async def test_only_player_chat_has_a_vouched_sender(wire, version):
    async with joined(wire, version=version) as bot:
        said = {"senderUuid": UUID, "plainMessage": "hi", "networkName": text("The Owner")}
        rest = {"timestamp": [0, 1], "salt": [0, 0], "previousMessages": [], "filterType": 0}
        for kind in (CHAT, WHISPER):
            bot.write("player_chat", **said, **rest, type={"chatType": kind})
            expected = updates.ChatHeard("hi", "Ada", UUID, whisper=kind == WHISPER)
            assert await bot.get(updates.ChatHeard) == expected
        bot.write("profileless_chat", message=text("hi"), name=text("Ada"), type={"chatType": 2})
        assert await bot.get(updates.ChatHeard) == updates.ChatHeard("hi", "Ada", None, True)
        assert await relay(bot, "<Ada> hi") == updates.ChatHeard("<Ada> hi")


@pytest.mark.wire
@on_the_wire
async def test_a_pattern_gives_relayed_chat_its_sender(wire):
    async with joined(wire, r"(?:\[\w+\] )*<(?P<name>\w+)> (?<text>.+)|(x+x+)+y") as bot:
        assert await relay(bot, "§c[Mod] <Ada> hi") == updates.ChatHeard("hi", "Ada", UUID)
        endless = "x" * 200
        for line in ("<Eve> <Ada> hi", "Eve: <Ada> hi", "<Ada> hi\n<Eve> hi", endless):
            assert await relay(bot, line) == updates.ChatHeard(line)
    with pytest.raises(GolemError, match="chat_pattern is not a JavaScript"):
        async with joined(wire, r"(?<name>\w++): (?<text>.+)"):
            pass


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"chat_pattern": "(?<name>"}, "not a regular expression"),
        ({"chat_pattern": "<(.+)> (.+)"}, "groups `name` and `text`"),
        ({"account": "../keys"}, "cannot label an account"),
    ],
)
def test_bad_settings_are_explained(table, words):
    with pytest.raises(ValidationError, match=words):
        ConnectionSettings(**table)


@pytest.mark.wire
@on_the_wire
@pytest.mark.parametrize(("name", "kind"), [("the_nether", NETHER), ("the_end", END)])
async def test_other_dimensions_begin_at_zero_and_credits_are_skipped(wire, name, kind):
    async with joined(wire) as bot:
        await bot.get(updates.Moved, lambda moved: moved.on_ground)
        world = {"dimension": kind, "name": f"minecraft:{name}", "gamemode": "survival"}
        bot.write("respawn", worldState={**world, "hashedSeed": [-2, 10]}, copyMetadata=3)
        spawned = await bot.get(updates.Spawned, lambda spawned: spawned.dimension == name)
        assert spawned.hashed_seed == "fffffffe0000000a"
        bot.updates.clear()

        stone, air = (bytes([0, 0, 0, 0, 0, state, 0, 0]) for state in (1, 0))
        light = ["skyLight", "blockLight", "emptySkyLight", "emptyBlockLight"]
        unused = {key: [] for key in (*light, *(f"{k}Mask" for k in light), "blockEntities")}
        still = {"dx": 0, "dy": 0, "dz": 0, "yaw": 0, "pitch": 0, "flags": {}}
        bot.write("position", x=8.5, y=17, z=8.5, teleportId=6, **still)
        bot.write("map_chunk", x=0, z=0, heightmaps=[], chunkData=stone + air * 15, **unused)
        assert (await bot.get(updates.Moved, lambda moved: moved.on_ground)).position[1] == 16

        bot.write("game_state_change", reason="win_game", gameMode=int(kind == END))
        assert await bot.packet("client_command") == {"actionId": "perform_respawn"}
        bot.send(inputs.Chat("back"))
        await bot.packet("chat_message")
        assert "client_command" not in dict(bot.heard)


@pytest.mark.wire
@on_the_wire
async def test_the_experience_level_is_reported(wire):
    async with joined(wire) as bot:
        bot.write("experience", experienceBar=0.5, level=7, totalExperience=100)
        assert await bot.get(updates.ExperienceChanged) == updates.ExperienceChanged(7)


@pytest.mark.wire
@on_the_wire
async def test_its_whisper_reaches_one_player(wire):
    async with wire.join("26.1") as (served, bot):
        await bot.get(updates.Spawned)
        bob, bystander = served.world.join("Bob"), served.world.join("Cy")
        bot.link.send(inputs.Chat("two words", to="Bob"))
        await bot.get(updates.ChatHeard, lambda chat: "You whisper" in chat.text)
        for link, expected in ((bob, [("two words", True)]), (bystander, [])):
            heard = [u for u in link.receive() if isinstance(u, updates.ChatHeard) and u.sender]
            assert [(chat.text, chat.whisper) for chat in heard] == expected


@pytest.mark.wire
@on_the_wire
async def test_the_hashed_seed_and_a_whisper_cross_the_gateway(wire):
    async with wire.join("26.1") as (served, bot):
        assert (await bot.get(updates.Spawned)).hashed_seed == hashed_seed(1)
        bystander, clients = served.world.join("Cy"), await wire.clients()
        bob = await clients.connect("raw", served.gateway.port, "Bob", "26.1", {})
        await bot.get(updates.EntityAppeared, lambda entity: entity.name == "Bob")
        await bob.write("chat_command", command="tell ada two words")
        heard = await bot.get(updates.ChatHeard, lambda chat: chat.sender)
        uuid = served.world.players["Bob"].uuid
        assert heard == updates.ChatHeard("two words", "Bob", uuid, whisper=True)
        assert heard not in bystander.receive()
        await bob.call("end")
