"""Signing in, and playing in online mode. Microsoft and Mojang are both stand-ins."""

import asyncio
import json
import os
import socket
from pathlib import Path
from typing import Any

import pytest

from golem.body.accounts import account_file, sign_in
from golem.body.kicks import Unwelcome
from golem.core.errors import BadInput, GolemError
from golem.core.settings import Settings
from golem.core.tables.connection import ConnectionSettings
from golem.fleet.venues import remote
from golem.protocol import inputs, updates
from golem.protocol.child import Child
from tests.support.lan import Lan, announcement, keep_off_the_network
from tests.support.puppet import UUID, Driver, Puppet, Puppets, text

pytestmark = pytest.mark.wire
SUPPORT = Path(__file__).parents[1] / "support"


@pytest.fixture(autouse=True)
def microsoft(monkeypatch):
    monkeypatch.setattr("golem.body.accounts.SCRIPT", SUPPORT / "microsoft.js")


@pytest.fixture
def file(tmp_path):
    return account_file(tmp_path, "Clay")


async def test_asks_once_and_keeps_the_sign_in_private(file, monkeypatch):
    told = []
    file.parent.mkdir()
    file.write_bytes(b"\xff damaged")
    identity = await sign_in(file, told.append)
    assert "open https://link.invalid and enter ABCD1234 within 15 minutes" in told[0]
    assert repr(identity) == "Identity(Account7)"
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600

    monkeypatch.setenv("GOLEM_TEST_ACCOUNT", "outage")
    with pytest.raises(GolemError, match=r"service failed \(503\)\. Check the network") as failure:
        await sign_in(file, told.append)
    assert not isinstance(failure.value, Unwelcome)

    monkeypatch.setenv("GOLEM_TEST_ACCOUNT", "revoked")
    assert (await sign_in(file, told.append)).access_token == "secret-new"
    assert len(told) == 1


@pytest.mark.parametrize(
    ("flaw", "words", "codes"),
    [
        ("expired", "code expired.*again for a new one", 1),
        ("no_game", "does not own Minecraft: Java Edition.*another account", 1),
        ("child", "child's account.*family", 1),
        ("no_xbox", "no Xbox profile", 1),
        ("banned", "Xbox refuses it: Your account was banned", 1),
        ("offline", "ENOTFOUND.*Check the network", 0),
    ],
)
async def test_a_failed_sign_in_is_put_into_words(file, monkeypatch, flaw, words, codes):
    monkeypatch.setenv("GOLEM_TEST_ACCOUNT", flaw)
    told = []
    with pytest.raises(GolemError, match=f"Could not sign in the account 'clay'.*{words}"):
        await sign_in(file, told.append)
    assert len(told) == codes
    assert json.loads(file.read_text()) == {"format": 1, "tokens": {}}


async def test_a_newer_file_is_left_alone(file):
    file.parent.mkdir()
    file.write_text('{"format": 2}')
    with pytest.raises(BadInput, match="newer Golem"):
        await sign_in(file)
    assert file.read_text() == '{"format": 2}'


@pytest.fixture
async def online(monkeypatch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    monkeypatch.setenv("GOLEM_TEST_SESSION_PORT", str(port))
    monkeypatch.setattr("golem.body.sidecar.SESSION_SERVER", f"http://127.0.0.1:{port}")
    puppets, script = Puppets(None), SUPPORT / "online_puppet.js"
    async with Child.start(
        "test server", script, receives=dict[str, Any], on_frame=puppets._on_frame
    ) as puppets._child:
        yield puppets


@pytest.fixture
def open_to_lan(monkeypatch):
    monkeypatch.setenv("GOLEM_TEST_OPEN_TO_LAN", "1")
    return Lan(keep_off_the_network(monkeypatch))


async def test_joins_a_lan_world_without_an_account(open_to_lan, online, tmp_path):
    open_to_lan.datagrams.append(announcement("Steve - New World", await online.listen("1.21.11")))
    announcing = asyncio.create_task(open_to_lan.announce())
    async with remote(Settings(server="lan", data_dir=tmp_path)) as venue:
        announcing.cancel()
        bot = Driver(await venue.join("Clay"), lambda: asyncio.sleep(0.05))
        bot.send(inputs.Chat("hello"))
        assert (await bot.get(updates.ChatHeard)).text == "unsigned"
    assert not account_file(tmp_path, "Clay").exists()


async def test_plays_in_online_mode_and_signs_every_line(online, tmp_path, capsys, monkeypatch):
    address = f"127.0.0.1:{await online.listen('1.21.11')}"
    account = ConnectionSettings(auth="microsoft", account="Spare")
    async with remote(Settings(server=address, data_dir=tmp_path)) as venue:
        with pytest.raises(Unwelcome, match=r'online mode.*auth = "microsoft" under \[connection'):
            await venue.join("Clay")
        link = await venue.join("Clay", account)
        assert "ABCD1234" in capsys.readouterr().err
        heard = online._heard.setdefault("Account7", [])
        bot = Puppet(link, lambda: asyncio.sleep(0.05), "Account7", online._child, heard)
        assert (await bot.get(updates.Spawned)).uuid == "01234567-89ab-cdef-0123-456789abcdef"
        assert bytes((await bot.packet("chat_session_update"))["signature"]["data"]) == b"2"

        said = {"senderUuid": UUID, "plainMessage": "hi", "networkName": text("Ada")}
        rest = {"timestamp": [0, 1], "salt": [0, 0], "previousMessages": [], "filterType": 0}
        for n in [*range(100), 99]:
            signature, kind = bytes([n]) * 256, {"chatType": 0}
            bot.write("player_chat", **said, **rest, signature=signature, type=kind)
        bot.write("system_chat", content=text("over"), isActionBar=False)
        await bot.get(updates.ChatHeard, lambda chat: chat.text == "over")
        bot.updates.clear()
        for n in range(30):
            bot.send(inputs.Chat(f"línea {n}"))
        assert {(await bot.get(updates.ChatHeard)).text for _ in range(30)} == {"signed"}
        offsets = [(await bot.packet("chat_message"))["offset"] for _ in range(30)]
        counts = [fields["count"] for name, fields in heard if name == "message_acknowledgement"]
        assert (counts, offsets) == ([65], [35, *[0] * 29])

        with pytest.raises(Unwelcome, match=r"Account7, which Clay is using.*spare\.json"):
            await venue.join("Flint", account)
        monkeypatch.setenv("GOLEM_TEST_ACCOUNT", "revoked")
        with pytest.raises(GolemError, match=r"Mojang did not vouch.*Forbidden.*Sign in afresh"):
            await venue.join("Clay", account)
