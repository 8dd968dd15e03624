"""A packet: its length, a request's id and a type, each four bytes; a body; two zero bytes."""

import struct
from typing import NamedTuple

REPLY, COMMAND, LOGIN = 0, 2, 3
LOGIN_ANSWER = COMMAND
REFUSED = -1
"""The id that answers a wrong password, or a command before the login."""

LENGTH = struct.Struct("<i")
_HEAD = struct.Struct("<ii")
_END = b"\0\0"
EMPTY_LENGTH = _HEAD.size + len(_END)

READ_BYTES = 1460
"""A server reads once, at most this much, and hangs up unless that is exactly one packet."""
MAX_REQUEST_BYTES = READ_BYTES - LENGTH.size - EMPTY_LENGTH
PIECE_CHARACTERS = 4096
"""A longer reply comes in pieces, and nothing marks the last."""


class Packet(NamedTuple):
    request: int
    type: int
    body: bytes = b""

    def encode(self) -> bytes:
        content = _HEAD.pack(self.request, self.type) + self.body + _END
        return LENGTH.pack(len(content)) + content


def decode(content: bytes) -> Packet:
    """`content` is what follows the length."""
    request, kind = _HEAD.unpack_from(content)
    return Packet(request, kind, content[_HEAD.size : -len(_END)])
