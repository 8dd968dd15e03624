"""RCON, a server's remote console."""

from golem.protocol.rcon.client import Rcon, RconError, WrongPassword
from golem.protocol.rcon.console import Console

__all__ = ["Console", "Rcon", "RconError", "WrongPassword"]
