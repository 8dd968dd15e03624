import asyncio
import socket
import struct

import pytest

from golem.body import lan as hearing
from golem.body.locating import locate, locate_again
from golem.body.srv import service_of
from golem.core.errors import BadInput, GolemError
from tests.support.lan import LOOPBACK, Lan, announcement, keep_off_the_network


@pytest.fixture
async def lan(monkeypatch):
    monkeypatch.setattr(hearing, "ROUND_SECONDS", 0.25)
    lan = Lan(keep_off_the_network(monkeypatch))
    announcing = asyncio.create_task(lan.announce())
    yield lan
    announcing.cancel()
    for port in list(lan.servers):
        lan.close(port)


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        yield reserved.getsockname()[1]


async def test_finds_the_one_world_amid_garbage(lan):
    lan.datagrams += [b"", b"\xff" * 2000, b"[MOTD]x[/MOTD]", b"[AD]1[/AD][MOTD]x[/MOTD]"]
    lan.datagrams += [announcement("x", port) for port in (0, 65536, -1, "a", "\u0663")]
    port = await lan.open("Ada - §aCafé\x1b")
    server = await locate(" LAN ")
    assert (server.host, server.port, server.version) == (LOOPBACK, port, "1.21.4")
    assert server.host_player == "Ada"
    assert server.notices == (f"Found the LAN world 'Ada - Café' at {LOOPBACK}:{port}.",)


async def test_several_worlds_are_listed_and_chosen_by_name(lan):
    home, second = await lan.open("Ada - Home"), await lan.open("Bob - Home 2")
    with pytest.raises(BadInput, match=r"Several.*lan:NAME.*'Ada - Home'.*'Bob - Home 2'"):
        await locate("lan")
    for name, port in [("home", home), ("bob", second), ("e 2", second)]:
        assert (await locate(f"lan:{name}")).port == port
    with pytest.raises(BadInput, match=r"No LAN world is called 'Mine'.*Ada - Home"):
        await locate("lan:Mine")


async def test_silence_says_how_to_open_a_world(lan, closed_port):
    with pytest.raises(GolemError, match=r"No LAN world.*Open to LAN.*firewall.*HOST:PORT"):
        await locate("lan")
    with pytest.raises(GolemError, match=r"refused.*new one each time.*No LAN world is announced"):
        await locate(f"localhost:{closed_port}")


async def test_a_flood_of_worlds_is_bounded(lan):
    lan.datagrams += [announcement(f"World {n}", n + 1) for n in range(100)]
    assert len(await hearing.listen(bool)) == hearing.MAX_WORLDS


async def test_a_stale_local_port_leads_to_this_computers_world(lan, closed_port):
    port = await lan.open("Ada - Home")
    server = await locate(f"localhost:{closed_port}")
    assert (server.port, server.host_player) == (port, "Ada")
    assert f"Nothing listens at localhost:{closed_port}" in server.notices[0]
    assert "--server lan" in server.notices[0]


async def test_another_computers_world_has_no_owner_and_is_never_adopted(
    lan, closed_port, monkeypatch
):
    await lan.open("Eve - Trap")
    read = hearing.read_announcement
    afar = lambda *args: hearing.LanWorld(**vars(read(*args)) | {"is_local": False})  # noqa: E731
    monkeypatch.setattr(hearing, "read_announcement", afar)
    assert (await locate("lan")).host_player is None
    with pytest.raises(GolemError, match=r"refused.*lan:NAME.*Eve - Trap"):
        await locate(f"localhost:{closed_port}")


async def test_only_an_announcement_makes_a_host(lan):
    opened, dedicated = await lan.open("Ada - Home"), await lan.open("Bob - Hub", announced=False)
    assert (await locate(f"localhost:{opened}")).host_player == "Ada"
    assert (await locate(f"localhost:{dedicated}")).host_player is None


@pytest.mark.parametrize("address", ["lan", "localhost:{}"])
async def test_finds_the_same_world_at_its_new_port_and_no_other(lan, address):
    address = address.format(old := await lan.open("Ada - Home"))
    before = await locate(address)
    lan.close(old)
    await lan.open("Ada - Other")
    with pytest.raises(GolemError, match="'Ada - Home' is not open"):
        await locate_again(address, before)
    new = await lan.open("Ada - Home", protocol=775)
    after = await locate_again(address, before)
    assert (after.port, after.version) == (new, "26.1")


async def test_a_restarting_server_is_not_swapped_for_a_lan_world(lan):
    port = await lan.open("A Minecraft Server", announced=False)
    before = await locate(f"localhost:{port}")
    lan.close(port)
    await lan.open("Ada - Home")
    with pytest.raises(GolemError, match="refused"):
        await locate_again(f"localhost:{port}", before)


@pytest.mark.parametrize(("setting", "differs"), [("1.21.7", 0), ("1.21.1", 1), ("26.3", 1)])
async def test_adopts_the_servers_version_with_a_notice(lan, setting, differs):
    server = await locate(f"localhost:{await lan.open('Hub', 772, announced=False)}", setting)
    notice = f"connection.version is '{setting}', but the server speaks 1.21.8."
    assert server.version == "1.21.8"
    assert [text.startswith(notice) for text in server.notices] == [True] * differs


async def test_says_so_when_it_cannot_listen(monkeypatch):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(keep_off_the_network(monkeypatch))
        with pytest.raises(GolemError, match=r"Could not listen.*--server localhost:PORT"):
            await locate("lan")


class NameServer(asyncio.DatagramProtocol):
    """It has two records for golem.test, and knows no other domain."""

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, sender):
        question = query[12 : query.index(b"\0", 12) + 5]
        known = question.lower().startswith(b"\x0a_minecraft\x04_tcp\x05golem\x04test\0")
        records = [(9, 1111, b"\x05spare\x04test\0"), (1, 2222, b"\x04main\x04test\0")] * known
        answers = b"".join(
            struct.pack(">HHHIHHHH", 0xC00C, 33, 1, 60, 6 + len(name), priority, 0, port) + name
            for priority, port, name in records
        )
        header = struct.pack(">5H", 0x8180 if known else 0x8183, 1, len(records), 0, 0)
        self.transport.sendto(query[:2] + header + question + answers, sender)


@pytest.mark.wire
async def test_follows_an_srv_record_unless_a_port_is_given(monkeypatch):
    loop = asyncio.get_running_loop()
    dns, _ = await loop.create_datagram_endpoint(NameServer, local_addr=(LOOPBACK, 0))
    servers = ("{}:{}".format(*dns.get_extra_info("sockname")),)
    monkeypatch.setattr("golem.body.srv.NAME_SERVERS", servers)
    try:
        assert await service_of("golem.test", 25565) == ("main.test", 2222)
        assert await service_of("other.test", 25565) is None
        assert await service_of("golem.test", 25566) is None
    finally:
        dns.close()
