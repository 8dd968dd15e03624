"""Worlds "opened to LAN" on loopback, announced at a port of the test's own."""

import asyncio
import json
import socket

LOOPBACK = "127.0.0.1"


def keep_off_the_network(monkeypatch):
    """Golem, and any process that the test starts, listens at the returned address instead."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind((LOOPBACK, 0))
        address = probe.getsockname()
    monkeypatch.setenv("GOLEM_LAN_ADDRESS", "{}:{}".format(*address))
    return address


def announcement(title, port):
    return f"[MOTD]{title}[/MOTD][AD]{port}[/AD]".encode()


class Lan:
    def __init__(self, address):
        self.datagrams = []
        self.servers = {}
        self._address = address

    async def open(self, title, protocol=769, announced=True):
        """The port of a server that answers pings, and no more."""
        status = {"version": {"protocol": protocol, "name": "x"}, "description": {"text": title}}
        text = json.dumps(status, separators=(",", ":")).encode()

        async def serve(reader, writer):
            await reader.read(1024)
            writer.write(bytes([len(text) + 2, 0, len(text)]) + text)
            writer.close()

        server = await asyncio.start_server(serve, LOOPBACK, 0)
        port = server.sockets[0].getsockname()[1]
        self.servers[port] = server
        if announced:
            self.datagrams.append(announcement(title, port))
        return port

    def close(self, port):
        self.servers.pop(port).close()
        self.datagrams = [d for d in self.datagrams if f"[AD]{port}[".encode() not in d]

    async def announce(self):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            sender.bind((LOOPBACK, 0))
            while True:
                for datagram in self.datagrams:
                    sender.sendto(datagram, self._address)
                await asyncio.sleep(0.01)
