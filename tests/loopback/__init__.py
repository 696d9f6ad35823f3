"""A stand-in for Discord on 127.0.0.1, which the real discord.py connects to."""

from tests.loopback.permissions import BOT_DEFAULT, EVERYONE_DEFAULT, bits
from tests.loopback.pointing import pointed_at
from tests.loopback.process import BotProcess
from tests.loopback.server import Discord
from tests.loopback.waiting import eventually

__all__ = ["BOT_DEFAULT", "EVERYONE_DEFAULT", "BotProcess", "Discord", "bits", "eventually", "pointed_at"]
